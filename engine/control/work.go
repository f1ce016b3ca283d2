package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/connect/smtp"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// work is a running task's view of its run.
type work struct {
	frame
	// scope takes the task's writes. The run commits it.
	scope *scope.Scope
	// assigned has the variables' new values, in their own types, which count once the task has succeeded.
	assigned spec.Values
	// partDone is set once some of the work stands, whatever becomes of the scope.
	partDone bool
}

// count adds to one of the task's counts in the report, such as "files moved".
func (w *work) count(name string, n int64) {
	more := flow.Counts{{Name: name, Value: n}}
	w.run.update(func() {
		w.record.counts, w.record.latest = addCounts(w.record.counts, more), addCounts(w.record.latest, more)
	})
}

// do runs a task and commits its work, with the journal knowing at each moment whether that may stand.
func (w *work) do(ctx context.Context, plan *TaskPlan) error {
	w.guardCommits()
	w.prepare(plan)
	err := w.withTrueCause(plan.run(ctx, w))
	if err == nil {
		err = w.scope.Commit(ctx)
	}
	w.weigh(ctx, plan.Irreversible != "", err)
	return err
}

// withTrueCause fails a task whose input was written to while it was read, in the same words for every kind of file.
func (w *work) withTrueCause(err error) error {
	disturbed := w.scope.Disturbed()
	if blamed, ok := errors.AsType[*flow.ComponentError](err); ok && disturbed != nil {
		return &flow.ComponentError{Component: blamed.Component, Err: disturbed}
	}
	return cmp.Or(disturbed, err)
}

// guardCommits has the scope put the step in doubt before it commits.
func (w *work) guardCommits() {
	w.scope.BeforeCommit = func() {
		// A load that commits as it goes is in doubt from its first commit on.
		if targets := lasting(w.scope.Targets()); len(targets) > 0 && (!w.step.intended || len(w.assigned) > 0) {
			w.intend("the run was cut off while it committed to "+targets[0].Name, w.assigned)
		}
	}
}

// prepare notes what a task is about to read and change.
func (f frame) prepare(plan *TaskPlan) {
	if f.step.entry.Fills = f.fillsOf(plan); plan.Irreversible != "" && !f.responding {
		f.gather(func(s *step) { s.acted = cmp.Or(s.acted, plan.Name) })
	}
	if !f.journalled() {
		return
	}
	var files []string
	if plan.Graph != nil {
		for _, node := range plan.Graph.Nodes {
			if _, isDatabase := node.Connection.(*sqldb.Database); !isDatabase && node.Kind.Role == flow.Sources {
				files = append(files, node.Plan.Use.Place)
			}
		}
	}
	if f.step.entry.Files = stampsOf(files...); plan.Irreversible != "" {
		f.step.entry.Changes = plan.changes
	}
	if plan.Irreversible != "" || plan.anywhere {
		f.intend("the run was cut off while it was under way", nil)
	}
}

// weigh notes what stands of a task's own work, or of a transaction, that has ended.
func (w *work) weigh(ctx context.Context, irreversible bool, err error) {
	targets := lasting(w.scope.Targets())
	if err == nil {
		w.step.entry.Wrote = w.step.entry.Wrote || irreversible || anyChanged(targets)
		return
	}
	var doubts []string
	for _, target := range targets {
		switch target.Outcome {
		case scope.Unknown:
			doubts = append(doubts, "its commit to "+target.Name+" went unanswered")
		case scope.Partial:
			doubts = append(doubts, fmt.Sprintf("it committed %s to %s, and not the rest", flow.RowCount(target.Rows), target.Name))
		case scope.Committed:
			doubts = append(doubts, "it committed to "+target.Name+", and not to all its other targets")
		}
	}
	switch {
	case errors.Is(err, smtp.ErrUnanswered):
		doubts = append(doubts, "its message may have been sent")
	case w.partDone:
		doubts = append(doubts, "part of its work stands")
		w.run.update(func() { w.record.irreversible = true })
	case irreversible && ctx.Err() != nil:
		doubts = append(doubts, "it was stopped part of the way")
	}
	doubt := strings.Join(doubts, "; ")
	if doubt != "" {
		w.step.entry.Doubt = doubt
	} else if w.step.intended {
		// The delay of a retry is no time of doubt.
		w.write(notDone, nil)
	}
}

// lasting leaves out the caches in memory.
func lasting(targets []scope.Target) []scope.Target {
	return slices.DeleteFunc(slices.Clone(targets), func(target scope.Target) bool { return inMemory(target.Name) })
}

func inMemory(place string) bool { return !filepath.IsAbs(place) && !spec.OnServer(place) }
