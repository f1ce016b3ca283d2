package control

import (
	"context"
	"errors"
	"slices"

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
