package control

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/project"
)

// runTask runs a task and concludes it. The frame has the task's record.
func (f frame) runTask(ctx context.Context, task *project.Task, own spec.Values) error {
	f = f.enterTask(task.Name)
	// Each run has a log of its own to write.
	f.step.silent = f.step.silent || task.Kind == writeLog
	if skipped, err := f.skipIfDone(); skipped {
		return f.conclude(ctx, err)
	}
	kind, _ := f.run.kindOf(task)
	holds := kind != nil && kind.Container
	works := !holds && task.Kind != executePackage
	ended, err := f.await(ctx, task, own, works)
	defer ended()
	if err != nil {
		return err
	}
	if works {
		release, err := f.takeSlot(ctx)
		if err != nil {
			return err
		}
		defer release()
	}
	f.run.update(func() { f.record.begin(time.Now()) })
	writesBefore := f.transaction.writeCount()
	err = f.conclude(ctx, flow.Guard(func() error {
		perform := func(inner frame) error { return inner.perform(ctx, task, own) }
		if holds {
			return f.contain(ctx, &task.Container, task.Retry, perform)
		}
		return f.persist(ctx, task.Retry, perform)
	}))
	f.end(err)
	f.settleKeepsakes(ctx, err == nil)
	f.run.update(func() {
		if counted := f.record.end(stateOf(err)); err == nil && f.transaction.writeCount() > writesBefore {
			member := f.transaction.enlist(f.record)
			member.runs++
			member.counted.add(counted)
		}
	})
	return err
}

// takeSlot waits until few enough tasks are under way. Those of a transaction or dry run share its one slot.
func (f frame) takeSlot(ctx context.Context) (release func(), err error) {
	if f.scope != nil {
		return func() {}, nil
	}
	select {
	case f.run.slots <- struct{}{}:
		return func() { <-f.run.slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// perform plans a task with the variables as they now are, and does its own work and then that of the tasks it leads.
func (f frame) perform(ctx context.Context, task *project.Task, own spec.Values) error {
	values, err := f.variables.view(own, f.run.usageOf(task).mentioned)
	if err == nil {
		err = f.refillFor(ctx, task, values)
	}
	if err != nil {
		return err
	}
	plan, err := f.work(ctx, task, values)
	if skip, ok := errors.AsType[*scope.Skip](err); ok {
		if blamed, ok := errors.AsType[*flow.ComponentError](err); ok {
			skip = &scope.Skip{Component: blamed.Component, Reason: skip.Reason}
		}
		f.run.update(func() { f.record.withheld = true })
		f.noteSkip(*skip)
		return nil
	}
	if err != nil || plan.lead == nil {
		return err
	}
	return plan.lead(ctx, &leader{f, task, own})
}

// work does what a task does itself, in a scope of its own.
func (f frame) work(ctx context.Context, task *project.Task, values spec.Values) (*TaskPlan, error) {
	own := f.scope.Nest()
	defer func() { f.run.update(func() { f.noteTargets(own.Targets()) }) }()
	defer own.Close()
	ctx = own.Context(ctx)
	plan := f.run.planTask(f.pkg, task, f.run.contextFor(f.run.catalogFor(ctx), f.variables, values))
	if err := errors.Join(ctx.Err(), own.Declined()); err != nil {
		return nil, err
	}
	if plan.doomed != nil && !spec.HasErrors(plan.Problems) {
		plan.errorf("", "%v", plan.doomed)
		plan.placeProblems(f.pkg)
	}
	if reason := f.run.reasonToSkip(plan, own); reason != "" {
		f.run.forgone.add(footprint{changes: plan.changes, anywhere: plan.anywhere})
		return nil, &scope.Skip{Reason: reason}
	}
	if err := f.refuse(plan.Problems); err != nil || plan.run == nil {
		return plan, err
	}
	f.run.update(func() { f.record.irreversible = plan.Irreversible != "" })
	w := &work{frame: f, scope: own, assigned: spec.Values{}}
	if err := w.do(ctx, plan); err != nil {
		return nil, err
	}
	for _, skip := range own.Skipped() {
		f.noteSkip(skip)
	}
	f.assign(w.assigned, f.variables.sources(f.run.usageOf(task).mentioned))
	f.noteFills(f.step.entry.Fills)
	f.run.noteMade(plan.makes)
	for _, name := range slices.Sorted(maps.Keys(w.assigned)) {
		w.log("", "", fmt.Sprintf("set %s to %s", name, w.assigned[name].Describe(0)))
	}
	return plan, nil
}
