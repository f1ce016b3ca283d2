package control

import (
	"context"
	"fmt"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/spec"
)

// ExpressionSettings configures an Expression task.
type ExpressionSettings struct {
	Assignments []Assignment `json:"assignments,omitempty" label:"Set" help:"Each expression sees the values that those above it have set."`
}

// Assignment gives a variable the value of an expression.
type Assignment struct {
	Variable   spec.VariableName `json:"variable" label:"Variable" missing:"an assignment names no variable"`
	Expression spec.Expression   `json:"expression" label:"Expression" missing:"an assignment has no expression"`
}

// Expression is the task that sets variables.
var Expression = define(spec.Kind{
	Name: "expression", Title: "Expression", Icon: "expression",
	Help:    "Sets variables to the values of expressions.",
	Aliases: []string{"assign", "set variable"},
}, planExpression)

func planExpression(p *planner, s *ExpressionSettings) {
	if len(s.Assignments) == 0 && !p.faulty("") {
		p.errorf("assignments", "add a variable to set")
	}
	var lines []string
	variables := make(column.Schema, len(s.Assignments))
	for i, a := range s.Assignments {
		if a.Variable == "" {
			continue
		}
		lines = append(lines, fmt.Sprintf("%s = %s", a.Variable, strings.Join(strings.Fields(string(a.Expression)), " ")))
		var ok bool
		if variables[i], ok = p.assign("assignments", string(a.Variable)); ok && a.Expression != "" {
			if _, err := (expr.Scope{Values: p.Values}).CompileAs(string(a.Expression), variables[i].Type); err != nil {
				p.errorf("assignments", "the expression for %s: %v", a.Variable, err)
			}
		}
	}
	p.Summary = strings.Join(lines, "; ")
	p.run = func(_ context.Context, w *work) error {
		// The variables that have an expression must follow each assignment, though none counts until all have succeeded.
		v := p.scratchVariables()
		for i, a := range s.Assignments {
			values, err := v.view(nil, expr.Variables(string(a.Expression)))
			if err == nil {
				w.assigned[variables[i].Name], err = derived{Column: variables[i], expression: string(a.Expression)}.evaluate(values)
			}
			if err != nil {
				return fmt.Errorf("cannot set the variable %s: %w", a.Variable, err)
			}
			v.set(w.assigned)
		}
		return nil
	}
}
