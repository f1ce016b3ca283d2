package control

import (
	"maps"
	"math"
	"net/url"
	"slices"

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
