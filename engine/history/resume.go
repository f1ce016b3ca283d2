package history

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/project"
)

// Resume asks to go on with the latest run of a package in an environment, among those that had the arguments given.
type Resume struct {
	// Settled has the user's word on tasks that are in doubt or have failed: true if one is done, false to run it again.
	Settled map[string]bool
}

// DoubtError refuses to resume until the user has settled some doubts.
type DoubtError struct{ Doubts []control.Doubt }

func (e *DoubtError) Error() string {
	var parts []string
	for _, doubt := range e.Doubts {
		parts = append(parts, doubt.Name+": "+doubt.Reason)
	}
	return "cannot resume without guessing. " + strings.Join(parts, ". ")
}

// Resumable is a run that can be resumed.
type Resumable struct {
	// Started is when the first of its attempts did.
	Started time.Time
	// Doubts must be settled first.
	Doubts []control.Doubt
	// Secrets names the parameters that it was given, which the history has not kept and the document lacks.
	Secrets []string

	// document has the arguments that it was given.
	document engine.Document
	journal  *journal
	past     *control.Past
}

// Is reports whether a run in the history is the one that would be resumed.
func (r *Resumable) Is(run *Run) bool { return run.token == r.journal.token }

// Resumable returns the run that a resume would go on with, or else why that would be refused. It changes nothing.
func (s *Store) Resumable(document engine.Document, pkg string) (*Resumable, error) {
	path, err := s.latest(document, pkg)
	if err != nil {
		return nil, err
	} else if isHeld(path + lockExtension) {
		return nil, errUnderWay
	}
	return recall(path, document, pkg)
}

var errUnderWay = errors.New("cannot resume: the latest run is still under way")

// latest returns the path of the journal to go on with.
func (s *Store) latest(document engine.Document, pkg string) (string, error) {
	if s.absent != nil {
		return "", fmt.Errorf("cannot resume without a history: %w", s.absent)
	}
	now, _ := parametersOf(document)
	paths := s.journals(seriesOf(&Run{Project: ProjectOf(document), Package: pkg, Environment: document.Environment}))
	for _, path := range paths {
		j, err := readJournal(path, false)
		if err != nil || !slices.ContainsFunc(differences(j.Parameters, now), func(name string) bool {
			_, given := document.Arguments[name]
			return given
		}) {
			return path, nil
		}
	}
	if paths == nil {
		return "", nothingToResume(document, pkg)
	}
	// Reading it will tell which parameter differs.
	return paths[0], nil
}

func nothingToResume(document engine.Document, pkg string) error {
	if document.Environment != "" {
		pkg += " in " + document.Environment
	}
	return fmt.Errorf("there is nothing to resume: the latest run of %s succeeded, started no task, or is not on record", pkg)
}

func recall(path string, document engine.Document, pkg string) (*Resumable, error) {
	j, err := readJournal(path, true)
	if err != nil {
		return nil, fmt.Errorf("cannot resume from the journal %s: %w", path, err)
	} else if j.succeeded {
		return nil, nothingToResume(document, pkg)
	}
	r := &Resumable{Started: j.Started.Local(), document: document, journal: j}
	r.document.Arguments = map[string]string{}
	for _, name := range j.Given {
		if _, again := document.Arguments[name]; j.Parameters[name] != hidden {
			r.document.Arguments[name] = j.Parameters[name]
		} else if !again {
			r.Secrets = append(r.Secrets, name)
		}
	}
	maps.Copy(r.document.Arguments, document.Arguments)
	now, secrets := parametersOf(r.document)
	changed := differences(j.Design, designOf(document, pkg))
	for _, name := range differences(j.Parameters, now) {
		// A parameter that is new, or gone, is in no package that has stayed the same.
		if before, had := j.Parameters[name]; had && before != hidden && slices.Contains(project.Names(document.Project.Parameters), name) {
			changed = append(changed, fmt.Sprintf("the parameter %s (it was %q)", name, before))
		}
	}
	if len(changed) > 0 {
		return nil, fmt.Errorf("cannot resume the run of %s: %s %s changed since; undo that, or run from the start",
			r.Started.Format(time.DateTime), english.WordSeries(changed, "and"), english.PluralWord(len(changed), "has", "have"))
	}
	reveal := secrets.unmarker()
	for i, entry := range j.entries {
		j.entries[i] = entry.WithTexts(reveal)
	}
	r.past = control.Recall(j.entries)
	r.Doubts = r.past.Doubts()
	return r, nil
}

// reopen takes the journal to go on with, and has the scribe continue it.
func (s *scribe) reopen(document engine.Document, pkg string, resume *Resume) (r *Resumable, err error) {
	if s.path, err = s.store.latest(document, pkg); err != nil {
		return nil, err
	}
	if s.lock, err = lock(s.path + lockExtension); err != nil {
		return nil, fmt.Errorf("cannot resume: %w", err)
	} else if s.lock == nil {
		return nil, errUnderWay
	}
	defer func() {
		if err != nil {
			s.close(false)
		}
	}()
	if r, err = recall(s.path, document, pkg); err != nil {
		return nil, err
	} else if r.Secrets != nil {
		return nil, fmt.Errorf("cannot resume: the history keeps no secret, so give %s again", english.WordSeries(r.Secrets, "and"))
	}
	entries, err := r.past.Settle(resume.Settled)
	if err != nil {
		return nil, fmt.Errorf("cannot settle that: %w", err)
	} else if doubts := r.past.Doubts(); doubts != nil {
		return nil, &DoubtError{doubts}
	}
	for i := range entries {
		s.opening = append(s.opening, line{Entry: &entries[i]})
	}
	// If this run could not add to the journal, the next would repeat its work.
	if s.file, err = r.journal.reopen(s.path); err != nil {
		return nil, fmt.Errorf("cannot resume: %w", err)
	}
	return r, nil
}
