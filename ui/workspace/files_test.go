package workspace

import (
	"slices"
	"strings"
	"testing"

	"sluice/engine/enginetest"
)

// openSaved returns a workspace whose project is in a.sluice.json, and a callback that fails the test on any error.
func openSaved(t *testing.T) (enginetest.Folder, *queued, func(error)) {
	f := enginetest.New(t)
	w := openSketch(t, f, "Copy multicast")
	must := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	w.Save(f.Path("a.sluice.json"), false, must)
	w.settle()
	return f, w, must
}

func (q *queued) describe(text string) { q.Edit(func(d *Draft) { d.Project.Description = text }) }

func TestASlowSaveDoesNotGiveItsFileToTheNextProject(t *testing.T) {
	f, w, must := openSaved(t)
	w.describe("first")
	w.Save(w.Path(), false, must)
	w.Save(w.Path(), false, must)
	w.Reset()
	if w.settle(); w.Path() != "" || !strings.Contains(f.Read("a.sluice.json"), "first") {
		t.Errorf("the new project is in %q, and the file holds %s", w.Path(), f.Read("a.sluice.json"))
	}
}

func TestTheLaterOfTwoSlowSavesCounts(t *testing.T) {
	for _, second := range []string{"a.sluice.json", "b.sluice.json"} {
		f, w, must := openSaved(t)
		w.describe("first")
		w.Save(w.Path(), false, must)
		w.describe("second")
		w.Save(f.Path(second), false, must)
		slices.Reverse(w.queue)
		if w.settle(); w.Modified() || w.Path() != f.Path(second) || !strings.Contains(f.Read(second), "second") {
			t.Errorf("the project is in %s, and %s holds %s", w.Path(), second, f.Read(second))
		}
	}
}
