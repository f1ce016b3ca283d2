package workspace

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/filecolumn"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/sqldb"
	"sluice/engine/connect/xmlfile"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/engine/transform/aggregate"
	"sluice/engine/transform/join"
)

// traced is a column that a component gives. Its origin says what it holds, whatever it is called.
type traced struct{ name, origin string }

// sourceColumns points at the columns that a source lists, and is nil for other settings.
func sourceColumns(settings any) *[]flow.SourceColumn {
	switch s := settings.(type) {
	case *flatfile.SourceSettings:
		return &s.Columns
	case *sqldb.SourceSettings:
		return &s.Columns
	case *excel.SourceSettings:
		return &s.Columns
	}
	return nil
}

// orAll returns the columns that a source reads, which are all the stored ones if it lists none.
func orAll(chosen []flow.SourceColumn, stored column.Schema) []flow.SourceColumn {
	if len(chosen) == 0 {
		for _, c := range stored {
			chosen = append(chosen, flow.SourceColumn{Name: c.Name})
		}
	}
	return chosen
}

// tracer collects the columns that a component gives.
type tracer struct {
	inputs  []flow.Input
	columns []traced
}

// trace lists the columns that some settings give of some inputs, or of a table or file with the stored columns.
func trace(settings any, inputs []flow.Input, stored column.Schema) []traced {
	l := &tracer{inputs: inputs}
	if chosen := sourceColumns(settings); chosen != nil {
		l.addSource(*chosen, stored)
	}
	switch s := settings.(type) {
	case *flatfile.SourceSettings:
		l.add(s.FileNameColumn, "file")
	case *xmlfile.Settings:
		for _, c := range s.Columns {
			l.add(cmp.Or(c.As, c.Name), cmp.Or(c.From, xmlfile.FromMember)+" "+c.Name)
		}
	case *transform.SelectColumnsSettings:
		l.addSelected(s)
	case *transform.UnionAllSettings:
		l.addUnited(s)
	case *join.Settings:
		for _, c := range orDefault(s.Columns, func() []join.Column { return s.DefaultColumns(inputs[0].Columns, inputs[1].Columns) }) {
			if c.Left != "" {
				l.pass(0, string(c.Left), c.As)
			} else {
				l.pass(1, c.Right, c.As)
			}
		}
	case *aggregate.Settings:
		for _, k := range s.GroupBy {
			l.pass(0, string(k.Input), k.As)
		}
		for _, m := range s.Aggregates {
			l.add(m.Name(), m.Function+" "+string(m.Input))
		}
	case *transform.UnpivotSettings:
		l.addUnpivoted(s)
	default:
		l.addExtended(settings)
	}
	return l.columns
}

func orDefault[T any](listed []T, otherwise func() []T) []T {
	if len(listed) == 0 {
		return otherwise()
	}
	return listed
}

func (l *tracer) add(name, origin string) {
	if name != "" {
		l.columns = append(l.columns, traced{name, origin})
	}
}

func spelling(columns column.Schema, name string) string {
	if i := columns.Find(name); i >= 0 {
		return columns[i].Name
	}
	return name
}

// pass adds a column of an input, under another name if as is set.
func (l *tracer) pass(input int, name, as string) {
	name = spelling(l.inputs[input].Columns, name)
	l.add(cmp.Or(as, name), fmt.Sprint("input ", input, " ", name))
}

func (l *tracer) addSource(chosen []flow.SourceColumn, stored column.Schema) {
	for _, c := range orAll(chosen, stored) {
		l.add(cmp.Or(c.As, c.Name), "stored "+spelling(stored, c.Name))
	}
}

func (l *tracer) addSelected(s *transform.SelectColumnsSettings) {
	input, mentioned := l.inputs[0].Columns, slices.Clone(s.Drop)
	for _, c := range s.Columns {
		l.pass(0, string(c.Name), c.As)
		mentioned = append(mentioned, c.Name)
	}
	if len(s.Columns) > 0 && s.Others != "keep" {
		return
	}
	taken := map[int]bool{}
	for _, name := range mentioned {
		taken[input.Find(string(name))] = true
	}
	for i, c := range input {
		if !taken[i] {
			l.pass(0, c.Name, "")
		}
	}
}

func (l *tracer) addUnited(s *transform.UnionAllSettings) {
	for _, c := range orDefault(s.Columns, func() []transform.UnitedColumn { return transform.ColumnsByName(l.inputs) }) {
		origin := "united"
		for _, input := range l.inputs {
			origin += fmt.Sprint(" ", c.PositionIn(input.Columns))
		}
		l.add(c.Name, origin)
	}
}

func (l *tracer) addUnpivoted(s *transform.UnpivotSettings) {
	input := l.inputs[0].Columns
	for i, c := range input {
		if !slices.ContainsFunc(s.Columns, func(u transform.UnpivotedColumn) bool { return input.Find(string(u.Input)) == i }) {
			l.pass(0, c.Name, "")
		}
	}
	l.add(cmp.Or(s.KeyAs, spec.FieldOf(s, "keyAs").Default()), "key")
	var values []string
	for _, c := range s.Columns {
		if name := cmp.Or(c.Into, spec.FieldOf(&c, "into").Default()); !slices.Contains(values, name) {
			values = append(values, name)
			l.add(name, "unpivoted "+string(c.Input))
		}
	}
}

// addExtended is for the kinds that pass their input on, perhaps with columns of their own.
func (l *tracer) addExtended(settings any) {
	input := l.inputs[0].Columns
	for _, c := range input {
		l.pass(0, c.Name, "")
	}
	addNew := func(name, origin string) {
		if !slices.Contains(input.Names(), name) {
			l.add(name, origin)
		}
	}
	switch s := settings.(type) {
	case *lookup.Settings:
		for _, r := range s.Returns {
			if r.Replace == "" {
				l.add(cmp.Or(r.As, r.Reference), "reference "+r.Reference)
			}
		}
	case *transform.DerivedColumnSettings:
		for _, d := range s.Columns {
			addNew(d.Name, "expression "+string(d.Expression))
		}
	case *transform.DataConversionSettings:
		for _, c := range s.Columns {
			addNew(c.As, "converted "+string(c.Input))
		}
	case *filecolumn.ImportSettings:
		l.add(cmp.Or(s.As, spec.FieldOf(s, "as").Default()), "content")
	}
}
