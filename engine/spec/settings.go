package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"sluice/project"
	"sluice/project/atomicfile"
)

// Fields lists every scalar setting in a pointer to settings, those in lists too.
func Fields(settings any) []Field { return appendFields(nil, reflect.ValueOf(settings).Elem(), "") }

// FieldOf returns the top-level scalar setting with that key, which must exist.
func FieldOf(settings any, key string) Field {
	fields := Fields(settings)
	return fields[slices.IndexFunc(fields, func(f Field) bool { return f.Key == key })]
}

func appendFields(fields []Field, object reflect.Value, outerKey string) []Field {
	for _, member := range project.FieldsOf(object.Type()) {
		key, value := member.Key, object.FieldByIndex(member.Index)
		if outerKey != "" {
			key = outerKey
		}
		switch value.Kind() {
		case reflect.String:
			fields = append(fields, Field{key, member.Tag, value, outerKey != ""})
		case reflect.Struct:
			fields = appendFields(fields, value, key)
		case reflect.Slice:
			for i := range value.Len() {
				if item := value.Index(i); item.Kind() == reflect.String {
					fields = append(fields, Field{key, member.Tag, item, true})
				} else {
					fields = appendFields(fields, item, key)
				}
			}
		}
	}
	return fields
}

// Decode returns the settings as written, for editing.
func (k Kind) Decode(raw json.RawMessage) (any, error) {
	settings := k.NewSettings()
	if len(raw) == 0 {
		return settings, nil
	}
	return settings, project.Decode(raw, settings)
}

// Encode returns settings as JSON, with defaults left out.
func Encode(settings any) json.RawMessage {
	trimmed := reflect.New(reflect.TypeOf(settings).Elem()).Interface()
	if err := json.Unmarshal(project.Compact(settings), trimmed); err != nil {
		panic(fmt.Sprintf("spec: cannot read back %T: %v", settings, err))
	}
	for _, field := range Fields(trimmed) {
		if field.Text() == field.Default() {
			field.Set("")
		}
	}
	if raw := project.Compact(trimmed); string(raw) != "{}" {
		return raw
	}
	return nil
}

// Resolve returns the settings ready to use: ${…} replaced, defaults filled in,
// paths absolute from folder, and each value checked. The problems have only
// their field and message.
func (k Kind) Resolve(raw json.RawMessage, values Values, folder string) (any, []Problem) {
	settings, err := k.Decode(raw)
	if err != nil {
		return settings, []Problem{{Severity: Error, Message: "in the settings: " + err.Error()}}
	}
	var problems []Problem
	for _, field := range Fields(settings) {
		if err := field.resolve(values, folder); err != nil {
			problems = append(problems, Problem{Severity: Error, Field: field.Key, Message: err.Error()})
		}
	}
	return settings, problems
}

func (f Field) resolve(values Values, folder string) error {
	switch f.Value().(type) {
	case SQL:
		// Only its database can tell a quoted name from the rest.
	case Expression:
		if strings.TrimSpace(f.Text()) == "" {
			f.Set("")
		}
	default:
		text, err := values.Expand(f.Text())
		if err != nil {
			return fmt.Errorf("%s: %w", f.Label(), err)
		}
		if text == "" && f.Text() != "" && f.tag.Get("filled") == "true" {
			return fmt.Errorf("%s: %s is empty; give it a value", f.Label(), f.Text())
		}
		f.Set(text)
	}
	if f.Text() == "" {
		f.Set(f.Default())
	}
	if f.Text() == "" {
		if message := f.tag.Get("missing"); message != "" {
			return errors.New(message)
		}
		return nil
	}
	switch value := f.Value().(type) {
	case FilePath:
		f.Set(atomicfile.Locate(folder, string(value)))
	case checked:
		if err := value.check(); err != nil {
			return fmt.Errorf("%s: %w", f.Label(), err)
		}
	}
	var allowed []string
	for _, choice := range f.Choices() {
		allowed = append(allowed, choice.Value)
	}
	if allowed != nil && !slices.Contains(allowed, f.Text()) {
		return fmt.Errorf("%s cannot be %q%s", f.Label(), f.Text(), project.Suggest(f.Text(), allowed))
	}
	return nil
}
