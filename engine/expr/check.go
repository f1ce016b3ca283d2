package expr

import (
	"maps"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/project"
)

// checker turns syntax into nodes. It keeps its first error, after which its nodes are never run.
type checker struct {
	Scope
	text source
	err  *Error
	read []int
}

func (c *checker) failf(at span, format string, args ...any) *node {
	if c.err == nil {
		c.err = c.text.errorf(at, format, args...)
	}
	return nullConstant(at, intType)
}

func (c *checker) check(s *syntax) *node {
	args := make([]*node, len(s.args))
	for i, arg := range s.args {
		if args[i] = c.check(arg); c.err != nil {
			return args[i]
		}
	}
	// The last two arguments of these are to have one type.
	pair := s.form == binaryForm || s.form == choiceForm || s.form == callForm && strings.EqualFold(s.head.text, "REPLACENULL")
	if last := len(args) - 1; pair && last > 0 {
		args[last-1], args[last] = c.unblank(args[last-1], args[last].typ), c.unblank(args[last], args[last-1].typ)
	}
	var n *node
	switch s.form {
	case leafForm:
		n = c.leaf(s)
	case unaryForm:
		n = c.unary(s, args[0])
	case binaryForm:
		n = c.binary(s, args[0], args[1])
	case choiceForm:
		n = c.choice(s, args[0], args[1], args[2])
	case callForm:
		n = c.call(s, args)
	case castForm:
		n = c.cast(s.span, args[0], s.target)
	case nullForm:
		n = nullConstant(s.span, s.target.typ)
	}
	if n.span = s.span; s.form != leafForm && s.form != castForm && !s.head.is("%") {
		n.guess = guessOf(n.typ, args, pair)
	}
	if s.form != leafForm && n.kind() == column.Text {
		n.spelling = spellingOf(s, args)
	}
	return n
}

func (c *checker) leaf(s *syntax) *node {
	switch t := s.head; {
	case t.kind == numberToken:
		return c.number(t)
	case t.kind == textToken:
		value := new(column.Vector)
		value.AppendString(t.text)
		return constant(t.span, value)
	case t.kind == variableToken:
		return c.variable(t)
	case t.kind == wordToken && (strings.EqualFold(t.text, "TRUE") || strings.EqualFold(t.text, "FALSE")):
		return wordConstant(t.span, boolType, wordOf(strings.EqualFold(t.text, "TRUE")))
	}
	return c.column(s)
}

func (c *checker) column(s *syntax) *node {
	name := s.head.text
	position := c.Columns.Find(name)
	if s.qualifier != "" {
		if whole := c.Columns.Find(s.qualifier + "." + name); whole >= 0 {
			position = whole
		}
	}
	if position >= 0 {
		n := routineNode(s.span, c.Columns[position].Type, readColumn(position))
		n.guess, n.spelling = c.Columns[position].Guess, c.Columns[position].Spelling
		n.needs, c.read = needsRow, append(c.read, position)
		return n
	}
	_, isVariable := c.Values[c.keyOf(name)]
	switch {
	case strings.EqualFold(name, "NULL"):
		return c.failf(s.span, "NULL needs a type, as in NULL(DT_I4); to test for it, write ISNULL(x)")
	case isVariable:
		return c.failf(s.span, "there is no column %q; for the parameter or variable, write %s", name, VariableName(name))
	case c.Columns == nil:
		return c.failf(s.span, `%q would be a column, and there are none here; write a variable as @name, and text in "quotes"`, name)
	}
	return c.failf(s.span, "the input has no column %q%s", name, project.Suggest(name, c.Columns.Names()))
}

// keyOf returns the key that a variable's name stands for. A System variable needs no namespace unless another hides it.
func (s Scope) keyOf(name string) string {
	if _, declared := s.Values[name]; !declared && s.Values["System::"+name] != nil {
		return "System::" + name
	}
	return name
}

// Keys lists the parameters and variables among some values, in order.
func Keys(values map[string]*column.Vector) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(key string) bool { return key == clockKey })
}

func (c *checker) variable(t token) *node {
	value, declared := c.Values[c.keyOf(t.text)]
	switch {
	case !declared:
		return c.failf(t.span, "there is no parameter or variable %q%s", t.text, project.Suggest(t.text, Keys(c.Values)))
	case value == nil:
		return c.failf(t.span, "%s", Unset(t.text))
	}
	n := constant(t.span, value)
	n.needs = needsValues
	return n
}

// Unset is the message for a parameter that has no value.
func Unset(name string) string {
	return "the parameter " + column.Quote([]byte(name)) + " has no value; give it a default, or pass --param " + name + "=VALUE"
}

// sort is a family of types that an operator or function takes.
type sort struct {
	name string
	has  func(column.Type) bool
	// cast is what makes one of a value of another type.
	cast string
	// plain is the type that a column with no values takes.
	plain column.Type
}

var (
	anything = sort{has: func(column.Type) bool { return true }}
	truth    = sort{"true or false", func(t column.Type) bool { return t.Kind == column.Bool }, "", boolType}
	texts    = sort{"text", func(t column.Type) bool { return t.Kind == column.Text }, "(DT_WSTR, 50)", textType}
	sized    = sort{"text", column.Type.Variable, texts.cast, textType}
	numbers  = sort{"a number", func(t column.Type) bool { return t.Kind.Numeric() }, "(DT_NUMERIC, 18, 2)", intType}
	integers = sort{"a whole number", func(t column.Type) bool { return t.Kind.Exact() && t.Scale == 0 }, "(DT_I8)", intType}
	dates    = sort{"a date", func(t column.Type) bool { return t.Kind.Dated() }, "(DT_DBTIMESTAMP)", stampType}
	moments  = sort{"a date or time", func(t column.Type) bool { return t.Kind.Dated() || t.Kind == column.Time }, dates.cast, stampType}
)

// need checks that a node is of a sort, for the operator or function that user names. A whole number becomes an int.
func (c *checker) need(n *node, wanted sort, user string) *node {
	switch n = c.unblank(n, wanted.plain); {
	case wanted.name == integers.name && wanted.has(n.typ):
		return c.exactly(n, intType)
	case wanted.has(n.typ):
		return n
	case wanted.cast == "":
		return c.failf(n.span, "%s must be %s, but %s; compare it with something, as in x != 0", user, wanted.name, c.typeOf(n))
	}
	return c.failf(n.span, "%s needs %s, but %s; cast it, as in %s", user, wanted.name, c.typeOf(n), c.castOf(n, wanted.cast))
}

func (c *checker) typeOf(n *node) string { return c.text.excerpt(n.span) + " is " + n.typ.String() }

// castOf spells a cast of a node, for a message.
func (c *checker) castOf(n *node, cast string) string {
	written := c.text.excerpt(n.span)
	if tree, err := parse(written, 0); err != nil || (tree.form == binaryForm || tree.form == choiceForm) && written[0] != '(' {
		return cast + "(" + written + ")"
	}
	return cast + written
}

// mismatch reports two operands that do not go together, with the cast that most likely mends it.
func (c *checker) mismatch(at span, verb string, a, b *node) *node {
	odd, other := a, b
	if a.kind() != column.Text {
		odd, other = b, a
	}
	return c.failf(at, "cannot %s these: %s and %s; cast one, as in %s", verb, c.typeOf(a), c.typeOf(b), c.castOf(odd, castTo(other.typ)))
}
