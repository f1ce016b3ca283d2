package control

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/project"
)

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
