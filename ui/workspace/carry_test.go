package workspace

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
	"sluice/project"
)

const renameSources = `In flat-file-source {"connection": "in.csv", "columns": [{"name": "k", "type": "int"}, {"name": "v", "type": "int"}]}
Other flat-file-source {"connection": "other.csv", "columns": [{"name": "k", "type": "int"}, {"name": "w", "type": "int"}]}
`

// Whatever In's columns are called, the same rows must reach the table and the file.
func TestRenamingColumnsChangesNoResult(t *testing.T) {
	const out = "Out flat-file-destination {\"connection\": \"out.csv\", \"columns\": [COLUMNS]}\n"
	for name, c := range map[string]struct{ flow, columns string }{
		"expressions": {`D derived-column {"columns": [{"name": "v", "expression": "(v) + [k] * ABS(In.k)"}, {"name": "w", "expression": "\"k\" + (DT_WSTR, 9)k"}]}
S conditional-split {"outputs": [{"name": "Big", "condition": "v > k"}]}
In -> D -> S
S:Big -> Out`, "k v w"},
		"lookup": {`L lookup {"connection": "other.csv", "keys": [{"input": "k", "reference": "k"}], "returns": [{"reference": "w", "as": "found"}], "noMatch": "redirect"}
U union-all
In -> L -> U -> Out
L:no-match -> U`, "k v found"},
		"left":    {"J join {\"keys\": [{\"left\": \"k\", \"right\": \"k\"}]}\nIn -> J -> Out\nOther -> J", "k v w"},
		"right":   {"J join {\"type\": \"full\", \"keys\": [{\"left\": \"k\", \"right\": \"k\"}]}\nOther -> J -> Out\nIn -> J", "k v w"},
		"union":   {"U union-all {\"columns\": [{\"name\": \"k\"}, {\"name\": \"n\", \"from\": [\"v\", \"w\"]}]}\nOther -> U -> Out\nIn -> U", "k n"},
		"by name": {"U union-all\nIn -> U -> Out\nOther -> U", "k v w"},
		"groups": {`A aggregate {"groupBy": [{"input": "k"}], "aggregates": [{"function": "sum", "input": "v"}]}
O sort {"keys": [{"input": "Sum of v", "descending": true}]}
P select-columns {"columns": [{"name": "k", "as": "v"}, {"name": "Sum of v", "as": "k"}]}
In -> A -> O -> P -> Out`, "k v"},
		"unpivot": {`U unpivot {"columns": [{"input": "k", "into": "n"}, {"input": "v", "into": "n"}], "keyAs": "which"}
In -> U -> Out`, "which n"},
		"cache": {`connection Known cache {"index": [{"name": "k"}]}
Keep cache-transform {"connection": "Known", "duplicates": "first"}
In -> Keep
task Use
Again flat-file-source {"connection": "other.csv"}
Find lookup {"connection": "Known", "keys": [{"input": "k", "reference": "k"}], "returns": [{"reference": "v"}], "noMatch": "ignore"}
Last flat-file-destination {"connection": "out.csv"}
Again -> Find -> Last
Fill => Use`, ""},
		"database": {`C sql-command {"connection": "a.db", "sql": "INSERT INTO t VALUES (-?, ?)", "markers": ["k", "v"]}
T database-destination {"connection": "a.db", "table": "t"}
In -> C -> T
In -> Out`, "k"},
	} {
		for _, to := range [][2]string{{"Key no", "True"}, {"v", "k"}, {"k", "w"}} {
			t.Run(name+" "+to[0]+" "+to[1], func(t *testing.T) {
				var mappings []string
				for _, column := range strings.Fields(c.columns) {
					mappings = append(mappings, `{"input": "`+column+`", "target": "to `+column+`"}`)
				}
				if mappings == nil {
					checkRename(t, "task Fill\n"+renameSources+c.flow, to)
				} else {
					checkRename(t, renameSources+strings.Replace(out, "COLUMNS", strings.Join(mappings, ", "), 1)+c.flow, to)
				}
			})
		}
	}
}

func checkRename(t *testing.T, sketch string, to [2]string) {
	f := enginetest.New(t)
	f.Write("in.csv", "k,v\n1,10\n2,20\n2,5\n")
	f.Write("other.csv", "k,w\n2,200\n3,300\n")
	f.SQL("a.db", "CREATE TABLE t (k INTEGER, v INTEGER)")
	result := func(p *project.Project) string {
		f.SQL("a.db", "DELETE FROM t")
		f.Succeed(engine.Document{Project: p, Folder: f.Root}, engine.Options{})
		return f.Read("out.csv") + f.SQL("a.db", "SELECT * FROM t")
	}
	w := openSketch(t, f, sketch).Workspace
	want := result(w.Project())
	// A Union All knows columns only by name, so two that take one name are united, or else the name is refused.
	if strings.HasSuffix(t.Name(), "by_name_k_w") {
		want = "to k,to v,to w\n1,10,10\n2,20,20\n2,5,5\n2,200,200\n3,300,300\n"
	}
	refused := to[0] == "v" && strings.Contains(sketch, "Other -> U")
	w.Edit(func(draft *Draft) {
		changeSettings(w.Graph().Node("In").Kind.Kind, &draft.Task().Component("In").Settings, func(settings any) {
			columns := *sourceColumns(settings)
			columns[0].As, columns[1].As = to[0], to[1]
		})
		if err := draft.CarryRenames("In"); (err != nil) != refused {
			t.Fatalf("the refusal is %v", err)
		}
	})
	if refused {
		return
	}
	if spec.HasErrors(w.Problems()) {
		t.Fatalf("%v in %s", w.Problems(), project.Compact(w.Task().Components[2:]))
	}
	if got := result(w.Project()); got != want {
		t.Errorf("the result is\n%s\nwant\n%s\nfrom %s", got, want, project.Compact(w.Task().Components[2:]))
	}
}

