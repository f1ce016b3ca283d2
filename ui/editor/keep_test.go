package editor

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/kit/uitest"
	"sluice/ui/workspace"
)

// leaves returns the scalars in some settings, by their paths.
func leaves(t *testing.T, kind spec.Kind, raw json.RawMessage) map[string]any {
	var root any
	settings, err := kind.Decode(raw)
	if encoded := spec.Encode(settings); err == nil && len(encoded) > 0 {
		err = json.Unmarshal(encoded, &root)
	}
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch holder := value.(type) {
		case map[string]any:
			for key, member := range holder {
				walk(path+"."+key, member)
			}
		case []any:
			for i, item := range holder {
				walk(fmt.Sprintf("%s[%d]", path, i), item)
			}
		case nil:
		default:
			found[path] = value
		}
	}
	walk(kind.Name, root)
	return found
}

// edited is a task, or a component of one.
type edited struct {
	view      workspace.View
	component string
	kind      spec.Kind
}

func (e edited) settings(p *project.Project) json.RawMessage {
	if e.component != "" {
		return e.view.TaskIn(p).Component(e.component).Settings
	}
	return e.view.TaskIn(p).Settings
}

func editable(p *project.Project) (all []edited) {
	for i := range p.Packages {
		for _, name := range p.Packages[i].TaskNames() {
			task, view := p.Packages[i].Task(name), workspace.View{Package: p.Packages[i].Name, Task: name}
			if kind, err := control.KindNamed(task.Kind); err == nil && kind != control.DataFlow {
				all = append(all, edited{view, "", kind.Kind})
			}
			for _, component := range task.Components {
				if kind, err := engine.Kinds.Component(component.Kind); err == nil {
					all = append(all, edited{view, component.Name, kind.Kind})
				}
			}
		}
	}
	return all
}

// Of the engine's cases, the fullest first, each is taken that is the first to use some setting.
func TestLookingThroughAnEditorKeepsEverySetting(t *testing.T) {
	type candidate struct {
		edited
		path    string
		project *project.Project
		before  map[string]any
	}
	var all []candidate
	for path, p := range enginetest.ValidProjects(t, "../../engine/testdata/*/*.txt") {
		for _, e := range editable(p) {
			all = append(all, candidate{e, path, p, leaves(t, e.kind, e.settings(p))})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return len(b.before) - len(a.before) })
	user, seen, positions := newUser(t), map[string]bool{}, regexp.MustCompile(`\[\d+\]`)
	for _, c := range all {
		known := len(seen)
		for leaf := range c.before {
			seen[positions.ReplaceAllString(leaf, "")] = true
		}
		if len(seen) == known {
			continue
		}
		name := filepath.Base(c.path) + "/" + c.kind.Name
		t.Run(name, func(t *testing.T) {
			openProject(t, user, enginetest.CaseFolder(t, c.path), c.project).lookThrough(c.edited, c.before)
		})
		t.Run(name+" without its files", func(t *testing.T) {
			openProject(t, user, enginetest.New(t), c.project).lookThrough(c.edited, c.before)
		})
	}
}

func (d *desk) lookThrough(e edited, before map[string]any) {
	d.w.Show(e.view)
	d.settle()
	var s *session
	if e.component != "" {
		s = editComponent(d.Window(), d.w, e.component, "")
	} else {
		s = editTask(d.Window(), d.w, e.view.Task)
	}
	d.settle()
	for page := range s.dialog.Pages {
		s.dialog.ShowPage(page)
		d.settle()
	}
	if s.dialog.Default.Tapped(nil); s.dialog.IsOpen() {
		d.t.Errorf("OK is refused: %q", d.Texts())
		s.dialog.Cancel()
	}
	after := leaves(d.t, e.kind, e.settings(d.w.Project()))
	for leaf, value := range before {
		if after[leaf] != value {
			d.t.Errorf("%s was %v, and is %v", leaf, value, after[leaf])
		}
	}
}

const inFile = `In flat-file-source {"connection": "in.csv"}` + "\n"

func lookupWith(settings string) string {
	return inFile + `Find lookup {"connection": "a.db", "table": "r", "keys": [{"input": "k", "reference": "k"}], ` + settings + "}\nIn -> Find"
}

func TestChoosingWhatIsChosenChangesNothing(t *testing.T) {
	const returns = `[{"reference":"v","as":"Value"}]`
	d := editIn(t, lookupWith(`"returns": `+returns), "Find", "returns")
	d.Click("Add as a new column")
	d.Click("Add as a new column")
	d.accept("Find", "returns", returns)
}

func TestRemovingAReturnedColumnKeepsItsTwin(t *testing.T) {
	d := editIn(t, lookupWith(`"returns": [{"reference": "v", "as": "A"}, {"reference": "v", "as": "B"}]`), "Find", "returns")
	var last *kit.Button
	for _, button := range uitest.All[*kit.Button](d.User) {
		if button.Icon == "trash" {
			last = button
		}
	}
	d.ClickAt(d.Center(last))
	d.accept("Find", "returns", `[{"reference":"v","as":"A"}]`)
}

func TestAQueryOutlastsAConnectionThatIsNotReady(t *testing.T) {
	d := editIn(t, `Read database-source {"connection": "a.db", "query": "SELECT k FROM r"}`, "Read", "")
	d.Click("Edit…")
	d.Fill("Database file", "${later}")
	d.Click("OK")
	d.accept("Read", "query", `"SELECT k FROM r"`)
}

func TestAUnionKeepsWhatAnUnknownInputGives(t *testing.T) {
	d := editIn(t, inFile+`Later flat-file-source {"connection": "later.csv"}
All union-all {"columns": [{"name": "Key", "from": ["k", "code"]}]}
In -> All
Later -> All`, "All", "")
	d.ClickAt(d.Center(uitest.All[*kit.Select](d.User)[0]))
	d.Click("note")
	d.accept("All", "columns", `[{"name":"Key","from":["note","code"]}]`)
}

func TestAServerThatTheEnvironmentLacksIsNotTested(t *testing.T) {
	p := project.New("Test")
	p.Connections = []project.Connection{{Name: "Server", Kind: "postgres", Settings: json.RawMessage(`{"url": "postgres://ann@/db?host=` + filepath.ToSlash(t.TempDir()) + `"}`)}}
	d := openProject(t, newUser(t), enginetest.New(t), p)
	d.w.Edit(func(draft *workspace.Draft) { draft.Project.Environments = []project.Environment{{Name: "prod"}} })
	d.w.SetEnvironment("prod")
	EditConnection(d.Window(), d.w.Draft(), "Server", func(string) {})
	for _, control := range []string{testTitle, "SQL Window…", "Tables"} {
		d.Click(control)
		d.Expect("does not list it")
	}
}
