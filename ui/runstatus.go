package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
)

var statuses = map[flow.State]diagram.Status{
	flow.Running: diagram.StatusRunning, flow.Done: diagram.StatusDone, flow.Failed: diagram.StatusFailed,
	flow.Skipped: diagram.StatusSkipped, control.RolledBack: diagram.StatusUndone,
	control.DoneEarlier: diagram.StatusDone, control.Interrupted: diagram.StatusFailed,
}

// taskStatus returns the badge for a task in some state, or for one of its components. Only work that was kept has a tick.
func taskStatus(run *control.Report, task string, state flow.State) diagram.Status {
	report := run.Task(task)
	switch {
	case state != flow.Done || report == nil:
		return statuses[state]
	case report.Status == control.RolledBack:
		return diagram.StatusUndone
	case run.DryRun:
		return diagram.StatusTried
	}
	return diagram.StatusDone
}

// taskNews returns what a task's card should say about a run, if anything.
func taskNews(run *control.Report, task *control.TaskReport) string {
	var news string
	switch {
	case task.Status == flow.Skipped && slices.ContainsFunc(run.Skipped, func(s control.Skipped) bool { return s.Task == task.Name && s.Package == "" }):
		news = "skipped in a dry run"
	case task.Status == flow.Skipped:
		news = "skipped"
	case task.Status == control.DoneEarlier:
		news = "done earlier"
	case task.Status == control.Interrupted:
		news = "interrupted"
	case task.Retries > 0 && task.Loop == nil:
		news = strings.TrimPrefix(workOf(task)+" · "+english.Plural(task.Retries, "retry", "retries"), " · ")
	case task.Status == control.RolledBack:
		news = "rolled back"
	case task.Loop != nil && task.Status == flow.Running:
		news = task.Loop.Position()
	case task.Loop != nil:
		news = task.Loop.String()
	case task.Status == flow.Running:
		news = cmp.Or(childAtWork(run, task), workOf(task))
	case task.Runs > 1 && (task.Failures > 0 || task.Undone > 0):
		news = tally(task)
	case task.Status == flow.Done:
		news = workOf(task)
	}
	return strings.TrimSuffix(editor.Sentence(news), ".")
}

// childAtWork names what a task's child package is doing, if it has one.
func childAtWork(run *control.Report, task *control.TaskReport) (news string) {
	at := slices.IndexFunc(run.Tasks, func(other control.TaskReport) bool { return other.Name == task.Name && other.Package == "" })
	for _, inner := range run.Tasks[at+1:] {
		if inner.Depth <= task.Depth || inner.Package == "" {
			break
		}
		if inner.Status == flow.Running {
			news = inner.Package + " › " + inner.Name
		}
	}
	return news
}

// tally counts the ends of a task that ran in several passes.
func tally(task *control.TaskReport) string {
	counts := flow.Counts{
		{Name: "done", Value: int64(task.Runs - task.Failures - task.Undone)}, {Name: "failed", Value: int64(task.Failures)}, {Name: "rolled back", Value: int64(task.Undone)},
	}
	return slices.DeleteFunc(counts, func(c flow.Count) bool { return c.Value == 0 }).String()
}

// workOf says how much a task has done.
func workOf(task *control.TaskReport) string {
	if len(task.Paths) == 0 {
		return task.Counts.String()
	}
	return flow.RowCount((&control.Report{Paths: task.Paths}).RowsRead()) + " read"
}

// componentReport returns what a run has to say about a component, or nil.
func componentReport(run *control.Report, task, name string) *flow.ComponentProgress {
	if report := run.Task(task); report != nil {
		for i, component := range report.Components {
			if component.Name == name {
				return &report.Components[i]
			}
		}
	}
	return nil
}

// pathReport returns what a run has to say about an arrow, or nil.
func pathReport(run *control.Report, task string, edge diagram.EdgeKey) *control.PathReport {
	if report := run.Task(task); report != nil {
		for i, path := range report.Paths {
			if path.From == edge.From && path.Output == edge.Port && path.To == edge.To {
				return &report.Paths[i]
			}
		}
	}
	return nil
}

var stateTones = map[flow.State]kit.Tone{flow.Running: kit.Info, flow.Done: kit.Success, flow.Failed: kit.Error, flow.Stopped: kit.Warning, control.RolledBack: kit.Warning, control.Interrupted: kit.Warning}

// toneOf keeps green for what was really done.
func toneOf(run *control.Report, state flow.State) kit.Tone {
	if run.DryRun && state == flow.Done {
		return kit.Info
	}
	return stateTones[state]
}

// taskName names a task of a run, with its package if that is a child's.
func taskName(task control.TaskReport) string {
	return strings.TrimPrefix(task.Package+" › "+task.Name, " › ")
}

// progress returns the run to draw, which is empty if there is none.
func (d *Designer) progress() *control.Report {
	return cmp.Or(d.workspace.Progress(), &control.Report{})
}