// renameBy replaces some text in a component's settings, as its editor would, and runs the result.
func renameBy(t *testing.T, f enginetest.Folder, w *Workspace, component, from, to string) {
	t.Helper()
	w.Edit(func(draft *Draft) {
		settings := &draft.Task().Component(component).Settings
		*settings = json.RawMessage(strings.Replace(string(project.Compact(settings)), from, to, 1))
		if err := draft.CarryRenames(component); err != nil {
			t.Fatal(err)
		}
	})
	f.Succeed(engine.Document{Project: w.Project(), Folder: f.Root}, engine.Options{})
}

func TestEveryKindThatNamesAColumnCarriesItsRename(t *testing.T) {
	const in = `In flat-file-source {"connection": "in.csv"}` + "\nIn -> C\n"
	for _, c := range []string{
		`C flat-file-source {"connection": "in.csv", "columns": [{"name": "k", "as": "old"}]}`,
		`C flat-file-source {"connection": "in.csv", "fileNameColumn": "old"}`,
		`C database-source {"connection": "a.db", "table": "t", "columns": [{"name": "k", "as": "old"}]}`,
		`C xml-source {"path": "in.xml", "element": "row", "columns": [{"name": "k", "as": "old"}, {"name": "k", "from": "text", "as": "other"}]}`,
		in + `C import-column {"folder": ".", "path": "k", "as": "old"}`,
		in + `C lookup {"connection": "in.csv", "keys": [{"input": "k", "reference": "k"}], "returns": [{"reference": "v", "as": "old"}]}`,
		in + `C derived-column {"columns": [{"name": "old", "expression": "k"}]}`,
		in + `C data-conversion {"columns": [{"input": "k", "type": "text", "as": "old"}]}`,
		in + `C select-columns {"columns": [{"name": "k", "as": "old"}]}`,
		in + `C aggregate {"aggregates": [{"function": "count-all", "as": "old"}]}`,
		in + `C unpivot {"columns": [{"input": "k"}], "keyAs": "old"}`,
		in + `C unpivot {"columns": [{"input": "k", "into": "old"}]}`,
	} {
		t.Run(strings.Fields(strings.TrimPrefix(c, in))[1], func(t *testing.T) {
			f := enginetest.New(t)
			f.Write("in.csv", "k,v\nin.xml,a\n")
			f.Write("in.xml", `<row k="1"/>`)
			f.SQL("a.db", "CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (1)")
			w := openSketch(t, f, c+"\n"+`Out flat-file-destination {"connection": "out.csv", "columns": [{"input": "old", "target": "kept"}]}`+"\nC -> Out").Workspace
			f.Succeed(engine.Document{Project: w.Project(), Folder: f.Root}, engine.Options{})
			want := f.Read("out.csv")
			if renameBy(t, f, w, "C", `"old"`, `"new"`); f.Read("out.csv") != want {
				t.Errorf("the result is %q, want %q", f.Read("out.csv"), want)
			}
		})
	}
}

func TestWhatIsAppendedToKeepsItsColumnNames(t *testing.T) {
	for file, kind := range map[string]string{"log.csv": "flat-file", "log.xlsx": "excel"} {
		t.Run(kind, func(t *testing.T) {
			f := enginetest.New(t)
			f.Write("in.csv", "k\na\n")
			connection := `connection Log ` + kind + ` {"path": "` + file + `"}` + "\n"
			w := openSketch(t, f, connection+`In flat-file-source {"connection": "in.csv", "columns": [{"name": "k", "as": "old"}]}
Out `+kind+`-destination {"connection": "Log", "mode": "append"}
In -> Out`).Workspace
			f.Succeed(engine.Document{Project: w.Project(), Folder: f.Root}, engine.Options{})
			renameBy(t, f, w, "In", `"old"`, `"new"`)
			f.Succeed(f.Flow(connection+`In `+kind+`-source {"connection": "Log"}
Out flat-file-destination {"connection": "out.csv"}
In -> Out`), engine.Options{})
			if got := f.Read("out.csv"); got != "old\na\na\n" {
				t.Errorf("the file holds %q", got)
			}
		})
	}
}

func TestARenameSurvivesComponentsThatAreNotSetUp(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "k\n1\n")
	for _, kind := range engine.Kinds.Components {
		w := openSketch(t, f, `In flat-file-source {"connection": "in.csv", "columns": [{"name": "k", "as": "old"}]}
Copy multicast
Fed `+kind.Name+`
Lone `+kind.Name+`
Odd multicast
Out flat-file-destination {"connection": "out.csv", "columns": [{"input": "old"}]}
In -> Copy -> Fed
Copy -> Odd
Copy -> Out`)
		w.Edit(func(draft *Draft) { draft.Task().Component("Odd").Kind = "misspelt" })
		draft := w.Draft()
		in := draft.Task().Component("In")
		in.Settings = bytes.Replace(in.Settings, []byte("old"), []byte("new"), 1)
		for _, name := range []string{"Fed", "Lone", "In"} {
			if err := draft.CarryRenames(name); err != nil {
				t.Fatalf("%s: %v", kind.Name, err)
			}
		}
		if out := draft.Task().Component("Out").Settings; !bytes.Contains(out, []byte(`"new"`)) {
			t.Errorf("beside a %s, the destination has %s", kind.Name, out)
		}
	}
}
