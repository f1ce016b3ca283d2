package spec

import (
	"reflect"
	"strconv"
	"strings"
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
//	lines    how many lines of its text an editor shows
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

// Required reports whether the setting must not be empty. For a list, that goes for each item.
func (f Field) Required() bool { return f.tag.Get("missing") != "" && f.Default() == "" }

// Lines is how many lines of text an editor should show of the setting, as its tag "lines" says.
func (f Field) Lines() int {
	lines, _ := strconv.Atoi(f.tag.Get("lines"))
	return max(lines, 1)
}

// Input returns the position of the input whose column the setting names, or -1 if it names none.
// An InputColumn is of the first, and a setting with the tag column:"right" of the second.
func (f Field) Input() int {
	if _, isFirst := f.Value().(InputColumn); isFirst {
		return 0
	}
	if f.tag.Get("column") == "right" {
		return 1
	}
	return -1
}

// Stored reports whether the setting names a column of the component's table or file, as the tag column:"stored" says.
func (f Field) Stored() bool { return f.tag.Get("column") == "stored" }
