package reference

import (
	"encoding/json"
	"maps"
	"reflect"

	"sluice/engine/spec"
	"sluice/project"
)

// parts names the definitions of the document's own structs that recur, or that depend on a kind.
var parts = map[reflect.Type]string{
	reflect.TypeFor[project.Parameter]():   "parameter",
	reflect.TypeFor[project.Connection]():  "connection",
	reflect.TypeFor[project.Package]():     "package",
	reflect.TypeFor[project.Task]():        "task",
	reflect.TypeFor[project.Component]():   "component",
	reflect.TypeFor[project.ControlFlow](): "controlFlow",
	reflect.TypeFor[project.Constraint]():  "constraint",
	reflect.TypeFor[project.Point]():       "point",
	reflect.TypeFor[project.Note]():        "note",
}

// documentKey is what a schema says of a key of the document, beyond what its Go type shows.
type documentKey struct {
	help     string
	required bool
	rules    schema
}

func oneOf(values ...string) schema { return schema{"enum": values} }

// documentKeys has them by struct and key, or by the key alone where that means the same everywhere.
var documentKeys = map[string]documentKey{
	"name":        {"The name by which the rest of the project knows it.", true, schema{"pattern": `\S`}},
	"kind":        {help: "What it is, which decides its settings.", required: true},
	"settings":    {help: "The settings of its kind. Those left out have their defaults."},
	"description": {help: "A text for people."},
	"tasks":       {help: "The tasks that it holds."},
	"precedence":  {help: "The arrows that put its tasks in order."},
	"transaction": {help: "Its tasks commit together, or not at all."},
	"parallel":    {help: "Its tasks run side by side although they share a database server, or run programs."},
	"onError":     {help: "The tasks to run once its own have failed and been rolled back."},
	"layout":      {help: "Where each task or component is on the canvas, by name."},
	"notes":       {help: "Texts on the canvas, which change nothing about a run."},

	"Project.name":         {help: "The project's title."},
	"Project.entry":        {help: "The package to run when none is named."},
	"Project.parameters":   {help: "Values given when a run starts. Settings use them as ${name}."},
	"Project.connections":  {help: "The files, databases and servers that tasks and components use."},
	"Project.environments": {help: "The environments. Each has a file PROJECT.NAME" + project.EnvironmentExtension + " beside this one."},
	"Project.packages":     {help: "What a run carries out.", required: true},

	"Parameter.type":       {help: "Its type; text if left out.", rules: schema{"allOf": []schema{ref("type")}}},
	"Parameter.default":    {help: "Its first value. A parameter without one must be given, and a variable is NULL."},
	"Parameter.expression": {help: "For a variable only: the expression that gives its value whenever it is read."},

	"Overrides.parameters":  {help: "The values of parameters, by name."},
	"Overrides.connections": {help: "The connections that may be used, by name, each with the settings that differ. A null takes a setting away."},

	"Package.file":      {help: "The file that holds the package, from the project's folder. No other key goes with it."},
	"Package.name":      {help: "The name by which it is run.", rules: schema{"pattern": `\S`}},
	"Package.variables": {help: "Values that tasks may change."},

	"Task.disabled":   {help: "Runs pass it over."},
	"Task.waitFor":    {help: "Whether all the arrows into it must be met, or any one.", rules: oneOf(project.WaitForAll, project.WaitForAny)},
	"Task.retry":      {help: "Has it tried again if it fails."},
	"Task.components": {help: "A data flow's sources, transformations and destinations."},
	"Task.paths":      {help: "The paths that carry rows between a data flow's components."},

	"Retry.times":        {"How many more times it is tried.", true, schema{"minimum": 1}},
	"Retry.delaySeconds": {help: "The wait between tries.", rules: schema{"minimum": 0}},

	"Constraint.from":      {help: "The task that comes first.", required: true},
	"Constraint.to":        {help: "The task that follows.", required: true},
	"Constraint.on":        {help: "How the first must end; success if left out.", rules: oneOf(project.OnSuccess, project.OnFailure, project.OnCompletion)},
	"Constraint.condition": {help: "An expression that is true or false."},
	"Constraint.needs":     {help: "Whether both the outcome and the condition must hold, or either.", rules: oneOf(project.NeedsBoth, project.NeedsEither)},

	"Component.discard": {help: "The unwired outputs whose rows are meant to be dropped."},

	"Path.from":             {help: "The component that the rows leave.", required: true},
	"Path.output":           {help: "Its output; the first if left out."},
	"Path.to":               {help: "The component that the rows enter.", required: true},
	"Path.input":            {help: "Its input, where it has several by name; the first that is free if left out."},
	"Path.viewer":           {help: "The designer shows the rows as they pass."},
	"Path.failAboveRows":    {help: "The data flow fails if more rows than this take the path."},
	"Path.failAbovePercent": {help: "The data flow fails if a greater share of the component's rows take the path."},
}

// documentObject is the schema of one of the document's own structs.
func documentObject(t reflect.Type) schema {
	object, needed := closedObject(), []string{}
	for _, member := range spec.SettingsOf(t) {
		// An environment is listed by its name alone.
		if t == reflect.TypeFor[project.Environment]() && member.Key != "name" {
			continue
		}
		key, known := documentKeys[t.Name()+"."+member.Key]
		if !known {
			key = documentKeys[member.Key]
		}
		value := documentValue(reflect.TypeOf(member.Value()))
		if key.help != "" {
			value = described(value, key.help)
		}
		maps.Copy(value, key.rules)
		if properties(object)[member.Key] = value; key.required {
			needed = append(needed, member.Key)
		}
	}
	if len(needed) > 0 {
		object["required"] = needed
	}
	return object
}

func documentValue(t reflect.Type) schema {
	switch {
	case parts[t] != "":
		return ref(parts[t])
	case t == reflect.TypeFor[project.Literal]():
		return ref("value")
	case t == reflect.TypeFor[project.Members]():
		return ref("overrides")
	case t == reflect.TypeFor[json.RawMessage]():
		return schema{"type": "object"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return documentValue(t.Elem())
	case reflect.Slice:
		return listOf(documentValue(t.Elem()))
	case reflect.Map:
		return schema{"type": "object", "additionalProperties": documentValue(t.Elem())}
	case reflect.Struct:
		return documentObject(t)
	case reflect.Bool:
		return schema{"type": "boolean"}
	case reflect.Int:
		return schema{"type": "integer"}
	case reflect.Float64:
		return schema{"type": "number"}
	}
	return schema{"type": "string"}
}
