package enginetest

import (
	"iter"
	"strings"
	"testing"

	"sluice/project"
)

// ValidProjects yields the path and project of each case that matches the pattern and expects no error.
func ValidProjects(t *testing.T, pattern string) iter.Seq2[string, *project.Project] {
	return func(yield func(string, *project.Project) bool) {
		f := New(t)
		for _, path := range glob(t, pattern) {
			c := readCase(t, SQLite, path)
			valid := c.wants["error"] == "" && !strings.Contains(c.wants["check"], "error: ")
			if valid && !yield(path, c.document(f, c.values[0]).Project) {
				return
			}
		}
	}
}
