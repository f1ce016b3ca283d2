package project_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sluice/project"
)

const tidy = `{
  "format": 1,
  "name": "Größe <&>",
  "parameters": [
    {"name": "limit", "type": "decimal(30,2)", "default": 12345678901234567890.10},
    {"name": "empty", "default": ""}
  ],
  "packages": [
    {
      "name": "Load",
      "tasks": [
        {
          "name": "Copy",
          "kind": "data-flow",
          "components": [
            {
              "name": "In",
              "kind": "not-known-here",
              "settings": {"z": 1.50, "a": "x < \"y\"\n", "m": null}
            }
          ],
          "layout": {
            "In": {"x": 0, "y": -5},
            "Out": {"x": 1, "y": 2}
          }
        }
      ]
    }
  ]
}
`

func TestSavingChangesNothingThatWasLoaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a"+project.Extension)
	for _, text := range []string{tidy, "\ufeff" + strings.ReplaceAll(tidy, "\n", "\r\n\t")} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		loaded, err := project.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := loaded.Clone().Save(path); err != nil {
			t.Fatal(err)
		}
		if saved, _ := os.ReadFile(path); string(saved) != tidy {
			t.Errorf("saved:\n%s", saved)
		}
	}
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"tasks"`, `"taks"`, `line 11: unknown key "taks"; did you mean "tasks"?`},
		{`"layout"`, `"Layout"`, `line 22: unknown key "Layout"; did you mean "layout"?`},
		{`"x": 0`, `"y": 0`, `line 23: the key "y" is given twice`},
		{`"x": 0`, `"x": "0"`, `line 23: "x" must be a whole number`},
		{`"Load",`, `"Load"`, `line 11: this is not valid JSON`},
		{`"default": ""`, `"default": []`, `line 6: "default": expected text`},
		{`"format": 1`, `"format": 2, "novel": 1`, `upgrade Sluice`},
		{`"format": 1,`, ``, `must start with "format": 1`},
		{`"empty"`, `"limit"`, `two parameters named "limit"`},
		{`"Copy"`, `" "`, `task 1 of package "Load" has no name`},
		{`ö`, "\xf6", `not UTF-8`},
		{tidy, ``, `not valid JSON`},
	} {
		if _, err := project.Parse([]byte(strings.Replace(tidy, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestSavingRefusesWhatWouldNotLoadAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a"+project.Extension)
	if err := os.WriteFile(path, []byte(tidy), 0o666); err != nil {
		t.Fatal(err)
	}
	task := project.Task{Name: "Flow", Kind: "data-flow"}
	for i := range 5001 {
		task.Components = append(task.Components, project.Component{Name: strconv.Itoa(i), Kind: "multicast"})
	}
	large := project.Project{Format: project.Format, Packages: []project.Package{{Name: "Load"}}}
	large.Packages[0].Tasks = []project.Task{task}
	if err := large.Save(path); err == nil || !strings.Contains(err.Error(), "may have up to 5000") {
		t.Errorf("got %v", err)
	}
	if saved, _ := os.ReadFile(path); string(saved) != tidy {
		t.Errorf("the file has become:\n%.200s", saved)
	}
}
