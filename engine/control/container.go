package control

import (
	"context"
	"errors"
	"maps"

	"sluice/engine/spec"
	"sluice/project"
)

// contain does the work of a container or package: in its transaction if it has one, and with its on-error flow after a failure.
func (f frame) contain(ctx context.Context, c *project.Container, retry *project.Retry, do func(inner frame) error) (err error) {
	if f.trusting = f.trusting || c.Parallel; c.Transaction {
		err = f.persist(ctx, retry, func(trial frame) error { return trial.transact(ctx, do) })
	} else {
		err = do(f)
	}
	return f.handle(ctx, c, f.conclude(ctx, err))
}

// handle runs a container's on-error flow if the concluded error is a failure that it has not had yet,
// and returns that error. Inside a transaction the flow waits for the end of the outermost one.
func (f frame) handle(ctx context.Context, c *project.Container, concluded error) error {
	failed, ok := errors.AsType[*failure](concluded)
	if !ok || c.OnError == nil || failed.handledBy == c {
		return concluded
	}
	failed.handledBy = c
	seen := errorValues(failed.task, failed.message)
	maps.Copy(seen, failed.looped)
	open := f.transaction
	f.variables, f.scope, f.transaction, f.forgiving = f.variables.fork(seen), f.run.dry, nil, false
	f.responding = true
	respond := func() {
		f.run.update(func() { f.record.expect(f.run.setting, f.pkg, c.OnError) })
		if f.runFlow(ctx, c.OnError) != nil {
			f.run.update(func() { f.run.mishandled = true })
		}
	}
	if open == nil {
		respond()
	} else {
		open.afterwards = append(open.afterwards, respond)
	}
	return concluded
}

// leader is the view that a container, or a task that runs a package, has of its run.
type leader struct {
	frame
	task *project.Task
	// own has the task's System variables.
	own spec.Values
}
