package lookup

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// span is a range, resolved.
type span struct {
	// input is the value's column, and compared the type in which it and the ends compare.
	input    int
	compared column.Type
	// asOf is set if there is no end but the next start.
	asOf bool
}

func (l *plan) planRange(p *flow.Planner, reference column.Schema) {
	r := l.settings.Range
	switch {
	case !r.IsSet():
		return
	case r.Input == "":
		p.Errorf("range", "choose the input column whose value must lie in the range")
	case r.From == "":
		p.Errorf("range", "choose the reference column where the range starts")
	}
	mine := p.InputColumn("range", r.Input)
	positions := []int{p.ColumnOf("range", l.dataset.Label(), r.From)}
	if r.To != "" {
		positions = append(positions, p.ColumnOf("range", l.dataset.Label(), r.To))
	}
	if mine < 0 || slices.Contains(positions, -1) {
		return
	}
	ends := reference.Pick(positions)
	types := append(ends.Types(), l.input[mine].Type)
	compared, ok := key.OrderingType(types...)
	if r.Type != "" {
		compared = r.Type.Type()
		ok = !slices.ContainsFunc(types, func(t column.Type) bool { return !column.Convertible(t, compared) })
	}
	if !ok {
		p.Errorf("range", "%s is %s and %s is %s, so the range cannot be compared%s", r.Input, l.input[mine].Type, r.From, ends[0].Type, asType(r.Type))
	} else if compared.Kind == column.Text && r.Type == "" {
		p.Errorf("range", "%s and %s are both text, in which 10 comes before 9; choose the type to compare them as", r.Input, r.From)
	}
	l.span = &span{input: mine, compared: compared, asOf: r.To == ""}
	for _, end := range ends {
		l.read = append(l.read, column.Column{Name: end.Name, Type: compared})
	}
}

func asType(name spec.TypeName) string {
	if name == "" {
		return ""
	}
	return " as " + string(name)
}
