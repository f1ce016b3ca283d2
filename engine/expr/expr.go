// Package expr is the expression language of SSIS. An expression is checked and compiled once,
// and then evaluated a vector at a time.
package expr

import (
	"sluice/engine/column"
)

// Scope is what an expression may refer to.
type Scope struct {
	// Columns is nil outside a data flow.
	Columns column.Schema
	// Values has the parameters and variables by key, each a vector of one row, or nil if it has no value.
	Values map[string]*column.Vector
	// Format is how numbers and dates are spelt in the columns' text.
	Format column.Format
}

// Program is a checked expression, with the values that its variables had then. Goroutines may share it.
type Program struct {
	text source
	root *node
	// columns has the positions of those that it reads.
	columns []int
}

// Compile is Scope.Compile.
func Compile(text string, columns column.Schema, values map[string]*column.Vector) (*Program, error) {
	return Scope{Columns: columns, Values: values}.Compile(text)
}

// CheckSyntax finds the errors that do not depend on a scope.
func CheckSyntax(text string) error {
	if _, err := parse(text, 0); err != nil {
		return err
	}
	return nil
}

// Compile checks an expression. Its error is an *Error, and depends on the types of variables but not on their values.
func (s Scope) Compile(text string) (*Program, error) {
	return s.compile(text, 0, func(_ *checker, root *node) *node { return root })
}

// Condition is Compile for an expression that must be true or false.
func (s Scope) Condition(text string) (*Program, error) {
	return s.compile(text, 0, func(c *checker, root *node) *node { return c.need(root, truth, "a condition") })
}

// CompileAs is Compile for an expression whose result is converted to a type. Unlike a cast, that never rounds.
func (s Scope) CompileAs(text string, t column.Type) (*Program, error) {
	return s.compile(text, 0, func(c *checker, root *node) *node {
		typed := c.exactly(root, t)
		if typed.guess = ""; t.Kind == column.Text {
			typed.spelling = root.spelling
		}
		return typed
	})
}

// Assignment is an expression whose result a variable is to take. The result has the variable's type.
type Assignment struct {
	// Variable is the variable's key.
	Variable string
	*Program
}

// Assignment compiles a text such as "@n = @n + 1".
func (s Scope) Assignment(text string) (*Assignment, error) {
	l := lexer{text: text}
	variable := l.next()
	if Assigned(text) == "" {
		return nil, source(text).errorf(variable.span, "write the variable to set, = and its new value, as in @n = @n + 1")
	}
	program, err := s.compile(text, l.next().end, func(c *checker, root *node) *node {
		return c.exactly(root, c.variable(variable).typ)
	})
	if err != nil {
		return nil, err
	}
	return &Assignment{s.keyOf(variable.text), program}, nil
}

func (s Scope) compile(text string, from int, finish func(*checker, *node) *node) (*Program, error) {
	tree, err := parse(text, from)
	if err != nil {
		return nil, err
	}
	c := &checker{Scope: s, text: source(text)}
	root := finish(c, c.check(tree))
	if c.err == nil {
		root = c.fold(root)
	}
	if c.err != nil {
		return nil, c.err
	}
	return &Program{c.text, root, c.read}, nil
}

// Type is the type of the result.
func (p *Program) Type() column.Type { return p.root.typ }

// Guess says whether that type rests on the values that some column happened to have.
func (p *Program) Guess() column.Guess { return p.root.guess }

// Spelling is how the result spells numbers and dates, if it is text that was passed on from a file's column.
func (p *Program) Spelling() column.Format { return p.root.spelling }

// Columns has the position of each column that the expression reads, in the order of their mention.
func (p *Program) Columns() []int { return p.columns }

// Value returns the result of a program that uses no column, as a vector of one row. Its error is an *Error.
func (p *Program) Value() (*column.Vector, error) {
	if p.root.needs >= needsRow {
		return nil, p.text.errorf(p.root.span, "the expression uses a column, so it needs a row")
	}
	value, err := evaluateOnce(p.text, p.root)
	if err != nil {
		return nil, err
	}
	return value, nil
}

// Holds returns the result of a condition that uses no column. NULL is an error.
func (p *Program) Holds() (bool, error) {
	value, err := p.Value()
	if err != nil {
		return false, err
	}
	if value.IsNull(0) {
		return false, p.text.errorf(p.root.span, "%s", p.NullCondition())
	}
	return value.Words[0] != 0, nil
}

// NullCondition is the message for a condition that turns out NULL.
func (p *Program) NullCondition() string {
	return "the condition " + p.text.excerpt(p.root.span) + " is NULL, neither true nor false; " +
		"test for NULL with ISNULL(…), or write REPLACENULL(condition, FALSE)"
}
