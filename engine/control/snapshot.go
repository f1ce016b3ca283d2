package control

import (
	"cmp"
	"slices"
	"time"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Report returns the run as it stands.
func (r *Run) Report() *Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	report := &Report{
		Status: r.state, Seconds: cmp.Or(r.ended, time.Now()).Sub(r.started).Seconds(), Package: r.pkg.Name, Refused: r.refused, DryRun: r.options.DryRun,
		Tasks: []TaskReport{}, Paths: []PathReport{}, Problems: []spec.Problem{}, Log: append([]Line{}, r.log...), Halt: r.debugger.halt(),
		Environment: r.context.Environment, Overlapped: r.overlapped,
	}
	for _, line := range r.log {
		if line.Severity != "" {
			report.Problems = append(report.Problems, line.Problem)
		}
	}
	r.root.walk(0, func(inner, outer *record, depth int) {
		task := inner.report(r.pkg)
		task.Parent, task.Depth = outer.name(), depth
		report.Tasks, report.Paths = append(report.Tasks, task), append(report.Paths, task.Paths...)
		for _, skip := range inner.skips {
			report.Skipped = append(report.Skipped, Skipped{task.Package, task.Name, skip.Component, skip.Reason})
		}
	})
	return report
}

// report is the task's part of the report on a run of the package.
func (r *record) report(pkg *project.Package) TaskReport {
	progress := r.sum()
	task := TaskReport{
		Name: r.name(), OnError: r.onError, Status: r.status(), Seconds: r.elapsed.Seconds(), Runs: r.runs, Failures: r.failures, Undone: r.undone,
		Counts: r.kept("", r.counts), Targets: slices.Clone(r.targets), MoreTargets: r.moreTargets, Kept: slices.Clone(r.keptRows),
		Retries: r.retries, Earlier: r.earlier, opaque: r.irreversible || len(r.inside) > 0,
	}
	if r.pkg != pkg {
		task.Package = r.pkg.Name
	}
	if r.state == flow.Running {
		task.Seconds += time.Since(r.started).Seconds()
	}
	if r.loop != nil {
		task.Loop = new(*r.loop)
	}
	if r.withheld && len(r.skips) > 0 {
		task.skipped = r.skips[0].Reason
	}
	for _, component := range progress.Components {
		component.Counts = r.kept(component.Name, component.Counts)
		task.Components = append(task.Components, component)
	}
	for _, path := range progress.Paths {
		task.Paths = append(task.Paths, PathReport{task.Package, task.Name, path})
	}
	return task
}
