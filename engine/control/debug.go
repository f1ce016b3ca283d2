package control

import (
	"context"
	"slices"

	"sluice/engine/spec"
	"sluice/project"
)

// Breakpoint names a task that a run halts before, each time that its turn comes.
type Breakpoint struct{ Package, Task string }

// Halt is where a run waits for Continue or Step. Until then no other task starts.
type Halt struct {
	Breakpoint
	// Pass describes the passes that the loops around the task are in.
	Pass string
	// Locking is set if a transaction or a dry run waits too, whose locks stay held.
	Locking bool
	// Busy is set while tasks that had started earlier are still at work.
	Busy bool
}

// debugger is what a run knows of breakpoints. Its Run's mutex guards it.
type debugger struct {
	breakpoints []Breakpoint
	stepping    bool
	// held are the tasks that wait to be let go. The run is halted at the first.
	held []*heldTask
	// working counts the tasks that were let go and have not ended, less those that only lead others.
	working int
	// sights has, for each package that has started, what its latest task saw.
	sights []sight
	halts  chan struct{}
}

type heldTask struct {
	Halt
	sight
	works bool
	letGo chan struct{}
}

// sight is the variables as one task sees them.
type sight struct {
	pkg       *project.Package
	variables *variables
	own       spec.Values
}

func (d *debugger) see(s sight) {
	if at := slices.IndexFunc(d.sights, func(other sight) bool { return other.pkg == s.pkg }); at >= 0 {
		d.sights[at] = s
	} else {
		d.sights = append(d.sights, s)
	}
}

// release lets go the held tasks that are chosen.
func (d *debugger) release(chosen func(*heldTask) bool) {
	d.held = slices.DeleteFunc(d.held, func(task *heldTask) bool {
		if !chosen(task) {
			return false
		}
		if close(task.letGo); task.works {
			d.working++
		}
		return true
	})
}

func (d *debugger) halt() *Halt {
	if len(d.held) == 0 {
		return nil
	}
	halt := d.held[0].Halt
	halt.Busy, halt.Locking = d.working > 0, slices.ContainsFunc(d.held, func(task *heldTask) bool { return task.Locking })
	return &halt
}

// await holds a task back for as long as breakpoints say. It returns what to call when the task has ended.
func (f frame) await(ctx context.Context, task *project.Task, own spec.Values, works bool) (ended func(), err error) {
	d := &f.run.debugger
	turn := &heldTask{
		Halt:  Halt{Breakpoint: Breakpoint{f.pkg.Name, task.Name}, Pass: f.pass, Locking: f.scope != nil},
		sight: sight{f.pkg, f.variables, own}, works: works, letGo: make(chan struct{}),
	}
	isTurn := func(other *heldTask) bool { return other == turn }
	f.run.update(func() {
		d.see(turn.sight)
		if d.held = append(d.held, turn); len(d.held) == 1 && !d.stepping && !slices.Contains(d.breakpoints, turn.Breakpoint) {
			d.release(isTurn)
		} else if f.run.surveyed = nil; len(d.halts) == 0 {
			d.halts <- struct{}{}
		}
	})
	select {
	case <-turn.letGo:
	case <-ctx.Done():
		f.run.update(func() { d.release(isTurn) })
	}
	return func() {
		if works {
			f.run.update(func() { d.working-- })
		}
	}, ctx.Err()
}

// SetBreakpoints replaces the breakpoints.
func (r *Run) SetBreakpoints(breakpoints []Breakpoint) {
	r.update(func() { r.debugger.breakpoints = slices.Clone(breakpoints) })
}

// Halts has an element after the run may have halted.
func (r *Run) Halts() <-chan struct{} { return r.debugger.halts }

// Continue lets a halted run go on to the next breakpoint.
func (r *Run) Continue() { r.resume(false) }

// Step starts the task that the run is halted at, and halts before the next one, which may be inside it.
func (r *Run) Step() { r.resume(true) }

func (r *Run) resume(stepping bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if d := &r.debugger; len(d.held) > 0 {
		first := d.held[0]
		d.stepping = stepping
		d.release(func(task *heldTask) bool { return task == first })
		// A task that waits at a breakpoint of its own is the next halt, and keeps the rest waiting.
		if at := slices.IndexFunc(d.held, func(task *heldTask) bool { return slices.Contains(d.breakpoints, task.Breakpoint) }); at >= 0 {
			d.held[0], d.held[at] = d.held[at], d.held[0]
		} else if !stepping {
			d.release(func(*heldTask) bool { return true })
		}
	}
}

// Watched is a variable or parameter, with its value at some moment of a run.
type Watched struct {
	// Package is empty for a parameter.
	Package, Name, Type, Value string
}

// Watch returns the variables of the packages that have started, and then the parameters.
// In a halted run they are as the next task will see them.
func (r *Run) Watch() (watched []Watched) {
	var now debugger
	r.update(func() {
		if now.sights = slices.Clone(r.debugger.sights); len(r.debugger.held) > 0 {
			now.see(r.debugger.held[0].sight)
		}
	})
	add := func(pkg string, names []string, values spec.Values) {
		for _, name := range names {
			if value := values[name]; value != nil {
				watched = append(watched, Watched{pkg, name, value.Type.String(), value.Describe(0)})
			}
		}
	}
	for _, s := range now.sights {
		values, _ := s.variables.view(s.own, nil)
		names := project.Names(s.pkg.Variables)
		if !values[sourceName].IsNull(0) {
			names = append(names, sourceName, errorDescription)
		}
		add(s.pkg.Name, names, values)
	}
	add("", project.Names(r.project.Parameters), r.context.Values)
	return watched
}
