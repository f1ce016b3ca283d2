package dtsx

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
)

// derivation is a column that a converted expression adds or replaces. cuts is set if truncations are ignored.
type derivation struct {
	to         field
	expression string
	onError    string
	cuts       bool
}

// expression returns that of a column or output, which is stored with lineage ids, and again with names.
func (s *step) expression(in stream, e *element) string {
	return s.translate(cmp.Or(e.property("Expression"), e.property("FriendlyExpression")), reading{columns: &in})
}

// derivations returns one for each column that the component replaces or adds. expression is given the column's field if it is replaced.
func (s *step) derivations(in stream, expression func(e *element, replaced *field) string) (list []derivation) {
	add := func(e *element, to field, replaced *field) {
		d := derivation{to, expression(e, replaced), cmp.Or(disposition(e, "error"), flow.Fail), disposition(e, "truncation") == flow.Ignore}
		if disposition(e, "truncation") == flow.Redirect && d.onError == flow.Fail {
			d.onError = flow.Redirect
		}
		list = append(list, d)
	}
	for _, e := range s.inputColumns() {
		if e.attr("usageType") == "readWrite" {
			f := s.origin(in, e)
			add(e, f, &f)
		}
	}
	for _, e := range columnsOf(s.output()) {
		add(e, s.addField(&in, e), nil)
	}
	return list
}

func (s *step) deriveAll(expression func(in stream, e *element, replaced *field) string) {
	in := s.input()
	list := s.derivations(in, func(e *element, replaced *field) string { return expression(in, e, replaced) })
	s.outputs[s.output()] = s.derive(in, list, spelling(s.element), "")
}

func (s *step) derivedColumn() {
	s.deriveAll(func(in stream, e *element, _ *field) string { return s.expression(in, e) })
}

func (s *step) copyColumn() {
	s.deriveAll(func(in stream, e *element, _ *field) string {
		return s.field(&in, e.property("copyColumnId")).reference()
	})
}

func (s *step) audit() {
	items := strings.Fields("ExecutionInstanceGUID PackageID PackageName VersionGUID StartTime MachineName UserName TaskName TaskID")
	s.deriveAll(func(_ stream, e *element, _ *field) string {
		return s.reference("System::" + nth(items, number(e.property("LineageItemSelected"))))
	})
}

func (s *step) characterMap() {
	s.deriveAll(func(in stream, e *element, replaced *field) string {
		if replaced == nil {
			replaced = new(s.field(&in, cmp.Or(e.property("InputColumnLineageId"), e.property("SourceInputColumnLineageID"))))
		}
		const lower, upper = 0x100, 0x200
		function := map[int]string{lower: "LOWER", upper: "UPPER"}[number(e.property("MapFlags"))]
		if function == "" {
			s.refuse("it maps %s to something other than upper or lower case", replaced.name)
		}
		return function + "(" + replaced.reference() + ")"
	})
}

// derive sets columns from expressions, in the step's own component or else in a helper that does something.
func (s *step) derive(in stream, list []derivation, spelt transform.Spelling, does string) stream {
	if len(list) == 0 {
		s.note("it sets no column, so it became a Multicast")
		in.from, in.output = s.rewrite(does, transform.Multicast, &struct{}{}, in), ""
		return in
	}
	groups, original := byLeniency(list, func(d derivation) bool { return d.onError == flow.Ignore }), in
	taken := in
	for _, d := range list {
		taken.put(d.to)
	}
	for i, group := range groups {
		settings, rows := &transform.DerivedColumnSettings{Spelling: spelt}, in
		var dispositions []string
		for _, d := range group {
			if i+1 < len(groups) && slices.Contains(in.schema().Names(), d.to.name) {
				// The second group must still see the column as it arrived.
				rows.replace(d.to.name, field{name: d.to.name, typ: d.to.typ})
				d.to.name = taken.unusedName(d.to.name)
				taken.append(d.to)
			}
			settings.Columns, dispositions = append(settings.Columns, s.typed(original, &d)), append(dispositions, d.onError)
			rows.put(d.to)
		}
		settings.ErrorHandling = s.handling(dispositions...)
		rows.from, rows.output = s.rewrite(does, transform.DerivedColumn, settings, in), ""
		in = rows
	}
	return in
}

// typed makes an expression give the column's type, as SSIS does unasked.
func (s *step) typed(in stream, d *derivation) transform.Derivation {
	text, to := d.expression, d.to.typ
	if d.cuts {
		text = join(cutCasts(tokenize(text)))
	}
	program, err := expr.Scope{Columns: in.schema(), Values: s.types(text), Format: spelling(s.element).Format()}.Compile(text)
	if err != nil {
		s.refuse("the expression for %s: %v", d.to.name, err)
		return transform.Derivation{}
	}
	from := program.Type()
	if to.Kind == column.Text && needsCast(from, to) || to.Kind != column.Text && (from.Kind != to.Kind || from.Scale > to.Scale) {
		text = cast(text, to)
		from.Kind = to.Kind
	}
	switch {
	case to.Length == 0:
	case d.cuts && from.Kind != column.Text:
		text = fmt.Sprintf("LEFT(%s, %d)", cast(text, column.Type{}), to.Length)
	case d.cuts && (from.Length == 0 || from.Length > to.Length):
		text = fmt.Sprintf("LEFT(%s, %d)", text, to.Length)
	case d.onError == flow.Ignore || d.onError != flow.Redirect && strings.Contains(text, "@"):
		// A long value must not turn into NULL. Nor should the length of a path on the author's computer limit one here.
		d.to.typ.Length = 0
	}
	derived := transform.Derivation{Name: d.to.name, Expression: spec.Expression(text)}
	if program.Type() != d.to.typ && (to.Kind == column.Text || to.Kind == column.Decimal) {
		derived.Type = typeName(d.to.typ)
	}
	return derived
}

// cutCasts makes each cast to a short text cut its value, where Sluice's would refuse it.
func cutCasts(tokens []token) []token {
	for i := len(tokens) - 1; i >= 0; i-- {
		if name := strings.ToUpper(nth(tokens, i+1).text); !isCast(tokens, i) || name != "DT_STR" && name != "DT_WSTR" {
			continue
		}
		start := closing(tokens, i) + 1
		end := operandEnd(tokens, start)
		cut := token{tokens[i].space, fmt.Sprintf("LEFT((DT_NTEXT)%s, %s)", join(tokens[start:end]), nth(tokens, i+3).text)}
		tokens = slices.Replace(tokens, i, end, cut)
	}
	return tokens
}
