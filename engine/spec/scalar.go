package spec

import (
	"errors"
	"fmt"
	"strconv"

	"sluice/engine/column"
	"sluice/project"
)

// Every scalar setting is a string underneath, so that it can hold ${…} until
// Resolve replaces that and checks what results.
type (
	// ConnectionName is the name of one of the project's connections.
	ConnectionName string
	// InputColumn is the name of a column of the component's input.
	InputColumn string
	// VariableName names a variable to set.
	VariableName string
	// FilePath is a path, which Resolve makes absolute.
	FilePath string
	// SQL is a statement. It takes values through ?, and ${…} only inside a quoted name.
	SQL string
	// Expression is written in the expression language, and is never substituted into.
	Expression string
	// TypeName is a column type; empty leaves the choice to the component.
	TypeName string
	// Count is a whole number, zero or more.
	Count string
	// Bool is true or false.
	Bool string
	// Value is a value of whatever type its column has.
	Value string
)

// checked is a scalar that not every text is good for.
type checked interface{ check() error }

// Type returns the type of a resolved setting.
func (t TypeName) Type() column.Type {
	parsed, _ := column.ParseType(string(t))
	return parsed
}

func (t TypeName) check() error {
	_, err := column.ParseType(string(t))
	return err
}

// Int returns the value of a resolved setting.
func (c Count) Int() int64 {
	n, _ := strconv.ParseInt(string(c), 10, 64)
	return n
}

func (c Count) check() error {
	if _, err := strconv.ParseUint(string(c), 10, 63); err != nil {
		return fmt.Errorf("%q is not a whole number of zero or more", string(c))
	}
	return nil
}

// BoolOf returns the setting for a value.
func BoolOf(on bool) Bool { return Bool(strconv.FormatBool(on)) }

// On returns the value of a resolved setting.
func (b Bool) On() bool { return b == "true" }

func (b Bool) check() error {
	if b != "true" && b != "false" {
		return errors.New(strconv.Quote(string(b)) + " is not true or false")
	}
	return nil
}

// MarshalJSON writes a number as a number, and ${…} as text.
func (c Count) MarshalJSON() ([]byte, error) { return project.LiteralOf(string(c)).MarshalJSON() }

// MarshalJSON writes true and false bare, and ${…} as text.
func (b Bool) MarshalJSON() ([]byte, error) { return project.LiteralOf(string(b)).MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Count) UnmarshalJSON(data []byte) error { return unmarshalScalar(data, (*string)(c)) }

// UnmarshalJSON implements json.Unmarshaler.
func (b *Bool) UnmarshalJSON(data []byte) error { return unmarshalScalar(data, (*string)(b)) }

// MarshalJSON writes a number, true and false bare.
func (v Value) MarshalJSON() ([]byte, error) { return project.LiteralOf(string(v)).MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error { return unmarshalScalar(data, (*string)(v)) }

func unmarshalScalar(data []byte, target *string) error {
	var literal project.Literal
	err := literal.UnmarshalJSON(data)
	*target = literal.Text
	return err
}
