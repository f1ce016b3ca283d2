package control

import (
	"cmp"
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

// frame is where in a run some tasks are. Each container passes a changed copy to its own.
type frame struct {
	run *Run
	// record is that of the task under way, or the run's root.
	record *record
	pkg    *project.Package
	// callers names the packages that are under way, this one last.
	callers   []string
	variables *variables
	// scope is that of the transaction or dry run around the tasks, or nil.
	scope *scope.Scope
	// transaction is the innermost one, or nil.
	transaction *transaction
	// pass describes the passes that the loops around are in, and looped has what they gave the package's variables.
	pass   string
	looped spec.Values
	// trusting is set inside a container that says parallel, and forgiving inside a loop that ignores failed passes.
	trusting, forgiving bool
	// retriable is set for an attempt that another may follow.
	retriable bool
	// responding is set in an on-error flow.
	responding bool
	// step is the innermost one, and items has the items of the passes around it.
	step  *step
	items string
	// setAt has the position in the journal of each variable's value. The run's mutex guards it.
	setAt map[string]int
}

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
	i := slices.IndexFunc(problems, func(p spec.Problem) bool { return p.Severity == spec.Error })
	if i < 0 {
		return nil
	}
	first := problems[i]
	message := spec.Problem{Component: first.Component, Message: first.Message}.String()
	return &failure{task: cmp.Or(first.Task, f.pkg.Name), message: message, looped: f.looped}
}

// runPackage runs a package with variables of its own, some of which are passed values.
func (f frame) runPackage(ctx context.Context, pkg *project.Package, passed spec.Values) error {
	if at := slices.Index(f.callers, pkg.Name); at >= 0 {
		return circleError(slices.Concat(f.callers[at:], []string{pkg.Name}))
	}
	outer := f
	var problems []spec.Problem
	f.pkg, f.callers, f.looped = pkg, append(slices.Clip(f.callers), pkg.Name), nil
	f.variables, problems = newVariables(pkg, f.run.context.Values)
	f.setAt = map[string]int{}
	skipped, err := false, f.refuse(problems)
	if err == nil && f.step.outer == nil {
		skipped, err = f.skipIfDone()
	}
	if err == nil && !skipped {
		f.variables.set(passed)
		f.run.update(func() { f.record.expect(f.run.setting, pkg, &pkg.ControlFlow) })
		err = f.contain(ctx, &pkg.Container, nil, func(inner frame) error { return inner.runFlow(ctx, &pkg.ControlFlow) })
	}
	if failed, ok := errors.AsType[*failure](err); ok {
		return &failure{task: failed.task, message: failed.message, looped: outer.looped}
	}
	return err
}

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
