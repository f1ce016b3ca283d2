package control

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/engine/flow"
	"sluice/project"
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
	finished map[Breakpoint]bool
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
	p := &Past{steps: map[string]*pastStep{}, finished: map[Breakpoint]bool{}, kept: map[string]map[string]flow.Prints{}}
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
		p.finished[Breakpoint{entry.Package, entry.Task}] = true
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

// Doubt is a step that a resumed run could neither skip nor run again without guessing.
type Doubt struct {
	// Name is what Settle takes.
	Name   string
	Reason string

	step *pastStep
	// pass, if set, is for a file that has changed since the step read it.
	pass *pastStep
}

// Doubts returns what must be settled before a run resumes. It looks at the files that were read.
func (p *Past) Doubts() (doubts []Doubt) {
	var awaited []string
	for _, s := range p.order {
		if s.isOpen() {
			awaited = append(awaited, s.Changes...)
		}
	}
	taken := map[string]int{}
	for _, s := range p.order {
		doubt := Doubt{Name: s.name(), step: s}
		if s.Event == inDoubt && s.isOpen() {
			doubt.Reason = s.Doubt
		} else if s.Event == wasDone && s.start == nil && s.outer.isOpen() {
			doubt.Reason, doubt.pass = s.staleness(awaited)
		}
		if doubt.Reason == "" {
			continue
		}
		if taken[doubt.Name]++; taken[doubt.Name] > 1 {
			doubt.Name += fmt.Sprint("#", taken[doubt.Name])
		}
		doubts = append(doubts, doubt)
	}
	return doubts
}

// staleness says if a task that was done has read a file which has changed since, and which
// the run has yet to finish with. Going on might archive rows that were never loaded.
func (s *pastStep) staleness(awaited []string) (reason string, pass *pastStep) {
	for _, path := range slices.Sorted(maps.Keys(s.Files)) {
		for pass = s.outer; pass != nil && (pass.start == nil || pass.start.Files[path] == ""); {
			pass = pass.outer
		}
		if (pass != nil || slices.Contains(awaited, path)) && hasChanged(path, s.Files[path]) {
			return "it succeeded, but " + path + " has changed since it read that", pass
		}
	}
	return "", nil
}

// Settle takes the user's word, by name, that steps which are in doubt or have failed are done, or else
// are to run again. It returns the entries to add to the journal.
func (p *Past) Settle(done map[string]bool) (entries []Entry, err error) {
	for _, name := range slices.Sorted(maps.Keys(done)) {
		doubt, err := p.find(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, p.settlement(doubt, done[name])...)
	}
	for _, entry := range entries {
		p.add(entry)
	}
	return entries, nil
}

func (p *Past) settlement(doubt Doubt, done bool) []Entry {
	entry := doubt.step.Entry
	entry.Aside = false
	if entry.Event, entry.Doubt, entry.Files, entry.Wrote = notDone, "", nil, done; done {
		entry.Event = wasDone
	}
	entries := []Entry{entry}
	for _, s := range p.order {
		// What followed in the pass rested on the old file.
		if !done && doubt.pass != nil && s.isInside(doubt.pass) && s.position > doubt.step.position && s.Event == wasDone {
			entries = append(entries, Entry{Event: notDone, Step: s.Step, Package: s.Package, Task: s.Task, Item: s.Item})
		}
	}
	return entries
}

// find returns the one step that a name means. A task's own name will do where that is enough.
func (p *Past) find(name string) (Doubt, error) {
	doubts, failed := p.Doubts(), []Doubt(nil)
	for _, s := range p.order {
		if s.Event == notDone && s.Task != "" && s.isOpen() {
			failed = append(failed, Doubt{Name: s.name(), step: s})
		}
	}
	var all []string
	for _, among := range [][]Doubt{doubts, failed} {
		var found Doubt
		var names []string
		for _, doubt := range among {
			if all = append(all, doubt.Name); doubt.Name == name {
				return doubt, nil
			} else if doubt.step.Task == name {
				found, names = doubt, append(names, doubt.Name)
			}
		}
		if len(names) == 1 {
			return found, nil
		} else if len(names) > 1 {
			return Doubt{}, fmt.Errorf("%s is open in several passes; name one of %s", name, strings.Join(names, ", "))
		}
	}
	return Doubt{}, fmt.Errorf("no task %q has failed or is in doubt%s", name, project.Suggest(name, all))
}
