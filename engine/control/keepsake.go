package control

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// Kept is the rows that a destination has written although its work was rolled back.
type Kept struct {
	Component string `json:"component"`
	// Target is the file or database.
	Target string `json:"target"`
	Rows   int64  `json:"rows"`
}

// keepsake is rows that must be written again unless their first writing commits.
type keepsake struct {
	*flow.Keepsake
	// from is the frame of their task.
	from frame
	// undone is set once their first writing has been rolled back.
	undone bool
}

// holdKeepsakes takes those of a data flow that has ended, in the place of an earlier attempt's.
func (f frame) holdKeepsakes(held []*flow.Keepsake) {
	for _, earlier := range f.record.keepsakes {
		earlier.Close()
	}
	f.record.keepsakes = nil
	for _, k := range held {
		// A dry run gathers them only so that it reads as far, and counts as much, as the real run.
		if f.run.options.DryRun {
			k.Close()
			continue
		}
		f.record.keepsakes = append(f.record.keepsakes, keepsake{Keepsake: k, from: f})
	}
}

// settleKeepsakes deals with those in the record of a task or transaction whose scope has closed.
// Inside a transaction they wait for its end, since it holds locks and may yet be undone.
func (f frame) settleKeepsakes(ctx context.Context, committed bool) {
	held, targets := f.record.keepsakes, f.record.latestTargets
	f.record.keepsakes = nil
	if f.transaction != nil {
		for _, k := range held {
			k.undone = k.undone || !committed
			f.transaction.keepsakes = append(f.transaction.keepsakes, k)
		}
		return
	}
	outcomeOf := func(k keepsake) scope.Outcome {
		if i := slices.IndexFunc(targets, func(target scope.Target) bool { return target.Name == k.Target }); i >= 0 && !k.undone {
			return targets[i].Outcome
		}
		return scope.Unchanged
	}
	for i, k := range held {
		replaced := func(later keepsake) bool { return later.Replaces == k.Replaces && outcomeOf(later) == scope.Committed }
		switch outcome := outcomeOf(k); {
		case outcome == scope.Committed || ctx.Err() != nil:
		case outcome == scope.Unknown:
			k.say(spec.Warning, "its rows were not written again, since the commit that went unanswered may have kept them")
		case k.Replaces != "" && slices.ContainsFunc(held[i+1:], replaced):
			k.say(spec.Warning, fmt.Sprintf("%s of a failed pass could not be kept, since a later pass has replaced them; have it append", flow.RowCount(k.Rows())))
		default:
			k.write(ctx)
		}
		k.Close()
	}
}

func (k keepsake) say(severity spec.Severity, message string) {
	k.from.note(spec.Problem{Severity: severity, Task: k.from.record.name(), Component: k.Component, Message: message}, false)
}

func (k keepsake) write(ctx context.Context) {
	var own scope.Scope
	defer own.Close()
	ctx = own.Context(ctx)
	held := k.Rows()
	written, err := k.Write(ctx, &own)
	if err == nil {
		k.journal(written.Appended)
		err = own.Commit(ctx)
	}
	if blamed, ok := errors.AsType[*flow.ComponentError](err); ok {
		err = blamed.Err
	}
	switch {
	case err == nil:
		k.from.run.update(func() { k.from.record.addKept(Kept{k.Component, k.Target, written.Rows}) })
		message := fmt.Sprintf("kept %s in %s", flow.RowCount(written.Rows), k.Target)
		if written.Earlier > 0 {
			message += fmt.Sprintf(", where an earlier run had put %s of them", humanize.Comma(written.Earlier))
		}
		k.say("", message)
	case ctx.Err() == nil:
		// The evidence is lost, which a loop that ignores failed passes must not pass over.
		k.from.forgiving = false
		k.from.run.update(func() { k.from.run.mishandled = true })
		k.say(spec.Error, fmt.Sprintf("its %s could not be kept: %v", flow.RowCount(held), err))
	}
}

// journal notes the rows ahead of their commit. That is safe, since a resumed run also looks for them in the target.
func (k keepsake) journal(appended flow.Prints) {
	if journal := k.from.run.options.Journal; journal != nil && len(appended) > 0 && !k.from.responding {
		journal.Write(Entry{Event: keptRows, Step: k.from.step.entry.Step, Kept: map[string]flow.Prints{k.Component: appended}}, true)
	}
}

// keptBefore returns what the runs before have kept of the step, also inside a transaction.
func (f frame) keptBefore() map[string]flow.Prints {
	if past := f.run.options.past(); past != nil {
		return past.kept[f.step.entry.Step]
	}
	return nil
}

func (r *record) addKept(kept Kept) {
	i := slices.IndexFunc(r.keptRows, func(other Kept) bool {
		// Once the list is full, a component's further files count with one that is listed.
		return other.Component == kept.Component && (other.Target == kept.Target || len(r.keptRows) >= mostListed)
	})
	if i < 0 {
		r.keptRows = append(r.keptRows, kept)
	} else {
		r.keptRows[i].Rows += kept.Rows
	}
}
