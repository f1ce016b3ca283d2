package dtsx

import (
	"strings"

	"sluice/engine/column"
	"sluice/engine/transform/aggregate"
)

var functions = strings.Fields("group count count-all count-distinct sum average minimum maximum")

// aggregate makes a component for each output.
func (s *step) aggregate() {
	in := s.input()
	for _, output := range s.ordinary() {
		if !s.isWired(output) && (s.own >= 0 || len(columnsOf(output)) == 0) {
			continue
		}
		settings := &aggregate.Settings{}
		var rows stream
		for _, e := range columnsOf(output) {
			function, to := nth(functions, number(e.property("AggregationType"))), s.addField(&rows, e)
			var from field
			if function != "count-all" {
				from = s.field(&in, e.property("AggregationColumnId"))
				from.flags = number(e.property("AggregationComparisonFlags"))
			}
			measure := aggregate.Measure{Function: function, Input: from.input(), As: to.name}
			switch {
			case function == "group":
				settings.GroupBy = append(settings.GroupBy, aggregate.Key{Input: from.input(), As: as(to, from.name), Comparison: s.comparison(from)})
				continue
			case function == "count-distinct":
				measure.Comparison = s.comparison(from)
			case function == "average" && from.typ.Kind.Exact():
				if to.typ.Kind == column.Float {
					to.typ.Scale = 12
				}
				measure.Scale, to.typ = count(int(to.typ.Scale)), column.Type{Kind: column.Decimal, Precision: column.MaxPrecision, Scale: to.typ.Scale}
				rows.replace(to.name, to)
			}
			settings.Aggregates = append(settings.Aggregates, measure)
		}
		rows.from = s.addFor(output, aggregate.Kind, settings, in).from
		s.outputs[output] = rows
	}
	if s.own < 0 {
		s.refuse("it has no columns")
	}
}
