package aggregate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

// layout is an Aggregate resolved against its input.
type layout struct {
	// positions has the input's columns that are read, the keys first, and used describes them. Every other position counts within these.
	positions []int
	used      column.Schema
	rules     []key.Rule
	measures  []measure
	// output is the keys and then the measures.
	output column.Schema
	// stateSize is the bytes that all measures keep for a group.
	stateSize int
}

// keyColumns returns the positions of the keys, among the used columns and the output's alike.
func (l *layout) keyColumns() []int { return column.FirstPositions(len(l.rules)) }

// measure is one resolved aggregate.
type measure struct {
	// input is the column that it reads, or -1 for none.
	input  int
	result column.Column
	// offset is where its state lies in a group's.
	offset int
	// It has either a running total, or a way to find its result among the group's sorted values.
	total   total
	ranking *ranking
}

func plan(p *flow.Planner, s *Settings) flow.Plan {
	planned := flow.Plan{Summary: s.summary(), Outputs: make([]flow.Output, 1)}
	if len(s.GroupBy)+len(s.Aggregates) == 0 {
		p.Errorf("aggregates", "choose columns to group by, or something to work out")
		return planned
	}
	l, known := new(layout), true
	for _, k := range s.GroupBy {
		known = l.addKey(p, k) && known
	}
	p.Distinct("groupBy", l.output)
	for _, m := range s.Aggregates {
		known = l.addMeasure(p, m) && known
	}
	if !p.Faulty("groupBy") {
		p.Distinct("aggregates", l.output)
	}
	if !known {
		return planned
	}
	planned.Outputs[0] = p.Rearranged(l.output, l.positions[:len(l.rules)])
	planned.OpenGatherer = func(_ context.Context, env *flow.Env) (flow.Step, error) { return newGatherer(env, l), nil }
	planned.OpenSource = func(_ context.Context, env *flow.Env) (flow.Source, error) { return env.Gathered.(*gatherer), nil }
	return planned
}

func (l *layout) addKey(p *flow.Planner, k Key) bool {
	position := p.InputColumn("groupBy", k.Input)
	if position < 0 {
		return false
	}
	c := p.Input[position]
	l.positions, l.used = append(l.positions, position), append(l.used, c)
	l.rules = append(l.rules, key.Rule{Type: c.Type, Leeway: k.Leeway(p, "groupBy", c), NullEqual: true})
	l.output = append(l.output, c.Named(cmp.Or(k.As, c.Name)))
	return true
}

func (l *layout) addMeasure(p *flow.Planner, s Measure) bool {
	const field = "aggregates"
	m, function := measure{input: -1, offset: l.stateSize}, strings.ToLower(s.label())
	adds := s.Function == Sum || s.Function == Average
	var input column.Column
	switch {
	case function == "":
		return false
	case s.Function == CountAll && s.Input != "":
		p.Errorf(field, "count all counts rows, so it takes no column; use count for the values in %q", s.Input)
		return false
	case s.Function != CountAll && s.Input == "":
		p.Errorf(field, "choose the column to take the %s of", function)
		return false
	case s.Function != CountAll:
		position := p.InputColumn(field, s.Input)
		if position < 0 {
			return false
		}
		if input = p.Input[position]; adds && input.Guess == column.Blank {
			input.Type, input.Guess = column.Of(column.Int), column.Fitted
		}
		if !slices.Contains(l.used, input) {
			l.positions, l.used = append(l.positions, position), append(l.used, input)
		}
		m.input = slices.Index(l.used, input)
	}
	if adds && !input.Type.Kind.Numeric() {
		p.Errorf(field, "%q is %s, which has no %s; give it a number's type in its source, or with a Data Conversion", input.Name, input.Type, function)
		return false
	}
	m.result.Name = s.Name()
	if m.choose(p, s, input); adds || s.Function == Minimum || s.Function == Maximum {
		m.result.Guess, m.result.Spelling = input.Guess, input.Spelling
	}
	l.stateSize += m.size()
	l.measures, l.output = append(l.measures, m), append(l.output, m.result)
	return true
}

// choose sets the measure's type and how it is worked out.
func (m *measure) choose(p *flow.Planner, s Measure, input column.Column) {
	const field = "aggregates"
	if s.Scale != "" && (s.Function != Average || input.Type.Kind == column.Float) {
		p.Warnf(field, "only an average of ints or decimals takes a number of decimals, and %q is none", m.result.Name)
	}
	leeway := s.Leeway(p, field, input)
	if leeway != 0 && (s.Function == Count || s.Function == CountAll) {
		p.Warnf(field, "%q compares no values, so it has no case or accents to ignore", m.result.Name)
	}
	switch t := input.Type; {
	case s.Function == Count || s.Function == CountAll:
		m.result.Type, m.total = column.Of(column.Int), counter{}
	case s.Function == CountDistinct:
		m.result.Type, m.ranking = column.Of(column.Int), &ranking{s.Function, leeway}
	case (s.Function == Minimum || s.Function == Maximum) && t.Variable():
		m.result.Type, m.ranking = t, &ranking{s.Function, leeway}
	case s.Function == Minimum || s.Function == Maximum:
		m.result.Type, m.total = t, extreme{s.Function == Maximum, t.Wide()}
	case t.Kind == column.Float:
		m.result.Type, m.total = t, floatSum{s.Function == Average}
	case s.Function == Sum:
		if m.result.Type, m.total = t, (exactSum{wide: t.Wide()}); t.Kind == column.Decimal {
			m.result.Type.Precision = column.MaxPrecision
		}
	default:
		const leastDecimals = 6
		scale := int64(max(t.Scale, leastDecimals))
		if s.Scale != "" {
			scale = s.Scale.Int()
		}
		if scale > column.MaxPrecision {
			p.Errorf(field, "%q can have at most %d decimals", m.result.Name, column.MaxPrecision)
			scale = column.MaxPrecision
		}
		m.result.Type = column.Type{Kind: column.Decimal, Precision: column.MaxPrecision, Scale: uint8(scale)}
		m.total = exactSum{wide: t.Wide(), average: true, shift: int(scale) - int(t.Scale)}
	}
}

// size is the bytes that the measure keeps for a group.
func (m *measure) size() int {
	if m.ranking != nil {
		return m.ranking.size()
	}
	return m.total.size()
}

func (s *Settings) summary() string {
	var parts, keys []string
	if len(s.Aggregates) > 0 {
		parts = append(parts, english.Plural(len(s.Aggregates), "aggregate", ""))
	}
	for _, k := range s.GroupBy {
		keys = append(keys, string(k.Input))
	}
	if keys != nil {
		parts = append(parts, "by "+strings.Join(keys, ", "))
	}
	return strings.Join(parts, " ")
}
