package control_test

import (
	"errors"
	"strings"
	"testing"

	"sluice/engine/enginetest"
	"sluice/engine/spec"
)

func TestALoopWithNoFileShowsItsMaskAndMissesNothing(t *testing.T) {
	for _, kind := range []string{"flat-file", "excel"} {
		f := enginetest.New(t)
		f.Write("in/notes.txt", "")
		source := f.Flow(`variable Path text
connection Each `+kind+` {"path": "${Path}"}
task Files foreach-loop {"folder": "in", "mask": "sales-*.xlsx", "pathVariable": "Path"}
task Load
In `+kind+`-source {"connection": "Each"}
end`).Plan("Package", spec.LiveCatalog(t.Context())).Task("Load").Graph.Node("In")
		if _, err := source.Dataset.Describe(t.Context()); !errors.Is(err, spec.ErrNoFileYet) || !strings.HasPrefix(source.Plan.Summary, "sales-∗.xlsx") {
			t.Errorf("a %s source reads %q, and a preview gives %v", kind, source.Plan.Summary, err)
		}
	}
}
