package control

import (
	"fmt"
	"os"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Journal is where a run notes its steps, so that a later run can go on from there.
type Journal struct {
	// Past is what the runs before have noted, if this one resumes them.
	Past *Past
	// Write takes the entries in order, from any goroutine. If durable is set, the entry and those
	// before it must outlast a power cut by the time that it returns. A refused run writes none.
	Write func(entry Entry, durable bool)
}

// Event is what an entry says of its step.
type Event string

const (
	// runBegan has the System variables.
	runBegan Event = "run"
	// passBegan has what a pass gives the variables.
	passBegan Event = "pass"
	// listed has the passes of a loop whose query cannot be asked again.
	listed Event = "listed"
	// inDoubt goes ahead of whatever cannot be taken back, and stands until the outcome is known.
	inDoubt Event = "doubt"
	wasDone Event = "done"
	// notDone is a step that ended and left nothing of its own.
	notDone Event = "undone"
	// keptRows has the rejects that a step is about to append although it was rolled back. It says nothing of the step's state.
	keptRows Event = "kept"
)

// Entry is one note of a journal.
type Entry struct {
	Event Event `json:"event"`
	// Step is a path of tasks and passes from the package, for which it is empty.
	Step    string `json:"step,omitempty"`
	Package string `json:"package,omitempty"`
	Task    string `json:"task,omitempty"`
	// Item is what a pass is for. For a task it has the items of all the passes around it.
	Item  string `json:"item,omitempty"`
	Doubt string `json:"doubt,omitempty"`
	// Aside marks a doubt that comes from a run of part of the package. A step that was done stays done.
	Aside bool `json:"aside,omitempty"`
	// Wrote is set if the step changed anything that outlasts the run.
	Wrote bool `json:"wrote,omitempty"`
	// Values has the variables that it set, and Fills the caches in memory that it filled, by place.
	Values Stored          `json:"values,omitempty"`
	Fills  map[string]Fill `json:"fills,omitempty"`
	// Ran names the tasks inside it that succeeded.
	Ran []string `json:"ran,omitempty"`
	// Files has the stamp of each file that it read, or that the pass is for.
	Files map[string]string `json:"files,omitempty"`
	// Changes has the places that a task was to change.
	Changes []string `json:"changes,omitempty"`
	Passes  []Entry  `json:"passes,omitempty"`
	// Kept has rejects, by destination.
	Kept map[string]flow.Prints `json:"kept,omitempty"`
}

// Fill is how a cache in memory was filled: by which task, with which variables.
type Fill struct {
	Package string `json:"package"`
	Task    string `json:"task"`
	Values  Stored `json:"values,omitempty"`
}

// Stored is some variables' values, by name.
type Stored map[string]StoredValue

// StoredValue is a value as text.
type StoredValue struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
	Null bool   `json:"null,omitempty"`
	// Running is set if it was worked out from the value before, as a running total is.
	Running bool `json:"running,omitempty"`
}

func store(values spec.Values) Stored {
	stored := Stored{}
	for name, value := range values {
		if value == nil {
			continue
		}
		kept := StoredValue{Type: value.Type.String(), Null: value.IsNull(0)}
		if !kept.Null {
			kept.Text = string(value.AppendText(nil, 0))
		}
		stored[name] = kept
	}
	return stored
}

func (s Stored) values() (spec.Values, error) {
	values := spec.Values{}
	for name, kept := range s {
		t, err := column.ParseType(kept.Type)
		if values[name] = null(t); err == nil && !kept.Null {
			values[name], err = column.ParseValue(kept.Text, t)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot restore the variable %s: %w", name, err)
		}
	}
	return values, nil
}

// WithTexts returns a copy of the entry in which change has been applied to each value, item, path and doubt.
func (e Entry) WithTexts(change func(string) string) Entry {
	changed := func(values Stored) Stored {
		copied := Stored{}
		for name, value := range values {
			value.Text = change(value.Text)
			copied[name] = value
		}
		return copied
	}
	fills, passes := map[string]Fill{}, []Entry(nil)
	for place, fill := range e.Fills {
		fills[place] = Fill{fill.Package, fill.Task, changed(fill.Values)}
	}
	for _, pass := range e.Passes {
		passes = append(passes, pass.WithTexts(change))
	}
	files, changes := map[string]string{}, []string(nil)
	for path, stamp := range e.Files {
		files[change(path)] = stamp
	}
	for _, place := range e.Changes {
		changes = append(changes, change(place))
	}
	e.Item, e.Doubt, e.Values, e.Fills, e.Passes = change(e.Item), change(e.Doubt), changed(e.Values), fills, passes
	e.Files, e.Changes = files, changes
	return e
}

// stampsOf returns, for those paths that are files, something that changes with their content.
func stampsOf(paths ...string) map[string]string {
	stamps := map[string]string{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			stamps[path] = fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
		}
	}
	return stamps
}

// hasChanged reports whether there is a file at a path, other than the one that had the stamp.
func hasChanged(path, stamp string) bool {
	now, exists := stampsOf(path)[path]
	return exists && now != stamp
}
