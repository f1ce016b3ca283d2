package spec

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// star looks like a mask's, and is an ordinary character in a path.
const star = "∗"

// StandIn returns the name to plan with while a loop's mask matches no file. It reads as the mask.
func StandIn(mask string) string { return strings.NewReplacer("*", star, "?", star).Replace(mask) }

// ErrNoFileYet is why a stand-in cannot be read, which is no fault.
var ErrNoFileYet = errors.New("the loop has no file yet")

// NoFileYet returns what to say of a path that cannot be opened if that is made from a stand-in, and otherwise nil.
func NoFileYet(path string) error {
	if !strings.Contains(path, star) {
		return nil
	}
	return fmt.Errorf("%w; put one in %s to see its columns and rows", ErrNoFileYet, filepath.Dir(path))
}
