package workspace

import (
	"bytes"
	"slices"

	"sluice/project"
)

// state is one step of the history. Its project is never changed; edits change a clone.
type state struct {
	project *project.Project
	view    View
}

const mostUndoSteps = 200

// Edit makes one change, which is one step to undo.
func (w *Workspace) Edit(change func(*Draft)) {
	draft := w.Draft()
	change(draft)
	draft.Commit()
}

func (w *Workspace) commit(next state) {
	if bytes.Equal(project.Compact(next.project), project.Compact(w.project)) {
		return
	}
	w.undo, w.redo = append(w.undo[max(len(w.undo)-mostUndoSteps+1, 0):], w.state), nil
	w.become(next)
}

func (w *Workspace) become(next state) {
	// A run's counts say nothing about a flow that now does something else.
	if w.run != nil {
		now := meaning(next.project)
		w.run.outdated = w.run.outdated || !bytes.Equal(now, meaning(w.project))
		w.run.mending = slices.ContainsFunc(w.run.mends, func(mend []byte) bool { return bytes.Equal(mend, now) })
	}
	w.carryBreakpoints(next.project)
	w.state = next
	// One that has gone does not come back as the active one with a redo.
	w.environment = w.Environment()
	w.analyse()
}

// meaning returns the project without what only affects how it is shown.
func meaning(p *project.Project) []byte {
	p = p.Clone()
	for i := range p.Packages {
		p.Packages[i].DropLooks()
	}
	return project.Compact(p)
}

// CanUndo reports whether Undo would do something.
func (w *Workspace) CanUndo() bool { return len(w.undo) > 0 }

// CanRedo reports whether Redo would do something.
func (w *Workspace) CanRedo() bool { return len(w.redo) > 0 }

// Undo takes back the last edit, and turns to where it was made.
func (w *Workspace) Undo() { w.step(&w.undo, &w.redo) }

// Redo makes an undone edit again.
func (w *Workspace) Redo() { w.step(&w.redo, &w.undo) }

func (w *Workspace) step(from, to *[]state) {
	if last := len(*from) - 1; last >= 0 {
		next := (*from)[last]
		*from, *to = (*from)[:last], append(*to, w.state)
		w.become(next)
	}
}
