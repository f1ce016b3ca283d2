package control

import (
	"cmp"
	"strings"

	"sluice/engine/flow"
)

// Past is what a journal says of the runs that another is to resume.
type Past struct {
	steps map[string]*pastStep
	// order has the steps as they were first noted.
	order   []*pastStep
	entries int
	// batch has the System variables that name the first run.
	batch Stored
	// finished has the tasks that were done at least once.
	finished map[taskID]bool
	// kept has the rejects that have been appended, by step and destination.
	kept map[string]map[string]flow.Prints
}

type pastStep struct {
	// Entry is its latest, and position is where that is in the journal.
	Entry
	position int
	outer    *pastStep
	// start is the first entry of a pass, and list has the passes that a loop was given.
	start, list *Entry
	passes      []*pastStep
	// wroteInside is set once a step inside it has changed something.
	wroteInside bool
}

// Recall reads the entries of a journal.
func Recall(entries []Entry) *Past {
	p := &Past{steps: map[string]*pastStep{}, finished: map[taskID]bool{}, kept: map[string]map[string]flow.Prints{}}
	for _, entry := range entries {
		p.add(entry)
	}
	return p
}

func (p *Past) step(key string) *pastStep {
	if p.steps[key] == nil {
		s := &pastStep{Entry: Entry{Step: key}}
		if cut := strings.LastIndexByte(key, '/'); cut >= 0 {
			s.outer = p.step(key[:cut])
		}
		p.steps[key], p.order = s, append(p.order, s)
	}
	return p.steps[key]
}

func (p *Past) add(entry Entry) {
	if p.entries++; entry.Event == runBegan {
		p.batch = entry.Values
		return
	} else if entry.Event == keptRows {
		p.addKept(entry)
		return
	}
	s := p.step(entry.Step)
	if entry.Aside && s.Event == wasDone {
		return
	}
	s.Entry, s.position = entry, p.entries
	switch {
	case entry.Event == passBegan && s.outer != nil:
		if s.start == nil {
			s.outer.passes = append(s.outer.passes, s)
		}
		s.start = &entry
	case entry.Event == listed:
		s.list = &entry
	case entry.Event == wasDone:
		p.finished[taskID{entry.Package, entry.Task}] = true
	}
	for outer := s.outer; outer != nil && entry.Wrote; outer = outer.outer {
		outer.wroteInside = true
	}
}

// isOpen reports whether a resumed run would come to the step, or look inside it.
func (s *pastStep) isOpen() bool { return s == nil || s.Event != wasDone && s.outer.isOpen() }

func (s *pastStep) isInside(other *pastStep) bool {
	return s.outer != nil && (s.outer == other || s.outer.isInside(other))
}

// name is what the user calls the step, as in "Load" or "Load[b.csv]".
func (s *pastStep) name() string {
	if s.Item == "" {
		return cmp.Or(s.Task, s.Package)
	}
	return s.Task + "[" + s.Item + "]"
}

func (p *Past) addKept(entry Entry) {
	for component, prints := range entry.Kept {
		p.kept[entry.Step] = merged(p.kept[entry.Step], map[string]flow.Prints{component: append(p.kept[entry.Step][component], prints...)})
	}
}
