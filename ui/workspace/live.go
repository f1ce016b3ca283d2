package workspace

import (
	"context"
	"errors"

	"sluice/engine"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// TrialRows is how many rows of each source a preview takes.
const TrialRows = 1000

// ErrUnasked is why there are no live rows until the user has turned to the files and servers that they come from.
var ErrUnasked = errors.New("nothing is read until you ask")

// Live keeps the rows of one component up to date with the project.
type Live struct {
	// Trial is the latest outcome for the component, or nil. It is out of date while Busy is set.
	Trial *flow.Trial
	// Err is why there is none: ErrUnasked, spec.ErrUnknown while a component is not set up, or what went wrong.
	Err  error
	Busy bool

	workspace *Workspace
	subject   liveSubject
	// analysis is the one for which the subject's meaning was last worked out.
	analysis *engine.Analysis
	cancel   context.CancelFunc
}

// liveSubject is all that a preview depends on.
type liveSubject struct {
	view               View
	component, meaning string
	// round changes whenever the catalog looks again, as it does when tables and files may have changed.
	round context.Context
}

// NewLive returns a preview of nothing yet.
func (w *Workspace) NewLive() *Live { return &Live{workspace: w, cancel: func() {}} }

// Stop cancels the work under way, and forgets the rows.
func (l *Live) Stop() {
	l.cancel()
	l.Trial, l.Err, l.Busy, l.subject, l.analysis = nil, nil, false, liveSubject{}, nil
}

// Follow turns to a component of the current data flow. If its rows may have changed it starts on them, and OnChange tells of the end.
func (l *Live) Follow(component string) {
	w := l.workspace
	if err := l.obstacle(component); err != nil {
		l.Stop()
		l.Err = err
		return
	}
	if component != l.subject.component || w.view != l.subject.view {
		l.Stop()
		l.subject.component, l.subject.view = component, w.view
	}
	subject := l.subject
	if subject.round = w.Catalog.round; l.analysis != w.analysis {
		l.analysis, subject.meaning = w.analysis, string(meaning(w.project))
	}
	graph := w.Graph()
	switch {
	case subject == l.subject:
	case !graph.CanTry(component) && !w.Catalog.Busy():
		l.Stop()
		l.Err = spec.ErrUnknown
	case !graph.CanTry(component) || w.Catalog.Busy():
		// The catalog's answers will change the plan.
		l.cancel()
		l.Err, l.Busy, l.subject.meaning, l.analysis = nil, true, "", nil
	default:
		l.start(graph, subject)
	}
}

// obstacle returns what stands in the way of reading anything for a component, or nil.
func (l *Live) obstacle(component string) (err error) {
	for _, node := range l.workspace.Graph().Upstream(component) {
		if refusal := node.PreviewRefusal(); refusal != nil {
			return refusal
		}
	}
	if l.workspace.Catalog.round == nil || len(l.workspace.Catalog.Withheld(l.workspace.Graph().Upstream(component))) > 0 {
		return ErrUnasked
	}
	return nil
}

func (l *Live) start(graph *flow.Graph, subject liveSubject) {
	l.cancel()
	ctx, cancel := context.WithCancel(subject.round)
	l.subject, l.cancel, l.Err, l.Busy = subject, cancel, nil, true
	l.workspace.background(func() func() {
		var trial flow.Trial
		err := flow.Guard(func() (err error) { trial, err = graph.Preview(ctx, subject.component, TrialRows); return err })
		return func() {
			defer cancel()
			if ctx.Err() != nil {
				return
			}
			if l.Trial, l.Err, l.Busy = &trial, err, false; err != nil {
				l.Trial = nil
			}
			l.workspace.OnChange()
		}
	})
}
