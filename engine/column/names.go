package column

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// FindName returns the position of name in names. Failing an exact match, it
// takes the only one that differs just in case, spaces, dashes, underscores or how accents are composed.
// It returns -1 if there is none, or several.
func FindName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	found, wanted, scratch := -1, string(appendLoose(nil, name)), make([]byte, 0, 64)
	for i, candidate := range names {
		if scratch = appendLoose(scratch[:0], candidate); string(scratch) == wanted {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

func appendLoose(dst []byte, name string) []byte {
	for _, r := range norm.NFC.String(name) {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			dst = append(dst, byte(r))
		} else if !unicode.IsSpace(r) && r != '_' && r != '-' {
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		}
	}
	return dst
}

// CountNames returns how many of the wanted names FindName finds among names, without comparing each with all.
func CountNames(names, wanted []string) (count int) {
	exact, loose, scratch := map[string]bool{}, map[string]int{}, make([]byte, 0, 256)
	for _, name := range names {
		exact[name] = true
		loose[string(appendLoose(scratch, name))]++
	}
	for _, name := range wanted {
		if exact[name] || loose[string(appendLoose(scratch, name))] == 1 {
			count++
		}
	}
	return count
}

// UnusedName returns name, or name with the lowest number from 2 after it that
// is not taken. Case does not tell names apart, as it does not in databases.
func UnusedName(name string, taken []string) string {
	candidate := name
	isCandidate := func(other string) bool { return strings.EqualFold(other, candidate) }
	for n := 2; slices.ContainsFunc(taken, isCandidate); n++ {
		candidate = fmt.Sprintf("%s %d", name, n)
	}
	return candidate
}
