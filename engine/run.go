package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spill"
	"sluice/project"
)

// Options chooses what to run, and how. The zero value is the default.
type Options struct {
	Package string
	// Task, if set, is run alone: inside the containers that hold it, for the first pass of their loops.
	Task string
	// From, if set, is where the run starts; see control.StartFrom.
	From string
	// Breakpoints halt the run until it is told to continue.
	Breakpoints []control.Breakpoint
	// Journal, if set, is where the run notes its steps, and what it resumes.
	Journal *control.Journal
	// Cleanse, if set, takes the secrets out of a report, for a task that writes the log somewhere.
	Cleanse func(*control.Report)
	// Pauses, if set, lets data viewers hold up their paths.
	Pauses *flow.Pauses
	// DryRun does the work in one scope that never commits, and skips what that could not undo.
	DryRun bool
	// AllowOverlap lets the run start beside another of the same package and environment.
	AllowOverlap bool
	// Memory is the budget in bytes for rows that must wait.
	Memory int64
	flow.Tuning
}

// Start runs a package in the background, on a copy of the project. An error
// means that the package or the parameters were wrongly given.
func (d Document) Start(ctx context.Context, options Options) (*control.Run, error) {
	d.Project = d.Project.Clone()
	pkg, err := d.Package(options.Package)
	if err != nil {
		return nil, err
	}
	settings := control.Options{Tuning: options.Tuning, Memory: cmp.Or(options.Memory, spill.DefaultBudget), DryRun: options.DryRun}
	settings.Breakpoints, settings.Journal = options.Breakpoints, options.Journal
	settings.Pauses, settings.Cleanse = options.Pauses, options.Cleanse
	if options.From != "" {
		if err := control.StartFrom(pkg, options.From); err != nil {
			return nil, err
		}
	}
	if options.Task != "" {
		if pkg.Task(options.Task) == nil {
			return nil, fmt.Errorf("the package has no task %q%s", options.Task, project.Suggest(options.Task, pkg.TaskNames()))
		}
		isolate(&pkg.Container, options.Task)
		settings.OnePass = pkg.Around(options.Task)
	}
	context, problems := d.Context(nil)
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}
	if !options.DryRun && !options.AllowOverlap && d.Path != "" {
		settings.Guard = func() (func(), error) { return d.guard(pkg.Name) }
	}
	return control.Start(ctx, d.Project, pkg, context, settings), nil
}

// isolate leaves a container with just one task, and the containers on the way to it.
func isolate(c *project.Container, name string) {
	tasks := c.Tasks
	if !c.Holds(name) {
		tasks, c.Transaction = c.OnError.Tasks, false
	}
	kept := tasks[slices.IndexFunc(tasks, func(task project.Task) bool { return task.Name == name || task.Task(name) != nil })]
	if kept.Disabled = false; kept.Name != name {
		// Only a transaction can be retried.
		if isolate(&kept.Container, name); !kept.Transaction {
			kept.Retry = nil
		}
	}
	c.ControlFlow, c.OnError = project.ControlFlow{Tasks: []project.Task{kept}}, nil
}
