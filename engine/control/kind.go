package control

import (
	"context"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Kind is a kind of task.
type Kind struct {
	spec.Kind
	// Container is set if its tasks hold tasks, and can have a transaction and an on-error flow.
	Container bool

	plan func(p *planner)
}

// define returns a kind of task. plan gets resolved settings, whose faults are already
// among the problems. It does no I/O, and is called again just before each run of the task.
func define[S any](kind spec.Kind, plan func(p *planner, settings *S)) *Kind {
	kind.NewSettings = func() any { return new(S) }
	return &Kind{Kind: kind, plan: func(p *planner) { plan(p, p.Settings.(*S)) }}
}

// defineContainer is define for a kind whose tasks hold tasks.
func defineContainer[S any](kind spec.Kind, plan func(p *planner, settings *S)) *Kind {
	defined := define(kind, plan)
	defined.Container = true
	return defined
}

// Kinds lists every kind of task, in the order the designer offers them.
var Kinds = []*Kind{
	DataFlow,
	ExecuteSQL,
	Expression,
	FileSystem,
	ExecuteProcess,
	SendMail,
	WriteLog,
	Sequence,
	ForLoop,
	ForeachLoop,
	ExecutePackage,
	Placeholder,
}

// KindNamed returns the kind of task with that name.
func KindNamed(name string) (*Kind, error) { return spec.FindKind("task", Kinds, name) }

// TaskPlan is a planned task.
type TaskPlan struct {
	Name string
	// Kind is nil if it is unknown.
	Kind *Kind
	// Settings are resolved.
	Settings any
	// Values are what it sees. Ahead of a run, a loop's variables are as in its first pass, where that can be told.
	Values spec.Values
	// Summary is the line under the task's name on the canvas.
	Summary string
	// Graph is set for a data flow.
	Graph    *flow.Graph
	Problems []spec.Problem
	// Irreversible, if set, says why no rollback undoes the task, as in "it sends mail".
	// A dry run skips such a task, and a transaction around it is warned of.
	Irreversible string

	footprint
	// makes has the shape of each place that it fills for later tasks.
	makes map[string]spec.Shape
	// empties lists the tables that it leaves without rows.
	empties []table
	// doomed, if set, is why it would fail with the variables as they are. Ahead of a run that is no problem.
	doomed error
	// repeats is set for a loop.
	repeats bool
	// run does the work. It is called only if there are no errors.
	run func(ctx context.Context, w *work) error

	// lead, if set, runs the tasks that it holds or the package that it names, once its own work has committed.
	lead func(ctx context.Context, l *leader) error
	// foresee, if set, is called ahead of a run for what those tasks will see. It may add problems.
	foresee func() firstPass
	// review, if set, is called after foresee with what those tasks touch. It may add problems.
	review func(inside footprint)
	// callee is the package that it runs.
	callee *project.Package

	// The rest is filled in by a survey.
	position
	// child is the plan of callee, which may be another package in the run if calleeVaries is set.
	child        *Plan
	calleeVaries bool
}
