package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// CheckName says why something now called current cannot be given the name, if it cannot.
func CheckName(name, current string, taken []string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a name is needed")
	case name != current && slices.Contains(taken, name):
		return fmt.Errorf("the name %q is taken", name)
	}
	return nil
}

// renameEnds gives the new name to each of some places that has the old.
func renameEnds(from, to string, ends ...*string) {
	for _, end := range ends {
		if *end == from {
			*end = to
		}
	}
}

// renameKey moves an entry of a map. With no new name it removes it.
func renameKey[V any](entries map[string]V, from, to string) {
	if value, found := entries[from]; found {
		if delete(entries, from); to != "" {
			entries[to] = value
		}
	}
}
