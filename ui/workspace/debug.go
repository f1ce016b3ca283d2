package workspace

import (
	"slices"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/project"
)

// HasBreakpoint reports whether runs halt before a task of the package being edited.
func (w *Workspace) HasBreakpoint(task string) bool {
	return slices.Contains(w.breakpoints, control.Breakpoint{Package: w.view.Package, Task: task})
}

// ToggleBreakpoint sets or removes one, also for the run under way. Breakpoints are no part of the project.
func (w *Workspace) ToggleBreakpoint(task string) {
	point := control.Breakpoint{Package: w.view.Package, Task: task}
	if at := slices.Index(w.breakpoints, point); at >= 0 {
		w.setBreakpoints(slices.Delete(w.breakpoints, at, at+1))
	} else {
		w.setBreakpoints(append(w.breakpoints, point))
	}
}

// ClearBreakpoints removes those of every package.
func (w *Workspace) ClearBreakpoints() { w.setBreakpoints(nil) }

func (w *Workspace) setBreakpoints(points []control.Breakpoint) {
	if w.breakpoints = points; w.Running() && w.run.started != nil {
		w.run.started.SetBreakpoints(points)
	}
	w.OnChange()
}

// carryBreakpoints follows a task or package to its new name in the next version of the project.
func (w *Workspace) carryBreakpoints(next *project.Project) {
	for i := range w.breakpoints {
		point := &w.breakpoints[i]
		before := w.project.Package(point.Package)
		point.Package = renamed(point.Package, project.Names(w.project.Packages), project.Names(next.Packages))
		if after := next.Package(point.Package); before != nil && after != nil {
			point.Task = renamed(point.Task, before.TaskNames(), after.TaskNames())
		}
	}
}

// renamed returns the new name that stands where a name did, or else that name.
func renamed(name string, before, after []string) string {
	if at := slices.Index(before, name); at >= 0 && len(before) == len(after) && !slices.Contains(before, after[at]) {
		return after[at]
	}
	return name
}

// Halt is where the run waits at a breakpoint, or nil.
func (w *Workspace) Halt() *control.Halt {
	if !w.Running() {
		return nil
	}
	return w.run.report.Halt
}

// Continue lets a halted run go on to the next breakpoint.
func (w *Workspace) Continue() { w.resume((*control.Run).Continue, w.Pauses.Continue) }

// Step lets a halted run go on to the next task, or else the batch that has waited longest at a viewer.
func (w *Workspace) Step() { w.resume((*control.Run).Step, w.Pauses.Step) }

func (w *Workspace) resume(how func(*control.Run), release func(flow.PathID)) {
	if w.Halt() == nil {
		if held := w.Pauses.Held(); len(held) > 0 {
			release(held[0].Path)
			w.OnChange()
		}
		return
	}
	going := *w.run.report
	going.Halt = nil
	w.run.report, w.run.earlier = &going, w.run.watched
	how(w.run.started.Run)
	w.follow(w.run)
	w.OnChange()
}

// Watch returns the variables and parameters of the current or latest run, and the same at the halt before.
func (w *Workspace) Watch() (now, earlier []control.Watched) {
	if w.run == nil {
		return nil, nil
	}
	return w.run.watched, w.run.earlier
}
