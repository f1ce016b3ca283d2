// Package reference describes every kind of component, task and connection from
// its spec: as a page of the manual, and as JSON Schemas for a project's files.
package reference

import (
	"reflect"

	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

// scalar is how a type of setting that is not plain text is described.
type scalar struct {
	// name is what the manual calls it.
	name string
	// definition names its schema among the shared definitions. Without one, any string will do.
	definition string
}

var scalars = map[reflect.Type]scalar{
	reflect.TypeFor[spec.ConnectionName](): {name: "connection"},
	reflect.TypeFor[spec.InputColumn]():    {name: "input column"},
	reflect.TypeFor[spec.FilePath]():       {name: "path"},
	reflect.TypeFor[spec.SQL]():            {name: "SQL"},
	reflect.TypeFor[spec.Expression]():     {name: "expression"},
	reflect.TypeFor[spec.VariableName]():   {name: "variable"},
	reflect.TypeFor[control.PackageName](): {name: "package"},
	reflect.TypeFor[spec.TypeName]():       {"type", "typeSetting"},
	reflect.TypeFor[spec.Count]():          {"count", "count"},
	reflect.TypeFor[spec.Bool]():           {"bool", "bool"},
	reflect.TypeFor[spec.Value]():          {"value", "value"},
	reflect.TypeFor[project.Literal]():     {"value", "value"},
	reflect.TypeFor[control.Item]():        {"item", "item"},
}

// membersOf returns the settings of a group, or of each item of a list of groups. A scalar has none.
func membersOf(setting spec.Setting) []spec.Setting {
	if _, isScalar := scalars[setting.Type]; isScalar || setting.Type.Kind() != reflect.Struct {
		return nil
	}
	return spec.SettingsOf(setting.Type)
}

// required reports whether the key must be there. A list may always be left out.
func required(setting spec.Setting) bool { return setting.Required() && !setting.List }
