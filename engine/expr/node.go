package expr

import "sluice/engine/column"

// dependence is what must be known before a node has a value.
type dependence uint8

const (
	needsNothing dependence = iota
	needsValues
	needsRow
)

// node is a checked part of an expression. It has a value, a kernel or a routine.
type node struct {
	span
	typ   column.Type
	args  []*node
	needs dependence

	// value is the one row of a constant.
	value *column.Vector
	// kernel fills in the step's words from its arguments. Rows with a NULL argument are NULL already,
	// and whatever it writes for them is wiped.
	kernel func(*step)
	// routine is for nodes that evaluate their arguments themselves, or do not pass NULL on.
	routine func(*step) *column.Vector
	// rules must hold for each argument before the kernel sees it. They may be nil.
	rules []*rule

	// digits is how many an int has at most, if fewer than any int.
	digits uint8
	// mask has the bits of an int that was declared unsigned.
	mask int64
	// rounded marks a decimal that comes from a division, and so may be rounded again.
	rounded bool
	// fraction is how many digits of a second a time shows as text, if that is fixed.
	fraction int
	// guess is that of the columns whose type it has.
	guess column.Guess
	// spelling is that of the column whose text it has.
	spelling column.Format
	// joins marks the + of texts.
	joins bool
}

// rule is a demand on an argument's value. A literal that breaks it is an error at design time.
type rule struct {
	reason string
	broken func(v *column.Vector, row int) bool
}

func newNode(at span, t column.Type, args ...*node) *node {
	n := &node{span: at, typ: t, args: args}
	for _, arg := range args {
		n.needs, n.rounded = max(n.needs, arg.needs), n.rounded || arg.rounded && t.Kind == column.Decimal
	}
	return n
}

func kernelNode(at span, t column.Type, kernel func(*step), args ...*node) *node {
	n := newNode(at, t, args...)
	n.kernel = kernel
	return n
}

func routineNode(at span, t column.Type, routine func(*step) *column.Vector, args ...*node) *node {
	n := newNode(at, t, args...)
	n.routine = routine
	return n
}

func constant(at span, value *column.Vector) *node {
	return &node{span: at, typ: value.Type, value: value}
}

func wordConstant(at span, t column.Type, word int64) *node {
	value := &column.Vector{Type: t}
	value.AppendWords(word, 0)
	return constant(at, value)
}

func nullConstant(at span, t column.Type) *node {
	value := &column.Vector{Type: t}
	value.AppendNull()
	return constant(at, value)
}

func (n *node) kind() column.Kind { return n.typ.Kind }

// The types that have no size.
var (
	textType  = column.Of(column.Text)
	intType   = column.Of(column.Int)
	floatType = column.Of(column.Float)
	boolType  = column.Of(column.Bool)
	dateType  = column.Of(column.Date)
	timeType  = column.Of(column.Time)
	stampType = column.Of(column.DateTime)
	zonedType = column.Of(column.DateTimeTZ)
)

// fold replaces the largest parts that need no row by their values. A part that fails because
// of a variable stays, to fail on just the rows that reach it.
func (c *checker) fold(n *node) *node {
	if n.value != nil {
		return n
	}
	if n.needs < needsRow {
		value, err := evaluateOnce(c.text, n)
		if err == nil {
			return &node{span: n.span, typ: n.typ, needs: n.needs, value: value}
		}
		if n.needs == needsNothing && c.err == nil {
			c.err = err
		}
		return n
	}
	for i, arg := range n.args {
		arg = c.fold(arg)
		if n.args[i] = arg; arg.needs == needsNothing && arg.value != nil && n.breaks(i, arg.value, 0) {
			c.failf(arg.span, "%s", n.rules[i].reason)
		}
	}
	return n
}

func (n *node) breaks(arg int, v *column.Vector, row int) bool {
	return arg < len(n.rules) && n.rules[arg] != nil && n.rules[arg].broken(v, row) && !v.IsNull(row)
}
