package reference

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
	"sluice/project"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func schemaText(t *testing.T, file string) []byte {
	text, err := Schema(file)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// validator returns what holds a text to a schema. Compiling holds the schema itself to draft 7.
func validator(t *testing.T, file string) func(text []byte) error {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(file, must(jsonschema.UnmarshalJSON(bytes.NewReader(schemaText(t, file))))); err != nil {
		t.Fatal(err)
	}
	compiled := must(compiler.Compile(file))
	return func(text []byte) error {
		return compiled.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(text))))
	}
}

func TestSamplesAndCasesPass(t *testing.T) {
	validate := validator(t, "project")
	texts := map[string][]byte{"a new project": project.New("New").Encode()}
	for _, path := range must(filepath.Glob("../../samples/*/*" + project.Extension)) {
		texts[path] = must(os.ReadFile(path))
	}
	samples := len(texts) - 1
	for path, valid := range enginetest.ValidProjects(t, "../testdata/*/*.txt") {
		texts[path] = valid.Encode()
	}
	if t.Logf("%d samples among %d projects", samples, len(texts)); samples == 0 || len(texts) < 100 {
		t.Fatal("too few were found")
	}
	for path, text := range texts {
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func withConnection(members string) string {
	return `{"format": 1, "packages": [], "connections": [{"name": "C", ` + members + `}]}`
}

func withTask(members string) string {
	return `{"format": 1, "packages": [{"name": "P", "tasks": [{"name": "T", ` + members + `}]}]}`
}

func withComponent(members string) string {
	return withTask(`"kind": "data-flow", "components": [{"name": "C", ` + members + `}]`)
}

// deferring returns settings in which every scalar is ${x}.
func deferring(settings []spec.Setting) map[string]any {
	object := map[string]any{}
	for _, setting := range settings {
		var value any = "${x}"
		if members := membersOf(setting); members != nil {
			value = deferring(members)
		}
		if object[setting.Key] = value; setting.List {
			object[setting.Key] = []any{value}
		}
	}
	return object
}

func TestEveryScalarMayHoldAPlaceholder(t *testing.T) {
	validate := validator(t, "project")
	try := func(kind spec.Kind, with func(string) string) {
		settings := project.Compact(deferring(kind.Settings()))
		if _, err := kind.Decode(settings); err != nil {
			t.Errorf("%s has a setting of a type that the reference does not know: %v", kind.Name, err)
		}
		if err := validate([]byte(with(fmt.Sprintf(`"kind": %q, "settings": %s`, kind.Name, settings)))); err != nil {
			t.Errorf("%s: %v", kind.Name, err)
		}
	}
	for _, kind := range engine.Kinds.Components {
		try(kind.Kind, withComponent)
	}
	for _, kind := range engine.Kinds.Connections {
		try(kind.Kind, withConnection)
	}
	for _, kind := range control.Kinds {
		try(kind.Kind, withTask)
	}
}

// Each text is right with what stands left of the | in «…», and wrong with what stands right of it.
var mistakes = map[string][]string{
	"project": {
		`{«"format": 1,|» "packages": []}`,
		`{"format": «1|2», "packages": []}`,
		`{"«$schema|schema»": "project.schema.json", "format": 1, "packages": []}`,
		`{"format": 1, "packages": [{"file": "a.package.json"«|, "name": "A"»}]}`,
		`{"format": 1, "packages": [{«"name": "A"|»}]}`,
		`{"format": 1, "packages": [], "parameters": [{"name": "p", "type": "«int|${type}»"}]}`,
		`{"format": 1, "packages": [], "parameters": [{"name": "p", "default": «1.5|[1]»}]}`,
		`{"format": 1, "packages": [], "environments": [{"name": "test"«|, "parameters": {}»}]}`,
		`{"format": 1, "packages": [], "connections": [{"name": "C", "kind": "sqlite"}]«, "environments": [{"name": "test"}]|»}`,
		withConnection(`"kind": "«flat-file|csv»", "settings": {"path": "a"}`),
		withConnection(`"kind": "flat-file", "settings": {«"path": "a"|»}`),
		withConnection(`"kind": "flat-file", "settings": {"path": "«a|»"}`),
		withConnection(`"kind": "flat-file", "settings": {"path": "a", "«separator|delimiter»": ";"}`),
		withConnection(`"kind": "flat-file", "settings": {"path": "a", "header": «"false"|"no"»}`),
		withConnection(`"kind": "flat-file", "settings": {"path": "a", "header": "«${@n > 1}|$header»"}`),
		withConnection(`"kind": "flat-file", "settings": {"path": "a", "skipLines": «2|-2»}`),
		withConnection(`"kind": "flat-file", "settings": {"path": "a", "skipLines": «"1${n}"|1.5»}`),
		withConnection(`"kind": "postgres", "settings": {"url": "postgres://db", "«passwordEnv|password»": "X"}`),
		withComponent(`"kind": "lookup"«, "settings": {"connection": "C"}|»`),
		withComponent(`"kind": "lookup", "settings": {"connection": "C", "cache": "«full|Full»"}`),
		withComponent(`"kind": "lookup", "settings": {"connection": "C", "table": «"2026"|2026»}`),
		withComponent(`"kind": "lookup", "settings": {"connection": "C", "keys": [{"input": "a"«, "reference": "b"|»}]}`),
		withComponent(`"kind": "lookup", "settings": {"connection": "C", "keys": «[]|{}»}`),
		withComponent(`"kind": "«multicast|execute-sql»"`),
		withComponent(`"kind": "data-conversion", "settings": {"columns": [{"input": "a", "type": "«Decimal(10, 2)|decimal»"}]}`),
		withComponent(`"kind": "data-conversion", "settings": {"columns": [{"input": "a", "type": "«text(20)|varchar(20)»"}]}`),
		withTask(`"kind": "data-flow", "paths": [{"from": "A"«, "to": "B"|»}]`),
		withTask(`"kind": "«data-flow|sequence»", "paths": []`),
		withTask(`"kind": "«sequence|data-flow»", "tasks": []`),
		withTask(`"kind": "sequence", "disabled": «true|"${off}"»`),
		withTask(`"kind": "sequence", "retry": {"times": «1|0»}`),
		withTask(`"kind": "sequence", "precedence": [{"from": "A", "on": "«failure|error»", "to": "B"}]`),
		withTask(`"kind": "sequence", "onError": {"tasks": [{"name": "Tell", "kind": "«expression|mail»"}]}`),
		withTask(`"kind": "foreach-loop", "settings": {"over": "list", "items": [1, «["a", 2]|{"values": [1]}»]}`),
	},
	"package": {
		`{«"format": 1,|» "name": "A"}`,
		`{"$schema": "package.schema.json", "format": 1«, "name": "A"|»}`,
		`{"format": 1, "name": "A", "«variables|connections»": []}`,
		`{"format": 1, "name": "A", "tasks": [{"name": "T", "kind": "execute-sql", "settings": {"connection": "C", "«sql|query»": "x"}}]}`,
	},
	"environment": {
		`{"$schema": "environment.schema.json", "format": 1, "parameters": «{"year": 2026}|[{"name": "year"}]»}`,
		`{"format": 1, "connections": {"A": {}, "B": {"path": "b.csv", "«header|heading»": null}}}`,
		`{"format": 1, "connections": {"A": «{"url": "postgres://db"}|{"settings": {"url": "postgres://db"}}»}}`,
	},
}

func TestTypicalMistakesFail(t *testing.T) {
	for file, texts := range mistakes {
		validate := validator(t, file)
		for _, text := range texts {
			before, rest, _ := strings.Cut(text, "«")
			both, after, _ := strings.Cut(rest, "»")
			right, wrong, _ := strings.Cut(both, "|")
			if err := validate([]byte(before + right + after)); err != nil {
				t.Errorf("the right form of %s: %v", text, err)
			}
			if validate([]byte(before+wrong+after)) == nil {
				t.Errorf("the wrong form of %s passes", text)
			}
		}
	}
}

func TestEveryDescribedKeyIsOneOfTheDocument(t *testing.T) {
	all := string(schemaText(t, "project")) + string(schemaText(t, "environment"))
	for name, key := range documentKeys {
		if !strings.Contains(all, string(project.Compact(key.help))) {
			t.Errorf("there is no key %s", name)
		}
	}
}

func TestFilesKeepTheirSchemaOnSave(t *testing.T) {
	f := enginetest.New(t)
	files := map[string]string{"project": "a.sluice.json", "package": "p.package.json", "environment": "a.test.env.json"}
	f.Write(files["project"], `{"$schema": "project.json", "format": 1, "name": "A", "parameters": [{"name": "n"}],
		"environments": [{"name": "test"}], "packages": [{"file": "p.package.json"}]}`)
	f.Write(files["package"], `{"$schema": "package.json", "format": 1, "name": "P"}`)
	f.Write(files["environment"], `{"$schema": "environment.json", "format": 1}`)
	edited := must(project.Load(f.Path(files["project"]))).Clone()
	edited.Environments[0].SetParameter("n", project.LiteralOf("1"))
	if err := edited.Save(f.Path(files["project"])); err != nil {
		t.Fatal(err)
	}
	for file, name := range files {
		var saved map[string]any
		text := []byte(f.Read(name))
		if err := json.Unmarshal(text, &saved); err != nil || saved["$schema"] != file+".json" {
			t.Errorf("%s was saved as %s", name, text)
		}
		if err := validator(t, file)(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
