package transform

import (
	"errors"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// DerivedColumnSettings configures a Derived Column.
type DerivedColumnSettings struct {
	Columns []Derivation `json:"columns,omitempty" label:"Columns"`
	Spelling
	flow.ErrorHandling
}

// Derivation is one column that an expression fills.
type Derivation struct {
	Name       string          `json:"name" label:"Name" missing:"a derived column has no name" help:"The name of an input column replaces that column."`
	Expression spec.Expression `json:"expression" label:"Expression"`
	Type       spec.TypeName   `json:"type,omitempty" label:"Type" help:"Left empty, it is the expression's. A value that does not fit is a row error."`
}

// DerivedColumn adds and replaces columns with the results of expressions.
var DerivedColumn = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "derived-column", Title: "Derived Column", Icon: "derived-column",
		Help:    "Adds or replaces columns with the results of expressions.",
		Aliases: []string{"expression", "formula", "calculate", "compute", "add column"},
	},
	Role:    flow.Transforms,
	Outputs: flow.Ports{flow.OutputPort, flow.ErrorPort},
}, planDerivedColumn)

// Compile returns the program that fills the column.
func (d Derivation) Compile(scope expr.Scope) (*expr.Program, error) {
	if d.Type == "" {
		return scope.Compile(string(d.Expression))
	}
	return scope.CompileAs(string(d.Expression), d.Type.Type())
}

func planDerivedColumn(p *flow.Planner, s *DerivedColumnSettings) flow.Plan {
	if len(s.Columns) == 0 {
		p.Warnf("columns", "nothing is derived yet; add a column")
	}
	var names, clocked []string
	for _, d := range s.Columns {
		if names = append(names, d.Name); expr.ReadsClock(string(d.Expression)) {
			clocked = append(clocked, d.Name)
		}
	}
	scope, r := s.scope(p), newRewrite(p)
	for _, d := range s.Columns {
		if d.Expression == "" {
			p.Errorf("columns", "the column %q has no expression", d.Name)
			continue
		}
		// A type that cannot be read has been reported.
		if _, err := column.ParseType(string(d.Type)); err != nil {
			d.Type = ""
		}
		program, err := d.Compile(scope)
		if p.Input == nil {
			program, err = nil, expr.CheckSyntax(string(d.Expression))
		}
		if err != nil {
			p.Errorf("columns", "the column %q: %v%s", d.Name, err, siblingHint(err, d, names, p.Input))
		} else if program != nil {
			r.set(column.Column{Name: d.Name, Type: program.Type(), Guess: program.Guess(), Spelling: program.Spelling()}, func(*flow.Env) vectorMaker {
				evaluator := program.NewEvaluator()
				return func(in *column.Batch, faults *column.Faults) *column.Vector {
					return evaluator.Evaluate(in, d.Name, faults)
				}
			})
		}
	}
	plan := r.plan(strings.Join(names, ", "))
	plan.Clocked = clocked
	return plan
}

// siblingHint explains an error that is about a column which the same component adds.
func siblingHint(err error, d Derivation, names []string, input column.Schema) string {
	if e, ok := errors.AsType[*expr.Error](err); ok {
		name := strings.Trim(string(d.Expression[e.Start:e.End]), "[]()")
		if name != d.Name && slices.Contains(names, name) && input.Find(name) < 0 {
			return "; expressions see only the input, so use it in a second Derived Column"
		}
	}
	return ""
}
