package project

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest ends a message about an unknown name: with the nearest known name if
// one is close, otherwise with the names there are. It starts with "; ", or is
// empty if nothing is known.
func Suggest(name string, known []string) string {
	nearest, least := "", len(name)/3+2
	for _, candidate := range known {
		// The distance takes quadratic time, and no one mistypes a name of that length.
		const longestCompared = 256
		if max(len(name), len(candidate)) > longestCompared {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	const mostListed = 12
	switch {
	case nearest != "":
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(known) > mostListed:
		return "; choose from " + strings.Join(known[:mostListed], ", ") + ", …"
	case len(known) > 0:
		return "; choose from " + strings.Join(known, ", ")
	}
	return ""
}
