package workspace

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/transform"
	"sluice/engine/transform/join"
)

// prepareJoin lists the columns if a name that changes is, or becomes, one that the other side has.
func (r *renaming) prepareJoin(s *join.Settings) {
	meets := false
	for side, renamed := range r.renamed {
		for from, to := range renamed {
			meets = meets || r.before[1-side].Columns.Find(from) >= 0 || r.after[1-side].Columns.Find(to) >= 0
		}
	}
	if len(s.Columns) == 0 && meets && r.known {
		s.Columns = s.DefaultColumns(r.before[0].Columns, r.before[1].Columns)
	}
	var taken column.Schema
	for _, c := range trace(s, r.before, nil) {
		taken = append(taken, column.Column{Name: c.name})
	}
	for i, c := range s.Columns {
		side, name := 0, string(c.Left)
		if c.Left == "" {
			side, name = 1, c.Right
		}
		name = spelling(r.before[side].Columns, name)
		if to := r.renamed[side][name]; c.As == "" && to != "" && taken.Find(to) >= 0 && taken.Find(to) != i {
			s.Columns[i].As = name
		}
	}
}

// aligns reports whether each renamed column was alone in having its name, and takes that of another input's, as is done to have the two united.
func (r *renaming) aligns() bool {
	inputsWith := func(name string) (inputs []int) {
		for i, input := range r.before {
			if input.Columns.Find(name) >= 0 {
				inputs = append(inputs, i)
			}
		}
		return inputs
	}
	for input, renamed := range r.renamed {
		for from, to := range renamed {
			if len(inputsWith(from)) > 1 || inputsWith(to) == nil || slices.Contains(inputsWith(to), input) {
				return false
			}
		}
	}
	return true
}

// rewriteUnion renames a column of the result if all the inputs that give it now agree on its name. Otherwise it keeps its own, and lists theirs.
func (r *renaming) rewriteUnion(s *transform.UnionAllSettings) {
	former := orDefault(s.Columns, func() []transform.UnitedColumn { return transform.ColumnsByName(r.before) })
	columns := slices.Clone(former)
	for i, c := range columns {
		var kept, changed []string
		for input, arriving := range r.before {
			if position := c.PositionIn(arriving.Columns); position < 0 {
				continue
			} else if to := r.renamed[input][arriving.Columns[position].Name]; to == "" {
				kept = append(kept, arriving.Columns[position].Name)
			} else if !slices.Contains(changed, to) {
				changed = append(changed, to)
			}
		}
		switch {
		case changed == nil:
		case r.known && kept == nil && len(changed) == 1 && len(c.From) == 0 && !slices.ContainsFunc(columns, func(other transform.UnitedColumn) bool { return other.Name == changed[0] }):
			columns[i].Name = changed[0]
		default:
			names := orDefault(c.From, func() []string { return []string{c.Name} })
			columns[i].From = append(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.known && column.FindName(kept, name) < 0 }), changed...)
		}
	}
	for i, c := range columns {
		for input := range r.before {
			if r.known && c.PositionIn(r.after[input].Columns) != former[i].PositionIn(r.before[input].Columns) {
				r.confused = former[i].Name
			}
		}
	}
	sameByName := slices.EqualFunc(columns, transform.ColumnsByName(r.after), func(a, b transform.UnitedColumn) bool { return a.Name == b.Name && a.From == nil })
	if len(s.Columns) > 0 || r.known && !sameByName {
		s.Columns = columns
	}
}
