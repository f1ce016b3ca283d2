package workspace

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
)

func TestACopySavedElsewhereWritesTheSameFile(t *testing.T) {
	for _, path := range []string{
		`out/a.csv`, `${dir}/a.csv`, `${slashed}a.csv`, `${absolute}${stem}.csv`, `out/${stem}.csv`, `${whole}`,
		`${@dir + "/" + @stem + ".csv"}`, `${"out/" + LOWER(@stem) + ".csv"}`, `${@absolute + "a.csv"}`, `${"ROOT/out/" + @stem}.csv`,
	} {
		f := enginetest.New(t)
		f.Write("in.csv", "n\n1\n")
		f.Write("out/a.csv", "")
		f.Write("copy/out/a.csv", "")
		quoted, _ := json.Marshal(path)
		f.Write("p.sluice.json", strings.ReplaceAll(fmt.Sprintf(`{"format": 1, "name": "P",
"parameters": [{"name": "dir", "default": "out"}, {"name": "slashed", "default": "out/"}, {"name": "absolute", "default": "ROOT/out/"}, {"name": "stem", "default": "a"}],
"connections": [{"name": "In", "kind": "flat-file", "settings": {"path": "in.csv"}}, {"name": "Out", "kind": "flat-file", "settings": {"path": %s}}],
"packages": [{"name": "Load", "variables": [{"name": "whole", "expression": "@folder + \"/a.csv\""}, {"name": "folder", "expression": "@dir"}],
  "tasks": [{"name": "Copy", "kind": "data-flow", "paths": [{"from": "In", "to": "Out"}], "components": [
    {"name": "In", "kind": "flat-file-source", "settings": {"connection": "In"}},
    {"name": "Out", "kind": "flat-file-destination", "settings": {"connection": "Out"}}]}]}]}`, quoted), "ROOT", f.Root))
		must := func(err error) {
			if err != nil {
				t.Fatal(path, err)
			}
		}
		w := openSketch(t, f, "Copy multicast")
		w.Open(f.Path("p.sluice.json"), func() bool { return false }, must)
		w.settle()
		w.Save(f.Path("copy/p.sluice.json"), false, must)
		w.settle()
		copied, err := engine.Load(w.Path())
		must(err)
		if f.Succeed(copied, engine.Options{}); f.Read("out/a.csv") != "n\n1\n" {
			t.Errorf("with %s, the copy writes another file:\n%s", path, f.Read("copy/p.sluice.json"))
		}
	}
}
