// Package column holds the engine's data: types, typed vectors, batches of
// rows, and every conversion between types and to and from text.
package column

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sluice/project"
)

// Kind is a type without its size.
type Kind uint8

// The kinds. Text is first so that the zero Type is text of any length.
const (
	Text Kind = iota
	Int
	Decimal
	Float
	Bool
	Date
	Time
	DateTime
	DateTimeTZ
	UUID
	Bytes
)

var kindNames = []string{"text", "int", "decimal", "float", "bool", "date", "time", "datetime", "datetimetz", "uuid", "bytes"}

func (k Kind) String() string { return kindNames[k] }

// Numeric reports whether values of the kind are numbers.
func (k Kind) Numeric() bool { return k == Int || k == Decimal || k == Float }

// Exact reports whether values of the kind are numbers that keep every digit.
func (k Kind) Exact() bool { return k == Int || k == Decimal }

// Dated reports whether values of the kind hold a calendar date.
func (k Kind) Dated() bool { return k == Date || k == DateTime || k == DateTimeTZ }

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// narrowPrecision is the most digits that always fit one 64-bit word.
const narrowPrecision = 18

// Type is the type of a column.
type Type struct {
	Kind Kind
	// Precision and Scale are a decimal's digits in all and after the mark.
	Precision, Scale uint8
	// Length is the most characters that a text holds; 0 means any number.
	Length int32
}

// Of returns the type of a kind that has no size.
func Of(kind Kind) Type { return Type{Kind: kind} }

func (t Type) String() string {
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Length > 0:
		return fmt.Sprintf("text(%d)", t.Length)
	}
	return t.Kind.String()
}

// Variable reports whether values vary in size and so live in a vector's Data.
func (t Type) Variable() bool { return t.Kind == Text || t.Kind == Bytes }

// Wide reports whether values need a vector's Highs as well as its Words.
func (t Type) Wide() bool {
	return t.Kind == UUID || t.Kind == DateTimeTZ || t.Precision > narrowPrecision
}

var typeSpelling = regexp.MustCompile(`^(\w+)(?:\((\d{1,9})(?:,(\d{1,9}))?\))?$`)

// ParseType reads a type as String writes it. Empty means text.
func ParseType(text string) (Type, error) {
	if text == "" {
		return Type{}, nil
	}
	parts := typeSpelling.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if parts == nil || !slices.Contains(kindNames, parts[1]) {
		name, _, _ := strings.Cut(text, "(")
		return Type{}, fmt.Errorf("%q is not a type%s", text, project.Suggest(name, kindNames))
	}
	t := Of(Kind(slices.Index(kindNames, parts[1])))
	size, _ := strconv.Atoi(parts[2])
	scale, _ := strconv.Atoi(parts[3])
	switch {
	case t.Kind == Decimal:
		if size < 1 || size > MaxPrecision || scale > size {
			return t, fmt.Errorf("%q needs 1 to %d digits in all and how many follow the mark, as in decimal(10,2)", text, MaxPrecision)
		}
		t.Precision, t.Scale = uint8(size), uint8(scale)
	case t.Kind == Text && size > 0 && parts[3] == "":
		t.Length = int32(size)
	case parts[2] != "":
		return t, fmt.Errorf("%q is not a type; write %s", text, t)
	}
	return t, nil
}

// MarshalText implements encoding.TextMarshaler.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Type) UnmarshalText(text []byte) (err error) {
	*t, err = ParseType(string(text))
	return err
}
