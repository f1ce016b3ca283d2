package history

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"sluice/engine/control"
	"sluice/project"
)

// longestSync is how long a commit waits for the journal. A disk that is merely busy answers sooner.
const longestSync = 10 * time.Second

// scribe writes a run's journal, from a goroutine of its own.
type scribe struct {
	store        *Store
	series, path string
	// head is nil if the run resumes a journal, whose file and lock it then has from the start.
	head *head
	file *os.File
	lock *flock.Flock
	// opening is written ahead of the first entry.
	opening []line
	conceal func(string) string

	queue chan request
	// abandoned is closed, and cause set, once the journal cannot be relied on.
	abandoned chan struct{}
	abandon   sync.Once
	cause     error
}

// request is an entry to write, or with none the end of the run. done, if set, is closed once that is on disk.
type request struct {
	entry     *control.Entry
	succeeded bool
	done      chan struct{}
}

func (s *scribe) serve() {
	for next := range s.queue {
		if next.entry == nil {
			s.close(next.succeeded)
		} else if s.trouble() == nil {
			s.giveUp(s.append(next))
		}
		if next.done != nil {
			close(next.done)
		}
	}
}

// write is a control.Journal's.
func (s *scribe) write(entry control.Entry, durable bool) {
	next := request{entry: &entry}
	if durable {
		next.done = make(chan struct{})
	}
	s.submit(next)
}

// finish writes what is left, and says why the run cannot be resumed, if it cannot.
func (s *scribe) finish(succeeded bool) error {
	s.submit(request{succeeded: succeeded, done: make(chan struct{})})
	close(s.queue)
	return s.trouble()
}

func (s *scribe) submit(next request) {
	limit := longestSync
	if s.trouble() != nil && next.entry != nil {
		return
	} else if s.trouble() != nil {
		limit = lockWait
	}
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case s.queue <- next:
		if next.done == nil {
			return
		}
		select {
		case <-next.done:
			return
		case <-timer.C:
		}
	case <-timer.C:
	}
	s.giveUp(errors.New("its disk does not answer"))
}

func (s *scribe) trouble() error {
	select {
	case <-s.abandoned:
		return s.cause
	default:
		return nil
	}
}

// giveUp, for an error, removes the journal: the run goes on, and a resume would take what it then commits for undone.
func (s *scribe) giveUp(err error) {
	if err == nil {
		return
	}
	s.abandon.Do(func() {
		within(lockWait, func() {
			// Windows does not remove a file that is open. An empty journal counts as damaged.
			_ = os.Truncate(s.path, 0)
			_ = removeJournal(s.path)
		})
		s.cause = fmt.Errorf("this run cannot be resumed, because its journal could not be written: %w", err)
		close(s.abandoned)
	})
}

func (s *scribe) append(next request) error {
	if s.file == nil {
		if err := s.create(); err != nil {
			return err
		}
	}
	var text []byte
	for _, each := range append(s.opening, line{Entry: next.entry}) {
		if each.Entry != nil {
			each.Entry = new(each.Entry.WithTexts(s.conceal))
		}
		text = append(append(text, project.Compact(each)...), '\n')
	}
	s.opening = nil
	if _, err := s.file.Write(text); err != nil || next.done == nil {
		return err
	}
	return s.file.Sync()
}

func (s *scribe) create() (err error) {
	s.store.supersede(s.series, s.head.Parameters)
	if s.lock, err = lock(s.path + lockExtension); s.lock == nil {
		return cmp.Or(err, os.ErrExist)
	}
	s.file, err = os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_EXCL, 0o600)
	return err
}

// close keeps the journal of a run that succeeded only to show that an older one is not the latest.
func (s *scribe) close(succeeded bool) {
	if s.file != nil {
		if succeeded {
			_, _ = s.file.Write(append(project.Compact(line{Succeeded: true}), '\n'))
		}
		_ = s.file.Close()
	}
	if s.lock == nil {
		return
	}
	_ = s.lock.Unlock()
	if s.trouble() != nil || succeeded && len(s.store.journals(s.series)) == 1 {
		_ = removeJournal(s.path)
	}
}

// within does something, and reports whether that ended in time. If not, it goes on alone.
func within(limit time.Duration, do func()) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		do()
	}()
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
