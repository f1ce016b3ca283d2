package control

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// planner is what a kind's plan function works with: the plan to fill in, and what the task is planned in.
type planner struct {
	*TaskPlan
	*flow.Context
	// Values are the same in both.
	Values  spec.Values
	project *project.Project
	pkg     *project.Package
	task    *project.Task
}

// errorf reports a problem that stops the run. field is the key of the setting to change.
func (p *TaskPlan) errorf(field, format string, args ...any) {
	p.Problems = append(p.Problems, spec.Problem{Severity: spec.Error, Field: field, Message: fmt.Sprintf(format, args...)})
}

// warnf reports a doubt.
func (p *TaskPlan) warnf(field, format string, args ...any) {
	p.Problems = append(p.Problems, spec.Problem{Severity: spec.Warning, Field: field, Message: fmt.Sprintf(format, args...)})
}

// faulty reports whether a setting has an error, or the settings could not be read at all.
func (p *TaskPlan) faulty(field string) bool {
	return slices.ContainsFunc(p.Problems, func(problem spec.Problem) bool {
		return problem.Severity == spec.Error && (problem.Field == field || problem.Field == "")
	})
}

// read notes that the task reads a file, folder or database.
func (p *planner) read(place string) { p.reads = append(p.reads, spec.PlaceIn(p.Catalog, place)) }

// change notes that the task may create, change or remove a file, folder or database.
func (p *planner) change(place string) { p.changes = append(p.changes, spec.PlaceIn(p.Catalog, place)) }

// mismatch reports an error, if any, in what the catalog says of a place. That is only a warning while an earlier task may still change it.
func (p *planner) mismatch(field, place string, err error) {
	place = spec.PlaceIn(p.Catalog, place)
	switch {
	case err == nil || errors.Is(err, spec.ErrUnknown):
	case touches(p.Unsettled, place):
		p.warnf(field, "%v (an earlier task may see to that)", err)
	default:
		p.errorf(field, "%v", err)
	}
}

// assign notes that the task sets a variable, and returns its name and type. It reports why if it cannot.
func (p *planner) assign(field, name string) (variable column.Column, ok bool) {
	variable, err := settable(p.pkg, "the package", name)
	if err != nil {
		p.errorf(field, "%v", err)
		return variable, false
	}
	p.assigns = append(p.assigns, name)
	return variable, true
}

// settable returns the name and type of a variable that may be set. owner names its package in messages.
func settable(pkg *project.Package, owner, name string) (column.Column, error) {
	declared := pkg.Variable(name)
	if declared == nil {
		return column.Column{}, fmt.Errorf("%s has no variable %q to set%s", owner, name, project.Suggest(name, project.Names(pkg.Variables)))
	}
	if declared.Expression != "" {
		return column.Column{}, fmt.Errorf("the variable %s takes its value from its expression, so it cannot be set", name)
	}
	// A type that cannot be read is the package's problem.
	t, _ := column.ParseType(declared.Type)
	return column.Column{Name: name, Type: t}, nil
}

// scratchVariables returns the variables as the task sees them, to change without effect on the run.
func (p *planner) scratchVariables() *variables {
	v, _ := newVariables(p.pkg, p.Values)
	v.values = maps.Clone(p.Values)
	return v
}
