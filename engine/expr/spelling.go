package expr

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
)

// formatOf returns how a node's text spells numbers and dates. Literals and variables are read as SSIS's examples are.
func (c *checker) formatOf(n *node) column.Format {
	if n.needs == needsRow {
		return c.Format.Or(n.spelling)
	}
	return column.Format{Mark: '.', Order: cmp.Or(c.Format.Order, column.MonthFirst)}
}

// trimmers are the functions whose result spells a number or date just as their argument does.
var trimmers = []string{"TRIM", "LTRIM", "RTRIM"}

// spellingOf returns the spelling of a text that is not a leaf. It has one if it only passes on the values of
// some of its arguments. Other text is the user's own making, as when REPLACE turns commas into points.
func spellingOf(s *syntax, args []*node) column.Format {
	function := ""
	if s.form == callForm {
		function = strings.ToUpper(s.head.text)
	}
	switch {
	case s.form == castForm, slices.Contains(trimmers, function):
		return args[0].spelling
	case s.form == choiceForm, function == "REPLACENULL":
		return eitherSpelling(args[len(args)-2], args[len(args)-1])
	}
	return column.Format{}
}

func eitherSpelling(a, b *node) column.Format {
	if a.value != nil {
		a, b = b, a
	}
	if b.value != nil {
		return a.spelling.MixedWithText([]byte(b.value.String(0)))
	}
	return a.spelling.MixedWith(b.spelling)
}
