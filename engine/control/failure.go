package control

import (
	"cmp"
	"context"
	"errors"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// failure is an error that is already in the log.
type failure struct {
	task, message string
	// looped has the values that loops had given when it happened.
	looped spec.Values
	// handledBy is the last container whose on-error flow was told.
	handledBy *project.Container
}

func (f *failure) Error() string { return f.message }

func stateOf(concluded error) flow.State {
	if _, failed := errors.AsType[*failure](concluded); failed {
		return flow.Failed
	} else if concluded != nil {
		return flow.Stopped
	}
	return flow.Done
}

// conclude logs the error that ended a task or the run. It returns nil, a *failure, or the context's error for a stop.
func (f frame) conclude(ctx context.Context, err error) error {
	_, logged := errors.AsType[*failure](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil && (logged || errors.Is(err, ctx.Err())):
		return ctx.Err()
	case logged:
		return err
	}
	problem := spec.Problem{Severity: spec.Error, Task: f.record.name(), Message: err.Error()}
	if blamed, ok := errors.AsType[*flow.ComponentError](err); ok {
		problem.Component, problem.Message = blamed.Component, blamed.Err.Error()
	}
	flow.AddEvidence(&problem, err)
	return f.refuse([]spec.Problem{problem})
}

// refuse logs problems, and returns the failure that the first error among them makes, or nil.
func (f frame) refuse(problems []spec.Problem) error {
	for _, problem := range problems {
		f.note(problem, problem.Severity == spec.Warning)
	}
	first := spec.FirstError(problems)
	if first == nil {
		return nil
	}
	message := spec.Problem{Component: first.Component, Message: first.Message}.String()
	return &failure{task: cmp.Or(first.Task, f.pkg.Name), message: message, looped: f.looped}
}
