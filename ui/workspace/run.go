package workspace

import (
	"context"
	"slices"
	"time"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/project"
)

// run is the current or latest run.
type run struct {
	stop context.CancelFunc
	// started is nil until the history has been opened.
	started *history.Recording
	report  *control.Report
	// watched has the variables as of the report, and earlier as of the halt before.
	watched, earlier []control.Watched
	// looks counts the looks at the run that were asked for. Only the latest is heeded.
	looks    int
	stopping bool
	// outdated is set once the project no longer does what was run.
	outdated bool
	// mends has the project's meaning before and after each Mend, and mending is set while it has one of those.
	mends   [][]byte
	mending bool
	// past is set for a run from the history, and differs if the package had changed since when it was recalled.
	past    *history.Run
	differs bool
}

// pollInterval is long because each look repaints the whole window, which without a graphics card takes a core from the run.
// The end of a run, and a halt, show at once.
const pollInterval = 500 * time.Millisecond

// Start runs the package being edited, as it stands, saved or not: all of it, or just one task.
func (w *Workspace) Start(options engine.Options, arguments map[string]string) {
	w.start(options, arguments, nil)
}

func (w *Workspace) start(options engine.Options, arguments map[string]string, resume *history.Resume) {
	if w.Running() {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	current := &run{stop: stop, report: &control.Report{Status: flow.Running, Package: w.view.Package, DryRun: options.DryRun}}
	w.run, options.Package = current, w.view.Package
	options.Breakpoints, options.Pauses = slices.Clone(w.breakpoints), w.Pauses
	document := w.document(w.withAsideViewers())
	document.Arguments = arguments
	w.background(func() func() {
		started, err := history.Default().Start(ctx, document, options, resume)
		return func() {
			if current.started = started; err != nil {
				w.conclude(current, control.Refusal(err))
				return
			}
			if w.run == current {
				started.SetBreakpoints(w.breakpoints)
			}
			w.follow(current)
		}
	})
	w.OnChange()
}

// withAsideViewers returns the project with a data viewer wherever rows are turned aside, since those are the rows to ask about afterwards.
func (w *Workspace) withAsideViewers() *project.Project {
	p := w.project.Clone()
	for _, pkg := range p.Packages {
		for task := range pkg.AllTasks() {
			for i, path := range task.Paths {
				task.Paths[i].Viewer = path.Viewer || path.Output == lookup.NoMatchPort.Name || path.Output == flow.ErrorPort.Name
			}
		}
	}
	return p
}

func (w *Workspace) follow(current *run) {
	if current.started == nil {
		return
	}
	current.looks++
	started, look, held := current.started, current.looks, w.Pauses.Arrivals()
	w.background(func() func() {
		select {
		case <-started.Done():
		case <-started.Halts():
		case <-held:
		case <-time.After(pollInterval):
		}
		report, watched := started.Cleansed(), started.Watch()
		if report.Status != flow.Running {
			report = finalReport(started)
		}
		return func() {
			if look != current.looks {
				return
			}
			if current.watched = watched; report.Status != flow.Running {
				w.conclude(current, report)
				return
			}
			// A halted run has no news until the user does something.
			if current.report = report; report.Halt == nil || report.Halt.Busy || current.stopping {
				w.follow(current)
			}
			w.OnChange()
		}
	})
}

func (w *Workspace) conclude(current *run, report *control.Report) {
	current.stop()
	if current.report = report; w.run == current {
		// The run may have changed tables and files, and the marks on the canvas should match its verdict.
		w.Catalog.refreshAll()
	}
}

// Check looks at the project's tables and files again. What it finds replaces the reasons why a run could not start.
func (w *Workspace) Check() {
	if w.run != nil && w.run.report.Refused {
		w.run.outdated = true
	}
	w.Catalog.checking = true
	w.Catalog.refreshAll()
	w.Catalog.checking = false
}

// Stop asks the run to end, which undoes the writes of the task under way.
func (w *Workspace) Stop() {
	if w.Running() {
		w.run.stop()
		w.run.stopping = true
		w.follow(w.run)
	}
}

// Running reports whether a run is under way.
func (w *Workspace) Running() bool {
	return w.run != nil && w.run.past == nil && w.run.report.Status == flow.Running
}

// Report is the current or latest run, or nil if there has been none.
func (w *Workspace) Report() *control.Report {
	if w.run == nil {
		return nil
	}
	return w.run.report
}

// Progress is Report as the package being edited took part in it, unless that did not, or has changed since.
func (w *Workspace) Progress() *control.Report {
	switch {
	case w.run == nil || w.run.outdated && !w.Running():
		return nil
	case w.run.report.Package == w.view.Package || w.run.report.Refused:
		return w.run.report
	}
	return seenFrom(w.view.Package, w.run.report)
}

// seenFrom returns a report with a child package in the place of the one that was run, or nil if that child has not started.
func seenFrom(child string, report *control.Report) *control.Report {
	if !slices.ContainsFunc(report.Tasks, func(task control.TaskReport) bool { return task.Package == child }) {
		return nil
	}
	seen, swapped := *report, map[string]string{"": report.Package, child: ""}
	swap := func(pkg *string) {
		if other, ok := swapped[*pkg]; ok {
			*pkg = other
		}
	}
	seen.Package, seen.Tasks, seen.Paths, seen.Skipped = child, slices.Clone(report.Tasks), slices.Clone(report.Paths), slices.Clone(report.Skipped)
	for i := range seen.Tasks {
		swap(&seen.Tasks[i].Package)
	}
	for i := range seen.Paths {
		swap(&seen.Paths[i].Package)
	}
	for i := range seen.Skipped {
		swap(&seen.Skipped[i].Package)
	}
	return &seen
}

// Problems lists what the latest run met, if that still applies, and then what checking finds.
func (w *Workspace) Problems() []spec.Problem {
	var problems []spec.Problem
	if run := w.Progress(); run != nil {
		problems = slices.DeleteFunc(slices.Clone(run.Problems), func(met spec.Problem) bool {
			return slices.Contains(w.analysis.Problems, met)
		})
	}
	return append(problems, w.analysis.Problems...)
}
