package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// FuzzProject holds any project that loads to saving as it was, and to being checked without a fault in Sluice itself.
func FuzzProject(f *testing.F) {
	samples, _ := filepath.Glob("../samples/*/*" + project.Extension)
	for _, path := range samples {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if parsed, err := project.Parse(text); err == nil {
			checkAnyProject(t, parsed)
		}
	})
}

var anyColumns = column.Schema{{Name: "k", Type: column.Of(column.Int)}, {Name: "v"}, {Name: "id", Type: column.Of(column.Int)}, {Name: "name"}}

func checkAnyProject(t *testing.T, p *project.Project) {
	saved := p.Encode()
	if again, err := project.Parse(saved); err == nil && !bytes.Equal(again.Encode(), saved) {
		t.Fatalf("saved again, this changes:\n%s", saved)
	}
	for _, catalog := range []spec.CatalogFunc{
		func(spec.Subject) (spec.Shape, error) { return spec.Shape{}, spec.ErrUnknown },
		func(spec.Subject) (spec.Shape, error) {
			return spec.Shape{Columns: anyColumns, Traits: make([]spec.Traits, len(anyColumns))}, nil
		},
	} {
		for _, problem := range (engine.Document{Project: p, Folder: "/nowhere"}).Check(catalog).Problems {
			if strings.Contains(problem.Message, "a fault in Sluice itself") {
				t.Fatalf("%s\nin %s", problem, saved)
			}
		}
	}
}
