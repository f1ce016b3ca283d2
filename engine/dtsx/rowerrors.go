package dtsx

import (
	"cmp"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
)

// disposition returns the onError setting for an attribute, or "" if it does not apply.
func disposition(e *element, attribute string) string {
	return map[string]string{"FailComponent": flow.Fail, "IgnoreFailure": flow.Ignore, "RedirectRow": flow.Redirect}[e.attr(attribute+"RowDisposition")]
}

// handling returns the one setting for dispositions, of which none or all are to ignore.
func (s *step) handling(dispositions ...string) flow.ErrorHandling {
	switch {
	case slices.Contains(dispositions, flow.Redirect):
		if slices.Contains(dispositions, flow.Fail) {
			s.ask("some of its errors were redirected and others failed it; all are now redirected")
		}
		return flow.ErrorHandling{OnError: flow.Redirect}
	case slices.Contains(dispositions, flow.Ignore):
		return flow.ErrorHandling{OnError: flow.Ignore}
	}
	return flow.ErrorHandling{}
}

// errorNumbers is what the helper is called that gives error rows the numbers that SSIS has.
const errorNumbers = "error numbers"

// noMatchCode is SSIS's number for a Lookup's miss.
const noMatchCode = "-1071607778"

// errorOutput gives the original's error output the rows that a component rejects, which have those fields.
func (s *step) errorOutput(from string, fields []field) {
	outputs := s.element.all("outputs", "output")
	output := nth(outputs, slices.IndexFunc(outputs, func(e *element) bool { return isTrue(e.attr("isErrorOut")) }))
	if !s.isWired(output) {
		return
	}
	rows := errorRows(from, fields)
	if s.unfit != nil {
		rows = s.help("errors", transform.UnionAll, &transform.UnionAllSettings{}, rows, *s.unfit)
	}
	var numbers []transform.Derivation
	for _, e := range columnsOf(output) {
		// The flag tells them apart even where they have been renamed.
		name := cmp.Or(map[string]string{"1": "ErrorCode", "2": "ErrorColumn"}[e.attr("specialFlags")], e.attr("name"))
		if name != "ErrorCode" && name != "ErrorColumn" || !s.read[e.attr("lineageId")] {
			continue
		}
		f, expression := &rows.fields[len(fields)+slices.Index(flow.ErrorColumns(column.Schema{}).Names(), name)], "0"
		f.id, f.original, f.typ = e.attr("lineageId"), e.attr("name"), column.Of(column.Int)
		if name == "ErrorCode" {
			expression = f.reference() + " == " + quote(string(column.NoMatch)) + " ? " + noMatchCode + " : -1"
		}
		numbers = append(numbers, transform.Derivation{Name: f.name, Expression: spec.Expression(expression)})
	}
	if numbers != nil {
		s.ask("ErrorCode is SSIS's for a miss and otherwise -1, and ErrorColumn is 0; ErrorMessage says what went wrong, so consider keeping that")
		rows = s.help(errorNumbers, transform.DerivedColumn, &transform.DerivedColumnSettings{Columns: numbers}, rows)
	}
	s.outputs[output] = rows
}

func errorRows(from string, fields []field) stream {
	rows := stream{from: from, output: flow.ErrorPort.Name, fields: fields}
	// The schema is never nil here, which would stand for unknown columns.
	for _, c := range flow.ErrorColumns(append(column.Schema{}, rows.schema()...))[len(fields):] {
		rows.append(field{name: c.Name})
	}
	return rows
}

// failure returns what happens to a value that does not fit a column. For text that can only be a truncation.
func failure(e *element, t column.Type) string {
	if t.Kind == column.Text {
		return cmp.Or(disposition(e, "truncation"), flow.Fail)
	}
	return cmp.Or(disposition(e, "error"), flow.Fail)
}
