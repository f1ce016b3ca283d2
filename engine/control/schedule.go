package control

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// schedule is one run of a control flow.
type schedule struct {
	frame
	arrows *precedence

	mu  sync.Mutex
	met map[project.Constraint]bool
	// troubled has the tasks that have failed, and those that ran after one by its arrows.
	troubled map[string]bool
}

// runFlow runs tasks as their arrows allow. It returns the failure of the one whose turn came first.
func (f frame) runFlow(ctx context.Context, tasks *project.ControlFlow) error {
	s := &schedule{frame: f, arrows: f.run.arrowsOf(f.pkg, tasks), met: map[project.Constraint]bool{}, troubled: map[string]bool{}}
	if err := f.refuse(s.arrows.problems); err != nil {
		return err
	}
	errs := make([]error, len(s.arrows.order))
	if f.scope != nil || s.arrows.isChain() {
		for i, task := range s.arrows.order {
			errs[i] = s.step(ctx, task)
		}
	} else {
		s.spread(ctx, errs)
	}
	if ctx.Err() != nil && slices.Contains(errs, ctx.Err()) {
		return ctx.Err()
	}
	return cmp.Or(errs...)
}

// spread starts each task once those that it has arrows from have ended, and the earlier ones that it clashes with.
func (s *schedule) spread(ctx context.Context, errs []error) {
	order, footprints := s.arrows.order, s.footprints()
	ended := make([]chan struct{}, len(order))
	var all sync.WaitGroup
	for i, task := range order {
		ended[i] = make(chan struct{})
		all.Go(func() {
			defer close(ended[i])
			for j, earlier := range order[:i] {
				linked := slices.ContainsFunc(s.arrows.into[task.Name], func(c project.Constraint) bool { return c.From == earlier.Name })
				if linked || footprints[i].clashes(footprints[j], s.trusting) {
					<-ended[j]
				}
			}
			if fault := flow.Guard(func() error { errs[i] = s.step(ctx, task); return nil }); fault != nil {
				errs[i] = s.conclude(ctx, fault)
			}
		})
	}
	all.Wait()
}

// footprints returns what each task will touch, as far as the variables now tell.
func (s *schedule) footprints() (footprints []footprint) {
	ahead := &survey{setting: s.run.setting}
	ahead.context = s.run.contextFor(blind, s.variables, s.run.context.Values)
	ahead.context.Made = maps.Clone(ahead.context.Made)
	at := site{plan: &Plan{Name: s.pkg.Name, pkg: s.pkg}, variables: s.variables.detach(), changing: new([]string)}
	for _, plan := range ahead.planFlow(s.arrows.flow, at) {
		footprints = append(footprints, plan.physical())
	}
	return footprints
}

// step runs a task if its arrows allow, and decides the arrows from it.
func (s *schedule) step(ctx context.Context, task *project.Task) (err error) {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	f := s.frame
	f.run.update(func() { f.record = f.record.inner(f.pkg, task) })
	own, state := taskValues(task, time.Now()), flow.Skipped
	switch allowed := s.allows(task); {
	case allowed && !task.Disabled:
		err = f.runTask(ctx, task, own)
		state = stateOf(err)
	case allowed:
		state = flow.Disabled
		fallthrough
	default:
		f.run.update(func() { f.record.state = state })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.arrows.from[task.Name] {
		met, undecided := isMet(c, state, func(condition string) (bool, error) { return f.holds(condition, own) })
		s.met[c], err = met, cmp.Or(err, f.conclude(ctx, undecided))
	}
	if err != nil {
		s.troubled[task.Name] = true
	}
	return err
}

// allows reports whether a task may run. Once a task of a transaction has failed, all
// will be rolled back, so only those run that its failure or completion leads to.
func (s *schedule) allows(task *project.Task) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	met, handles, constraints := 0, false, s.arrows.into[task.Name]
	for _, c := range constraints {
		if s.met[c] {
			met, handles = met+1, handles || s.troubled[c.From]
		}
	}
	if handles {
		s.troubled[task.Name] = true
	} else if s.transaction != nil && len(s.troubled) > 0 {
		return false
	}
	return met == len(constraints) || met > 0 && task.WaitFor == project.WaitForAny
}

// holds evaluates a condition with the variables as they now are.
func (f frame) holds(condition string, own spec.Values) (bool, error) {
	values, err := f.variables.view(own, expr.Variables(condition))
	if err != nil {
		return false, err
	}
	return values.Holds(condition)
}
