package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/engine/transform/aggregate"
	"sluice/project"
)

func (s *step) unpivot() {
	in, columns := s.input(), columnsOf(s.output())
	settings, picks := &transform.UnpivotSettings{SkipNulls: yes}, &transform.SelectColumnsSettings{}
	var rows stream
	made := map[string]field{}
	for _, e := range columns {
		made[e.attr("lineageId")] = s.addField(&rows, e)
	}
	keyColumn := nth(columns, slices.IndexFunc(columns, func(e *element) bool { return isTrue(e.property("PivotKey")) }))
	key, taken := made[keyColumn.attr("lineageId")], rows
	for _, e := range s.inputColumns() {
		from := s.origin(in, e)
		to, found := made[lineage(e.property("DestinationColumn"))]
		if !found {
			s.refuse("its column %s goes nowhere", from.name)
		}
		name := to.name
		if value := e.property("PivotKeyValue"); value != "" {
			name = taken.unusedName(from.name)
			taken.append(field{name: name})
			settings.Columns = append(settings.Columns, transform.UnpivotedColumn{Input: spec.InputColumn(name), Key: plain(value), Into: to.name})
		}
		picks.Columns = append(picks.Columns, transform.SelectedColumn{Name: from.input(), As: as(field{name: name}, from.name)})
	}
	if settings.KeyAs = key.name; settings.Columns == nil || keyColumn == nil {
		s.refuse("it has no columns to turn into rows")
		return
	}
	rows.from = s.add(transform.Unpivot, settings, s.help("columns", transform.SelectColumns, picks, in)).from
	if key.typ.Kind != column.Text {
		rows = s.convert(rows, []change{{from: field{name: key.name}, to: key}}, spelling(s.element), "types")
	}
	s.outputs[s.output()] = rows
}

// pivot gives each pivoted column its own values ahead of an Aggregate, and then fails the groups that SSIS would.
func (s *step) pivot() {
	in, totals := s.input(), &aggregate.Settings{}
	const passes, groups, pivots = "0", "1", "2"
	var key field
	usage := map[string]string{}
	for _, e := range s.inputColumns() {
		f := s.origin(in, e)
		if usage[f.name] = e.property("PivotUsage"); usage[f.name] == pivots {
			key = f
		} else if usage[f.name] == groups && !slices.ContainsFunc(columnsOf(s.output()), func(c *element) bool { return lineage(c.property("SourceColumn")) == f.id }) {
			s.refuse("it leaves out %s, by which it groups", f.name)
		}
	}
	if key.name == "" {
		s.refuse("it has no pivot key")
		return
	}
	var rows stream
	var tests []string
	spread, taken := &transform.DerivedColumnSettings{Spelling: spelling(s.element)}, in
	only := func(name, test string, f field) spec.InputColumn {
		name = taken.unusedName(name)
		taken.append(field{name: name})
		spread.Columns = append(spread.Columns, transform.Derivation{Name: name, Expression: spec.Expression("REPLACENULL(" + test + ", FALSE) ? " + f.reference() + " : " + null(f.typ))})
		return spec.InputColumn(name)
	}
	for _, e := range columnsOf(s.output()) {
		from, to := s.field(&in, e.property("SourceColumn")), s.addField(&rows, e)
		measure := aggregate.Measure{Function: aggregate.Maximum, Input: from.input(), As: to.name}
		switch usage[from.name] {
		case groups:
			totals.GroupBy = append(totals.GroupBy, aggregate.Key{Input: from.input(), As: as(to, from.name)})
			continue
		case passes:
			s.ask("%s had the first value of each group, and now has the greatest; that is the same if a group has only one", to.name)
		default:
			value := quote(e.property("PivotKeyValue"))
			if key.typ.Kind != column.Text {
				value = cast(value, key.typ)
			}
			tests = append(tests, key.reference()+" == "+value)
			measure.Input = only(to.name, tests[len(tests)-1], from)
		}
		totals.Aggregates = append(totals.Aggregates, measure)
	}
	known := only("Pivot key", cmp.Or(strings.Join(tests, " || "), "FALSE"), key)
	all, distinct := field{name: rows.unusedName("Pivoted rows")}, field{name: rows.unusedName("Pivot keys")}
	counted, fault := aggregate.Measure{Function: aggregate.CountAll, As: all.name}, "Key twice or unknown"
	if isTrue(s.element.property("PassThroughUnmatchedPivotKeys")) {
		counted.Function, counted.Input, fault = aggregate.Count, known, "Key twice"
	}
	totals.Aggregates = append(totals.Aggregates, counted, aggregate.Measure{Function: aggregate.CountDistinct, Input: known, As: distinct.name})
	rows.append(all)
	rows.append(distinct)
	grouped := s.add(aggregate.Kind, totals, s.help("spread", transform.DerivedColumn, spread, in))
	checked := s.help("check", transform.ConditionalSplit, &transform.ConditionalSplitSettings{
		Outputs: []transform.SplitOutput{{Name: fault, Condition: spec.Expression(all.reference() + " != " + distinct.reference())}},
	}, grouped)
	s.help("faults", transform.Multicast, &struct{}{}, checked.at(fault))
	s.paths[len(s.paths)-1].FailAboveRows = project.LiteralOf("0")
	s.note("it gives one row for each group even if its input is not sorted")
	s.outputs[s.output()] = stream{checked.from, "default", rows.fields}
}
