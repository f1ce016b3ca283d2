package spec

import (
	"reflect"

	"sluice/project"
)

// Setting is one key of a settings struct as it is declared, whatever it holds. The manual and the JSON Schema are made of these.
type Setting struct {
	// Field has its own key and its tags, and an empty value of its type.
	Field
	// Type is that of its value, or of each item of a List.
	Type reflect.Type
	List bool
}

// SettingsOf lists the keys of a struct, in the order declared.
func SettingsOf(object reflect.Type) (settings []Setting) {
	for _, member := range project.FieldsOf(object) {
		setting := Setting{Field: Field{Key: member.Key, tag: member.Tag, value: reflect.Zero(member.Type)}, Type: member.Type}
		if setting.List = member.Type.Kind() == reflect.Slice; setting.List {
			setting.Type = member.Type.Elem()
		}
		settings = append(settings, setting)
	}
	return settings
}

// Settings lists the kind's top-level settings.
func (k Kind) Settings() []Setting { return SettingsOf(reflect.TypeOf(k.NewSettings()).Elem()) }
