package expr

import (
	"strings"

	"sluice/engine/column"
)

// conversion is a use of the engine's own conversions.
type conversion struct {
	to     column.Type
	format column.Format
	round  bool
	// advice follows the reason why a value does not fit.
	advice string
}

// convert returns a node that converts another as the conversion says.
func (c *checker) convert(at span, n *node, how conversion) *node {
	if n.typ == how.to {
		return n
	}
	how.format = c.formatOf(n)
	return routineNode(at, how.to, func(s *step) *column.Vector { return how.apply(s, s.parts[0].evaluate(s.selection)) }, n)
}

// try converts values to a type, and reports whether they all fit. The evaluator's counts have the faults.
func (how conversion) try(s *step, values *column.Vector, t column.Type) (*column.Vector, bool) {
	if s.converter == nil {
		s.converter = &column.Converter{Format: how.format, Round: how.round}
	}
	faults := &s.evaluator.counts
	s.converter.To.Type, faults.List = t, faults.List[:0]
	result := s.converter.Convert(values, faults)
	return result, len(faults.List) == 0
}

func (how conversion) apply(s *step, values *column.Vector) *column.Vector {
	result, _ := how.try(s, values, how.to)
	for _, fault := range s.evaluator.counts.List {
		s.report(fault.Row, Reword(fault.Message)+how.advice)
	}
	return result
}

// Reword points the message of a failed conversion at the component's settings, where it names a connection's.
func Reword(message string) string {
	const theirs = "; set the connection's "
	if at := strings.LastIndex(message, theirs); at > strings.LastIndexByte(message, '"') {
		return message[:at] + "; set this component's " + message[at+len(theirs):]
	}
	return message
}

// exactly returns a node as a type that must hold each value as it is.
func (c *checker) exactly(n *node, t column.Type) *node {
	if !column.Convertible(n.typ, t) {
		return c.failf(n.span, "%s, which cannot become %s", c.typeOf(n), t)
	}
	how := conversion{to: t}
	switch {
	case n.typ.Length > 0 && t == textType:
		return kernelNode(n.span, t, keep, n)
	case n.rounded && t.Kind.Exact() && t.Scale < n.typ.Scale:
		how.advice = "; to round it, use ROUND or a cast"
	case n.rounded && t.Kind == column.Float:
		return toFloat(n)
	}
	return c.convert(n.span, n, how)
}

// widened returns a node as the type that commonType found for it.
func (c *checker) widened(n *node, t column.Type) *node {
	switch {
	case t.Kind == column.Float:
		return toFloat(n)
	case t.Kind.Dated():
		return redate(n.span, n, t)
	}
	return c.exactly(n, t)
}

// keep is the kernel that changes no value.
func keep(s *step) {
	copy(s.out.Words, s.in[0].Words)
	copy(s.out.Highs, s.in[0].Highs)
	s.out.Borrow(s.in[0].Data)
}

// toFloat returns a number as the nearest float.
func toFloat(n *node) *node {
	if n.kind() == column.Float {
		return n
	}
	return kernelNode(n.span, floatType, func(s *step) {
		for i := range s.out.Words {
			s.out.Words[i] = floatWord(s.in[0].NearestFloat(i))
		}
	}, n)
}

const outsideCalendar = "the result is outside the years 1 to 9999"

// redate returns a dated node as another dated type, or as its time of day. An offset is lost by going to UTC.
func redate(at span, n *node, t column.Type) *node {
	if n.typ == t {
		return n
	}
	unit := ticksIn(n.kind())
	return kernelNode(at, t, func(s *step) {
		clear(s.out.Highs)
		for i, word := range s.in[0].Words {
			switch ticks := word * unit; {
			case uint64(ticks) > column.LastTick:
				s.fail(i, outsideCalendar)
			case t.Kind == column.Date:
				s.out.Words[i] = ticks / column.TicksPerDay
			case t.Kind == column.Time:
				s.out.Words[i] = ticks % column.TicksPerDay
			default:
				s.out.Words[i] = ticks
			}
		}
	}, n)
}

// ticksIn returns the ticks that one unit of a kind's word stands for.
func ticksIn(kind column.Kind) int64 {
	if kind == column.Date {
		return column.TicksPerDay
	}
	return 1
}
