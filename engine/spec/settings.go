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

// Field is one scalar setting inside a settings struct, which describes it in tags:
//
//	json     its key
//	label    its name in editors and messages
//	help     what it does, in a sentence
//	default  its value when left out
//	choices  the values allowed, as value=Label separated by |
//	missing  the message if it is left out, which makes it required
//	filled   "true" if a ${…} must not leave it empty, since what it then means could do harm
//	advanced "true" if few users need it
//	needs    the Offer that a ConnectionName must make
//	column   "stored" if it names a column of the table or file, "right" if one of the second input
type Field struct {
	// Key is the top-level key that the field is, or is inside.
	Key    string
	tag    reflect.StructTag
	value  reflect.Value
	inList bool
}

// Choice is one allowed value of a setting.
type Choice struct{ Value, Label string }

// Label is the setting's name for people.
func (f Field) Label() string { return f.tag.Get("label") }

// Help says what the setting does.
func (f Field) Help() string { return f.tag.Get("help") }

// Default is the value of the setting when it is left out.
func (f Field) Default() string {
	if _, isBool := f.Value().(Bool); isBool && f.tag.Get("default") == "" {
		return "false"
	}
	return f.tag.Get("default")
}

// Advanced reports whether editors should put the setting out of the way.
func (f Field) Advanced() bool { return f.tag.Get("advanced") != "" }

// InList reports whether the setting belongs to an item of a list, or to a group of settings.
func (f Field) InList() bool { return f.inList }

// Needs is what the connection that the setting names must offer.
func (f Field) Needs() Offer { return Offer(f.tag.Get("needs")) }

// Choices lists the allowed values, or nothing if any will do.
func (f Field) Choices() []Choice {
	var choices []Choice
	for choice := range strings.SplitSeq(f.tag.Get("choices"), "|") {
		if value, label, ok := strings.Cut(choice, "="); ok {
			choices = append(choices, Choice{value, label})
		}
	}
	return choices
}

// Value returns the setting in its own type, for a type switch.
func (f Field) Value() any { return f.value.Interface() }

// Text returns the setting as written.
func (f Field) Text() string { return f.value.String() }

// Set changes the setting.
func (f Field) Set(text string) { f.value.SetString(text) }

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
