package control

import (
	"context"
	"fmt"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Kind is a kind of task.
type Kind struct {
	spec.Kind
	// plan fills in a plan that has its name and resolved settings.
	plan func(plan *TaskPlan, pkg *project.Package, task *project.Task, context *flow.Context)
}

// Kinds lists every kind of task, in the order the designer offers them.
var Kinds = []*Kind{DataFlow, ExecuteSQL}

// KindNamed returns the kind of task with that name.
func KindNamed(name string) (*Kind, error) { return spec.FindKind("task", Kinds, name) }

// TaskPlan is a planned task.
type TaskPlan struct {
	Name string
	// Kind is nil if it is unknown.
	Kind *Kind
	// Summary is the line under the task's name on the canvas.
	Summary string
	// Graph is set for a data flow.
	Graph    *flow.Graph
	Problems []spec.Problem

	settings any
	// changes lists the places whose tables or columns the task may change.
	changes []string
	// makes has the shape of each place that it fills for later tasks.
	makes map[string]spec.Shape
	// assigns lists the variables that it sets.
	assigns []string
	run     func(ctx context.Context, w *work) error
}

func (p *TaskPlan) errorf(field, format string, args ...any) {
	p.Problems = append(p.Problems, spec.Problem{Severity: spec.Error, Field: field, Message: fmt.Sprintf(format, args...)})
}
