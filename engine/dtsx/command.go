package dtsx

import (
	"slices"
	"strings"

	"sluice/engine/connect/excel"
	"sluice/engine/connect/sqldb"
)

var takesReturnValue = lazyPattern(`(?i)(\bexec(ute)?|\{)\s*\?\s*=`)

func (s *step) command() {
	in, c, query := s.input(), s.connection(nil), s.query()
	if c.kind == excel.ConnectionKind {
		s.refuse("Sluice runs no SQL on a workbook")
	}
	s.checkDialect(c, query)
	markers := slices.DeleteFunc(externals(s.element.first("inputs", "input")), func(e *element) bool {
		return e.attr("name") == "@RETURN_VALUE" && !takesReturnValue().MatchString(string(query.Query))
	})
	slices.SortStableFunc(markers, func(a, b *element) int {
		return number(strings.TrimPrefix(a.attr("name"), "Param_")) - number(strings.TrimPrefix(b.attr("name"), "Param_"))
	})
	handling := s.handling(disposition(s.element.first("inputs", "input"), "error"))
	var inputs, outputs []mapped
	for _, m := range s.mappings(in) {
		const isOutput = 2
		if number(m.to.property("DBParamInfoFlags"))&isOutput != 0 {
			outputs = append(outputs, m)
		} else {
			inputs = append(inputs, m)
		}
	}
	in = s.fit(in, inputs, handling.OnError, true)
	settings := &sqldb.CommandSettings{Connection: c.name, SQL: query.Query, SQLExpression: query.QueryExpression, ErrorHandling: handling}
	list := slices.Concat(inputs, outputs)
	for _, marker := range markers {
		settings.Markers = append(settings.Markers, nth(list, slices.IndexFunc(list, func(m mapped) bool { return m.to == marker })).from.input())
	}
	s.outputs[s.output()] = s.add(sqldb.CommandKind, settings, in)
	s.errorOutput(s.place.Component, in.fields)
}
