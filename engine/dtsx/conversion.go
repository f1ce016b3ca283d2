package dtsx

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
)

// change is a conversion into a new column, or in place if both have one name. To ignore a text's errors is to cut it.
type change struct {
	from, to field
	onError  string
	// rounds is set if even a text is rounded to make an int.
	rounds bool
}

// needsCast reports whether only a cast converts as SSIS does: TRUE is -1 or "True", and a GUID has braces.
func needsCast(from, to column.Type) bool {
	return !column.Convertible(from, to) || from.Kind != to.Kind && (from.Kind == column.Bool || from.Kind == column.UUID || to.Kind == column.Bool && from.Kind != column.Text)
}

func (s *step) dataConversion() {
	in := s.input()
	var changes []change
	names := in
	for _, e := range columnsOf(s.output()) {
		to := s.addField(&names, e)
		changes = append(changes, change{from: s.field(&in, e.property("SourceInputColumnLineageID")), to: to, onError: failure(e, to.typ)})
	}
	s.outputs[s.output()] = s.convert(in, changes, spelling(s.element), "")
}

// convert makes changes in the step's own component, or else in a helper that does something.
// A component has one way with errors, so changes that ignore them may take a second.
func (s *step) convert(in stream, changes []change, spelt transform.Spelling, does string) stream {
	if len(changes) == 0 || slices.ContainsFunc(changes, func(c change) bool { return needsCast(c.from.typ, c.to.typ) }) {
		var derivations []derivation
		for _, c := range changes {
			d := derivation{c.to, c.from.reference(), c.onError, c.onError == flow.Ignore}
			if c.from.typ.Kind == column.DateTime && c.to.typ.Kind.Numeric() {
				d.expression = days(c.from)
			} else if c.from.typ.Kind == column.Int && c.to.typ.Kind.Dated() && does != "" {
				// It is the type that SQL Server gives a bare NULL.
				d.expression = cast(d.expression, column.Type{})
			}
			derivations = append(derivations, d)
		}
		return s.derive(in, derivations, spelt, does)
	}
	ignores := func(c change) bool { return c.onError == flow.Ignore && c.to.typ.Kind != column.Text }
	for _, group := range byLeniency(changes, ignores) {
		settings, rows := &transform.DataConversionSettings{Spelling: spelt}, in
		var dispositions []string
		for _, c := range group {
			from, to := c.from.typ, c.to.typ
			cuts := c.onError == flow.Ignore && to.Length > 0
			settings.Columns = append(settings.Columns, transform.Conversion{
				Input: c.from.input(), Type: typeName(to), As: as(c.to, c.from.name),
				Round: spec.BoolOf(to.Kind == column.Decimal || to.Kind == column.Int && from.Kind != column.Int && (from.Kind != column.Text || c.rounds)),
				Cut:   spec.BoolOf(cuts || to.Kind == column.Date),
			})
			if rows.put(c.to); c.onError != flow.Ignore || ignores(c) {
				dispositions = append(dispositions, c.onError)
			}
		}
		settings.ErrorHandling = s.handling(dispositions...)
		rows.from, rows.output = s.rewrite(does, transform.DataConversion, settings, in), ""
		in = rows
	}
	return in
}

// byLeniency returns the items that do not ignore errors and then those that do, without an empty group.
func byLeniency[T any](items []T, ignores func(T) bool) [][]T {
	groups := [][]T{slices.DeleteFunc(slices.Clone(items), ignores), slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !ignores(item) })}
	return slices.DeleteFunc(groups, func(group []T) bool { return len(group) == 0 })
}

// rewrite adds a component that sets columns, and returns its name. Unless it is a helper, the first has the original's error output.
func (s *step) rewrite(does string, kind *flow.Kind, settings any, in stream) string {
	switch {
	case does != "":
		return s.help(does, kind, settings, in).from
	case s.own >= 0:
		return s.help("more", kind, settings, in).from
	}
	s.add(kind, settings, in)
	s.errorOutput(s.place.Component, in.fields)
	return s.place.Component
}
