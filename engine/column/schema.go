package column

import (
	"fmt"

	"sluice/project"
)

// Column is a name and a type.
type Column struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	// Guess is empty if the type was declared.
	Guess Guess `json:"guess,omitempty"`
	// Spelling is how the column's text, or text on its way into it, spells numbers and dates, where a file has shown that.
	Spelling Format `json:"spelling,omitzero"`
}

// Named returns the column under another name.
func (c Column) Named(name string) Column {
	c.Name = name
	return c
}

// Guess marks a type that was found from a column's values, as in a workbook, and so may be another on another day.
// What is worked out from such a column must not turn on that.
type Guess string

// The guesses.
const (
	// Fitted is the type that holds the values there were. An int may have fractions tomorrow.
	Fitted Guess = "fitted"
	// Blank is text for want of any value, and stands for whatever type is needed.
	Blank Guess = "blank"
)

// GuessFrom returns the guess for a column that had values, or had none.
func GuessFrom(hadValues bool) Guess {
	if hadValues {
		return Fitted
	}
	return Blank
}

// Schema is the columns of a path, table or file, in order.
type Schema []Column

// Names lists the columns' names.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, c := range s {
		names[i] = c.Name
	}
	return names
}

// Types lists the columns' types.
func (s Schema) Types() []Type {
	types := make([]Type, len(s))
	for i, c := range s {
		types[i] = c.Type
	}
	return types
}

// Pick returns the columns in some positions.
func (s Schema) Pick(positions []int) Schema {
	picked := make(Schema, len(positions))
	for i, position := range positions {
		picked[i] = s[position]
	}
	return picked
}

// Find returns the position of the column that name stands for, or -1. See FindName.
func (s Schema) Find(name string) int {
	// Planning a wide flow asks this for every column, nearly always by its exact name.
	for i := range s {
		if s[i].Name == name {
			return i
		}
	}
	return FindName(s.Names(), name)
}

// Locate returns the position of each column among names, which are those of what label names.
func (s Schema) Locate(names []string, label string) ([]int, error) {
	positions := make([]int, len(s))
	for i, c := range s {
		if positions[i] = FindName(names, c.Name); positions[i] < 0 {
			return nil, fmt.Errorf("%s has no column %q%s", label, c.Name, project.Suggest(c.Name, names))
		}
	}
	return positions, nil
}

// AsText returns the same columns, all typed as text.
func (s Schema) AsText() Schema {
	text := make(Schema, len(s))
	for i, c := range s {
		text[i].Name = c.Name
	}
	return text
}

// FirstPositions lists the positions of so many columns from the first on.
func FirstPositions(count int) []int {
	positions := make([]int, count)
	for i := range positions {
		positions[i] = i
	}
	return positions
}
