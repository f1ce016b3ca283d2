package dtsx

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/engine/transform/sorting"
)

// comparison reads SSIS's flags for how a text compares.
func (s *step) comparison(f field) (c sorting.Comparison) {
	const ignoreCase, ignoreAccents = 1, 2
	if f.typ.Kind != column.Text {
		return c
	}
	if f.flags&^(ignoreCase|ignoreAccents) != 0 {
		s.lose("%s no longer ignores kana, width, symbols or punctuation when it is compared", f.name)
	}
	return sorting.Comparison{IgnoreCase: spec.BoolOf(f.flags&ignoreCase != 0), IgnoreAccents: spec.BoolOf(f.flags&ignoreAccents != 0)}
}

// keysAmong returns the fields that are sort keys, the weightiest first.
func keysAmong(fields []field) []field {
	keys := slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.sortKey == 0 })
	slices.SortStableFunc(keys, func(a, b field) int { return max(a.sortKey, -a.sortKey) - max(b.sortKey, -b.sortKey) })
	return keys
}

func (s *step) sortKeys(fields []field) (keys []sorting.Key) {
	for _, f := range keysAmong(fields) {
		key := sorting.Key{Input: f.input(), Descending: spec.BoolOf(f.sortKey < 0), Comparison: s.comparison(f)}
		if alphabetical := (sorting.Comparison{IgnoreCase: yes, IgnoreAccents: yes}); f.typ.Kind == column.Text && key.Comparison != alphabetical {
			// Windows sorts by letter first, and lets case and accents only break ties.
			keys = append(keys, sorting.Key{Input: key.Input, Descending: key.Descending, Comparison: alphabetical})
		}
		keys = append(keys, key)
	}
	return keys
}

func (s *step) sort() {
	in := s.input()
	var fields []field
	for _, e := range s.inputColumns() {
		f := s.origin(in, e)
		f.sortKey, f.flags = number(e.property("NewSortKeyPosition")), number(e.property("NewComparisonFlags"))
		fields = append(fields, f)
	}
	rows := s.add(sorting.Kind, &sorting.Settings{Keys: s.sortKeys(fields), RemoveDuplicates: spec.BoolOf(isTrue(s.element.property("EliminateDuplicates")))}, in)
	for _, e := range columnsOf(s.output()) {
		rows.relabel(s.field(&in, e.property("SortColumnId")), e)
	}
	s.outputs[s.output()] = rows
}
