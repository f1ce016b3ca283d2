package reference

import (
	"strings"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// scalarDefinitions returns the schemas of the scalars that not every string is good for.
func scalarDefinitions() map[string]schema {
	orDeferred := func(forms ...schema) schema { return schema{"anyOf": append(forms, ref("deferred"))} }
	return map[string]schema{
		"deferred":    {"type": "string", "pattern": `^$|\$\{`, "description": "Text with ${…}, which is checked once that is filled in. Empty text stands for the default."},
		"count":       orDeferred(schema{"type": "integer", "minimum": 0}, schema{"type": "string", "pattern": "^[0-9]+$"}),
		"bool":        orDeferred(schema{"type": "boolean"}, schema{"type": "string", "pattern": "^(true|false)$"}),
		"value":       {"type": []string{"string", "number", "boolean"}},
		"item":        {"anyOf": []schema{ref("value"), listOf(ref("value"))}},
		"type":        typeDefinition(),
		"typeSetting": orDeferred(ref("type")),
	}
}

// typeDefinition takes what column.ParseType does, but leaves the range of a size to that.
func typeDefinition() schema {
	var forms, examples []string
	for kind := column.Text; kind <= column.Bytes; kind++ {
		form, example := "", kind.String()
		// A schema's patterns have no switch for ignoring case.
		for _, letter := range kind.String() {
			form += "[" + string(letter) + strings.ToUpper(string(letter)) + "] *"
		}
		switch kind {
		case column.Text:
			form += `(\( *[0-9]+ *\))?`
		case column.Decimal:
			form, example = form+`\( *[0-9]+ *(, *[0-9]+ *)?\)`, "decimal(10,2)"
		}
		forms, examples = append(forms, form), append(examples, example)
	}
	return schema{
		"type": "string", "pattern": "^ *(" + strings.Join(forms, "|") + ")? *$", "examples": examples,
		"patternErrorMessage": "This is not a type. Write one such as " + strings.Join(examples, ", ") + ".",
	}
}

func settingsObject(settings []spec.Setting) schema {
	object := closedObject()
	var needed []string
	for _, setting := range settings {
		value := settingValue(setting)
		if setting.List {
			value = listOf(value)
		}
		value = described(value, meaning(setting))
		if text := setting.Default(); text != "" && scalars[setting.Type].definition != "" {
			value["default"] = project.LiteralOf(text)
		} else if text != "" {
			value["default"] = text
		}
		if properties(object)[setting.Key] = value; required(setting) {
			needed = append(needed, setting.Key)
		}
	}
	if needed != nil {
		object["required"] = needed
	}
	return object
}

// settingValue is the schema of a setting's value, or of each item if it is a list.
func settingValue(setting spec.Setting) schema {
	if members := membersOf(setting); members != nil {
		return settingsObject(members)
	}
	if definition := scalars[setting.Type].definition; definition != "" {
		return ref(definition)
	}
	value := schema{"type": "string"}
	if setting.Required() {
		value["minLength"] = 1
	}
	var values, labels []string
	for _, choice := range setting.Choices() {
		values, labels = append(values, choice.Value), append(labels, choice.Label)
	}
	if values != nil {
		value["anyOf"] = []schema{{"enum": values, "enumDescriptions": labels}, ref("deferred")}
	}
	return value
}

// meaning is a setting's label and help, as sentences.
func meaning(setting spec.Setting) string {
	if setting.Label() == "" {
		return setting.Help()
	}
	return strings.TrimSpace(setting.Label() + ". " + setting.Help())
}
