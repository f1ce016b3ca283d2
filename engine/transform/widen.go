package transform

import (
	"cmp"

	"sluice/engine/column"
)

// widen gives a column the type and spelling that hold for another's values too, and reports whether there is such a type.
func widen(c *column.Column, other column.Column) bool {
	common, related := column.Common(c.Type, other.Type)
	switch guess := cmp.Or(c.Guess, other.Guess); {
	case c.Guess == column.Blank:
		*c = other.Named(c.Name)
	case other.Guess == column.Blank:
	case related:
		c.Type, c.Guess, c.Spelling = common, guess, c.Spelling.MixedWith(other.Spelling)
	case guess != "" && c.Type.Kind.Numeric() && other.Type.Kind.Numeric():
		// A guessed int turns into a float with its first fraction, which must not break the flow.
		c.Type, c.Guess = column.Of(column.Float), guess
	default:
		return false
	}
	return true
}
