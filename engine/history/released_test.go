package history_test

import (
	"os"
	"path/filepath"
	"testing"

	"sluice/engine/flow"
	"sluice/project"
)

// Sluice 0.1.0 wrote the journal, of a run that failed at x. It holds to the entries, the passes' keys and the design's digests.
func TestARunOfAReleasedVersionResumes(t *testing.T) {
	b := setUp(t, "task A PUT(a)")
	var err error
	b.document.Project, err = project.Load("testdata/released.sluice.json")
	b.must(err)
	b.document.Arguments = map[string]string{"day": "2030-01-01"}
	b.close("w")
	b.run(nil, flow.Failed)
	paths, _ := filepath.Glob(filepath.Join(b.data, "journals", "*.jsonl"))
	released, err := os.ReadFile("testdata/released.jsonl")
	b.must(err)
	b.must(os.WriteFile(paths[0], released, 0o600))
	b.SQL("a.db", "DELETE FROM t")
	b.close()
	b.document.Arguments = nil
	b.run(plain, flow.Done)
	b.expect("y 3 2026-01-02")
}
