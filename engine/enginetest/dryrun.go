package enginetest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// DryRun runs a project as a dry run, which must leave every file, folder and table as it was.
func (f Folder) DryRun(document engine.Document, options engine.Options) *control.Report {
	f.t.Helper()
	before, entries := f.State(), f.entries()
	options.DryRun = true
	report := f.Run(document, options)
	if f.Unchanged(before); !slices.Equal(entries, f.entries()) {
		f.t.Errorf("the dry run turned %q into %q", entries, f.entries())
	}
	return report
}

func (f Folder) entries() (paths []string) {
	f.t.Helper()
	f.must(fs.WalkDir(os.DirFS(f.Root), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

// Rehearse does a dry run and then the real one, which must have the same endings and counts unless something was skipped.
func (f Folder) Rehearse(document engine.Document) (dry, actual *control.Report) {
	f.t.Helper()
	// With one worker, even a data flow that fails gets equally far each time.
	options := engine.Options{Tuning: flow.Tuning{Workers: 1}}
	dry, actual = f.DryRun(document, options), f.Run(document, options)
	if got, want := tallies(dry), tallies(actual); dry.Skipped == nil && got != want {
		f.t.Errorf("the dry run gave\n%s%s\nand the real run\n%s%s", got, Problems(dry.Problems, spec.Error), want, Problems(actual.Problems, spec.Error))
	}
	return dry, actual
}

func tallies(report *control.Report) string {
	text := fmt.Sprintln(report.Status)
	for _, task := range report.Tasks {
		text += fmt.Sprintln(task.Name, task.Status, task.Runs, task.Counts)
	}
	return text + Paths(report) + Counts(report)
}

// RehearseCases is Rehearse for the project of each case that matches the pattern. See RunCases.
func RehearseCases(t *testing.T, backend *Backend, pattern string) {
	for _, path := range glob(t, pattern) {
		if c := readCase(t, backend, path); !c.dry {
			t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				f := c.setUp(t)
				f.Rehearse(c.document(f, c.values[len(c.values)-1]))
			})
		}
	}
}
