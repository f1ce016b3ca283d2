package reference

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

// Files lists the kinds of file that have a schema. The first is the usual one.
var Files = []string{"project", "package", "environment"}

// schema is a JSON Schema of draft 7, which more editors know than any later one.
type schema = map[string]any

const definitionsPath = "#/definitions/"

func ref(name string) schema { return schema{"$ref": definitionsPath + name} }

// Schema returns the JSON Schema for one of the Files.
func Schema(file string) ([]byte, error) {
	var root schema
	switch file {
	case "project":
		root = documentObject(reflect.TypeFor[project.Project]())
		// An environment may give what a connection lacks.
		root["if"] = schema{"required": []string{"environments"}}
		root["else"] = having("connections", schema{"items": ref("wholeConnection")})
	case "package":
		root = documentObject(reflect.TypeFor[project.Package]())
		root["required"] = []string{"name"}
		delete(properties(root), "file")
	case "environment":
		root = documentObject(reflect.TypeFor[project.Overrides]())
	default:
		return nil, fmt.Errorf("there is no schema %q%s", file, project.Suggest(file, Files))
	}
	properties(root)["$schema"] = schema{"type": "string", "description": "Where this schema is. Sluice keeps it, and never reads it."}
	properties(root)["format"] = schema{"const": project.Format, "description": "The version of the file format."}
	needed, _ := root["required"].([]string)
	root["required"] = append(needed, "format")
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "Sluice "+file+" file"
	used := map[string]schema{}
	gather(root, definitions(), used)
	root["definitions"] = used
	return project.Indented(root), nil
}

var reference = regexp.MustCompile(`"` + definitionsPath + `([^"]+)"`)

// gather adds to used the definitions that a schema refers to, directly or not.
func gather(from schema, definitions, used map[string]schema) {
	for _, match := range reference.FindAllSubmatch(project.Compact(from), -1) {
		if name := string(match[1]); used[name] == nil {
			used[name] = definitions[name]
			gather(used[name], definitions, used)
		}
	}
}

// definitions returns the parts that the schemas are made of, by name.
func definitions() map[string]schema {
	all := scalarDefinitions()
	for t, name := range parts {
		all[name] = documentObject(t)
	}
	maps.Copy(all["package"], schema{
		"if": schema{"required": []string{"file"}}, "then": schema{"maxProperties": 1}, "else": schema{"required": []string{"name"}},
	})
	for _, kind := range engine.Kinds.Components {
		addKind(all["component"], kind.Kind, withSettings(settingsObject(kind.Settings())))
	}
	for _, kind := range control.Kinds {
		rules := withSettings(settingsObject(kind.Settings()))
		for _, key := range foreignKeys(kind) {
			properties(rules)[key] = false
		}
		addKind(all["task"], kind.Kind, rules)
	}
	var whole, overrides []schema
	for _, kind := range engine.Kinds.Connections {
		settings := settingsObject(kind.Settings())
		if needed := settings["required"]; needed != nil {
			whole = append(whole, ifKind(kind.Name, withSettings(schema{"required": needed})))
			delete(settings, "required")
		}
		addKind(all["connection"], kind.Kind, withSettings(settings))
		overrides = append(overrides, overridesObject(kind.Kind))
	}
	all["wholeConnection"], all["overrides"] = schema{"allOf": whole}, schema{"anyOf": overrides}
	return all
}

// addKind lets a component, task or connection be of that kind, and holds it to the rules then.
func addKind(part schema, kind spec.Kind, rules schema) {
	name := properties(part)["kind"].(schema)
	names, _ := name["enum"].([]string)
	helps, _ := name["enumDescriptions"].([]string)
	name["enum"], name["enumDescriptions"] = append(names, kind.Name), append(helps, kind.Title+". "+kind.Help)
	kinds, _ := part["allOf"].([]schema)
	part["allOf"] = append(kinds, ifKind(kind.Name, rules))
}

func ifKind(name string, rules schema) schema {
	condition := having("kind", schema{"const": name})
	condition["required"] = []string{"kind"}
	return schema{"if": condition, "then": rules}
}

func withSettings(settings schema) schema {
	rules := having("settings", settings)
	if settings["required"] != nil {
		rules["required"] = []string{"settings"}
	}
	return rules
}

// foreignKeys lists the keys of a task that its kind has no use for.
func foreignKeys(kind *control.Kind) (keys []string) {
	if kind != control.DataFlow {
		keys = append(keys, "components", "paths")
	}
	if !kind.Container {
		keys = append(keys, "tasks", "precedence", "onError")
	}
	return keys
}

// overridesObject is what an environment may lay over a connection of that kind, where null takes a key away.
func overridesObject(kind spec.Kind) schema {
	object := settingsObject(kind.Settings())
	delete(object, "required")
	object["title"] = kind.Title
	for key, setting := range properties(object) {
		properties(object)[key] = schema{"anyOf": []any{setting, schema{"type": "null"}}}
	}
	return object
}

func having(key string, value schema) schema { return schema{"properties": schema{key: value}} }

func properties(object schema) schema { return object["properties"].(schema) }

func closedObject() schema {
	return schema{"type": "object", "properties": schema{}, "additionalProperties": false}
}

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

// described returns the schema with a description. Draft 7 ignores whatever stands beside a reference.
func described(value schema, description string) schema {
	if value["$ref"] != nil {
		value = schema{"allOf": []schema{value}}
	}
	value["description"] = description
	return value
}
