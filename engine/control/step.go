package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/connect/smtp"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// step is one turn of a task, one pass of a loop, or the whole run: what a resumed run can skip.
// It gathers the effects of the steps inside it. Its Run's mutex guards them.
type step struct {
	outer *step
	entry Entry
	// silent is set in a transaction, which stands or falls whole, and in an on-error flow, which runs for every failure.
	silent bool
	// intended is set while the journal has the step in doubt.
	intended bool
	// acted names a task inside that has done what no rollback undoes.
	acted string
}

// enter returns the frame for a step inside the current one.
func (f frame) enter(segment, task, item string) frame {
	outer := f.step
	f.step = &step{outer: outer, silent: outer.silent || f.transaction != nil || f.responding, entry: Entry{
		Step: outer.entry.Step + "/" + segment, Package: f.pkg.Name, Task: task, Item: item,
	}}
	return f
}

func (f frame) enterTask(name string) frame { return f.enter(url.PathEscape(name), name, f.items) }

// journalled reports whether the step is noted, and may have been before.
func (f frame) journalled() bool {
	return f.run.options.Journal != nil && !f.step.silent && f.transaction == nil
}

// write notes an event of the step, with its effects so far and any changes to the entry.
func (f frame) write(event Event, change func(*Entry)) {
	if !f.journalled() {
		return
	}
	var entry Entry
	f.run.update(func() {
		entry, f.step.intended = f.step.entry, event == inDoubt
		entry.Values, entry.Fills, entry.Ran = maps.Clone(entry.Values), maps.Clone(entry.Fills), slices.Clone(entry.Ran)
	})
	if entry.Event = event; change != nil {
		change(&entry)
	}
	f.run.options.Journal.Write(entry, event == inDoubt)
}

// intend notes that the step is about to do what cannot be taken back. assigned is what it will then set.
func (f frame) intend(doubt string, assigned spec.Values) {
	f.write(inDoubt, func(entry *Entry) {
		entry.Doubt, entry.Values = doubt, merged(entry.Values, store(assigned))
	})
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

// end notes how the step has ended.
func (f frame) end(concluded error) {
	switch {
	case concluded == nil:
		f.noteRan([]string{f.step.entry.Task})
		f.write(wasDone, nil)
	case f.step.entry.Doubt != "":
		f.write(inDoubt, nil)
	default:
		f.write(notDone, func(entry *Entry) { entry.Values, entry.Fills, entry.Ran = nil, nil, nil })
	}
}

// noteRan tells the steps around this one of tasks that have succeeded.
func (f frame) noteRan(tasks []string) {
	f.gather(func(s *step) {
		for _, name := range tasks {
			if s != f.step && name != "" && s.entry.Package == f.pkg.Name && !slices.Contains(s.entry.Ran, name) {
				s.entry.Ran = append(s.entry.Ran, name)
			}
		}
	})
}

// gather changes the step and all those around it.
func (f frame) gather(change func(*step)) {
	f.run.update(func() {
		for s := f.step; s != nil; s = s.outer {
			change(s)
		}
	})
}

// assign sets variables. Those among read were worked out from their own values.
func (f frame) assign(values spec.Values, read []string) {
	stored := store(values)
	for name, value := range stored {
		value.Running = slices.Contains(read, name)
		stored[name] = value
	}
	f.assignAt(math.MaxInt, values, stored)
}

// give sets the variables of a loop. A resumed run does that anew, so they count as older than all that the journal has.
func (f frame) give(values spec.Values) { f.assignAt(0, values, store(values)) }

// assignAt sets variables to the values that they were given at some position in the journal.
func (f frame) assignAt(position int, values spec.Values, stored Stored) {
	if len(values) == 0 {
		return
	}
	f.variables.set(values)
	f.gather(func(s *step) {
		for name := range values {
			if f.setAt[name] = position; s.entry.Package == f.pkg.Name {
				value := stored[name]
				if before, set := s.entry.Values[name]; set && !before.Running {
					value.Running = false
				}
				s.entry.Values = merged(s.entry.Values, Stored{name: value})
			}
		}
	})
}

// merged adds to a map, which may be nil.
func merged[M ~map[string]V, V any](into, more M) M {
	if into == nil {
		return maps.Clone(more)
	}
	maps.Copy(into, more)
	return into
}

// do runs a task and commits its work, with the journal knowing at each moment whether that may stand.
func (w *work) do(ctx context.Context, plan *TaskPlan) error {
	w.guardCommits()
	w.prepare(plan)
	err := plan.run(ctx, w)
	if err == nil {
		err = w.scope.Commit(ctx)
	}
	w.weigh(ctx, plan.Irreversible != "", err)
	return err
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

func inMemory(place string) bool { return !filepath.IsAbs(place) && !strings.Contains(place, "://") }
