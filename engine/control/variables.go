package control

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// variables has the values that the tasks of one run of a package see. Its methods may be called from any goroutine.
type variables struct {
	// derived are the variables that have an expression, each after those that it reads.
	derived []derived
	// settable names the others.
	settable []string
	// origin, if set, is what this was forked from.
	origin *variables

	mu     sync.Mutex
	values spec.Values
}

// derived is a variable that has an expression.
type derived struct {
	column.Column
	expression string
	reads      []string
}

// newVariables adds a package's variables, at their first values, to the parameters and System variables of a run.
func newVariables(pkg *project.Package, given spec.Values) (*variables, []spec.Problem) {
	v := &variables{values: maps.Clone(given)}
	maps.Copy(v.values, packageValues(pkg))
	var problems []spec.Problem
	fail := func(name string, err error) {
		if err != nil {
			problems = append(problems, spec.Problem{Severity: spec.Error, Package: pkg.Name, Message: variableError(name, err).Error()})
		}
	}
	for _, variable := range pkg.Variables {
		t, err := column.ParseType(variable.Type)
		if v.values[variable.Name] = null(t); err == nil && variable.Default != nil {
			v.values[variable.Name], err = column.ParseValue(variable.Default.Text, t)
		}
		if fail(variable.Name, err); variable.Expression == "" {
			v.settable = append(v.settable, variable.Name)
		}
	}
	seen := map[string]bool{}
	var derive func(name string, through []string)
	derive = func(name string, through []string) {
		variable := pkg.Variable(name)
		if at := slices.Index(through, name); at >= 0 {
			fail(name, fmt.Errorf("its expression needs its own value: %s → %s", strings.Join(through[at:], " → "), name))
		}
		if variable == nil || variable.Expression == "" || seen[name] {
			return
		}
		seen[name] = true
		reads := expr.Variables(variable.Expression)
		for _, read := range reads {
			derive(read, append(through, name))
		}
		t, err := derivedType(variable, v.values)
		if fail(name, err); err == nil {
			v.values[name], v.derived = null(t), append(v.derived, derived{column.Column{Name: name, Type: t}, variable.Expression, reads})
		}
	}
	for _, variable := range pkg.Variables {
		derive(variable.Name, nil)
	}
	return v, problems
}

func variableError(name string, cause error) error {
	return fmt.Errorf("the variable %s: %w", name, cause)
}

// derivedType is the variable's declared type, or else its expression's.
func derivedType(variable *project.Parameter, values spec.Values) (column.Type, error) {
	program, err := expr.Compile(variable.Expression, nil, values)
	if err == nil && variable.Type != "" {
		declared, _ := column.ParseType(variable.Type)
		program, err = expr.Scope{Values: values}.CompileAs(variable.Expression, declared)
	}
	if err != nil {
		return column.Type{}, err
	}
	return program.Type(), nil
}

// mostDerivedBytes keeps a few variables that each double the one before from taking all memory.
const mostDerivedBytes = 128 << 20

func (d derived) evaluate(values spec.Values) (*column.Vector, error) {
	program, err := expr.Scope{Values: values}.CompileAs(d.expression, d.Type)
	if err != nil {
		return nil, err
	}
	return program.Value()
}

func null(t column.Type) *column.Vector {
	value := &column.Vector{Type: t}
	value.AppendNull()
	return value
}

// view returns all the values as they now are, with a task's own System variables. A variable
// whose expression fails is NULL, and that is an error only if it is among those needed.
func (v *variables) view(own spec.Values, needed []string) (values spec.Values, failure error) {
	v.mu.Lock()
	values = v.values.Frozen()
	v.mu.Unlock()
	maps.Copy(values, own)
	needed = v.sources(needed)
	room := mostDerivedBytes
	for _, d := range v.derived {
		value, err := d.evaluate(values)
		if err == nil && len(value.Data) > room {
			err = fmt.Errorf("the variables that have expressions would hold more than %d MiB in all", mostDerivedBytes>>20)
		}
		if err == nil {
			values[d.Name], room = value, room-len(value.Data)
		} else if failure == nil && slices.Contains(needed, d.Name) {
			failure = variableError(d.Name, err)
		}
	}
	return values, failure
}

// sources returns the names, and those of all that their expressions read.
func (v *variables) sources(names []string) []string {
	for _, d := range slices.Backward(v.derived) {
		if slices.Contains(names, d.Name) {
			names = slices.Concat(names, d.reads)
		}
	}
	return names
}

func (v *variables) set(values spec.Values) {
	for ; v != nil; v = v.origin {
		v.mu.Lock()
		maps.Copy(v.values, values)
		v.mu.Unlock()
	}
}

// detach returns a copy that goes its own way.
func (v *variables) detach() *variables {
	v.mu.Lock()
	defer v.mu.Unlock()
	return &variables{derived: v.derived, settable: v.settable, values: maps.Clone(v.values)}
}

// fork returns a copy with some values of its own. It misses later changes to v, but passes on those made to it.
func (v *variables) fork(own spec.Values) *variables {
	forked := v.detach()
	forked.set(own)
	forked.origin = v
	return forked
}

// WithVariables returns a context that also has a package's variables at their first values, and the problems with those.
func WithVariables(context flow.Context, pkg *project.Package) (flow.Context, []spec.Problem) {
	v, problems := newVariables(pkg, withSystem(context.Values, designSystem()))
	context.Values, _ = v.view(nil, nil)
	context.Variables = v.settable
	return context, problems
}
