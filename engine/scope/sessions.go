package scope

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Session is one open transaction on one database.
type Session interface {
	// Commit ends the transaction. An error that wraps ErrOutcomeUnknown may have committed.
	Commit(ctx context.Context) error
	// Close rolls back what was not committed, and disconnects.
	Close()
	Shared
}

// Shared is what a session needs in order to serve one task after another.
type Shared interface {
	// Save sets a savepoint.
	Save(ctx context.Context, name string) error
	// Release drops a savepoint, and keeps the work since. Undo drops both.
	Release(ctx context.Context, name string) error
	Undo(ctx context.Context, name string) error
	// Tidy frees what a task has left in the session, and puts its settings back.
	// If afresh is set, it also drops what would end with the connection, such as temporary tables.
	Tidy(ctx context.Context, afresh bool) error
	// Check returns the error that a commit would, for constraints that wait until then.
	// Outside a dry run the commit is next, so it may take the locks and the room for that.
	Check(ctx context.Context) error
}

// ErrOutcomeUnknown marks a commit that got no answer.
var ErrOutcomeUnknown = errors.New("the commit went unanswered")

// session is a Session with what all the scopes that use it know of it.
type session struct {
	Session
	database string
	// savepoints counts those that have been set, to give each a name of its own.
	savepoints int
	// earlyCommits counts the times that CommitEarly has really committed.
	earlyCommits int
	// lost is set once work that was handed over is gone.
	lost error
}

// use is a scope's hold on a session.
type use struct {
	*session
	writes bool
	// savepoint is where the scope's work starts. It is empty if all the session's work is the scope's.
	savepoint string
}

func (s *Scope) useOf(database string) *use {
	if i := slices.IndexFunc(s.uses, func(each *use) bool { return each.database == database }); i >= 0 {
		return s.uses[i]
	}
	return nil
}

// inherited returns the session that a scope around s has written a database in, or nil.
func (s *Scope) inherited(database string) *session {
	for outer := s.outer; outer != nil; outer = outer.outer {
		if held := outer.useOf(database); held != nil {
			return held.session
		}
	}
	return nil
}

// Written lists the databases that earlier tasks of the same transaction or dry run have written, and so hold locks in.
func (s *Scope) Written() (databases []string) {
	for ; s.IsNested(); s = s.outer {
		for _, each := range s.outer.uses {
			databases = append(databases, each.database)
		}
	}
	return databases
}

// Session returns the scope's one session on a database: that of a scope around it, or else one from open.
func (s *Scope) Session(ctx context.Context, database string, writes bool, open func() Session) (Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.useOf(database)
	if held == nil {
		if held = (&use{session: s.inherited(database)}); held.session == nil {
			held.session = &session{Session: open(), database: database}
		} else if err := held.save(ctx); err != nil {
			return nil, err
		}
		s.uses = append(s.uses, held)
	}
	if writes && !held.writes {
		held.writes = true
		s.addDatabase(database)
	}
	return held.Session, nil
}

// addDatabase lists a target after the other databases, and before the files.
func (s *Scope) addDatabase(database string) {
	at := slices.IndexFunc(s.targets, func(target Target) bool { return s.useOf(target.Name) == nil })
	if at < 0 {
		at = len(s.targets)
	}
	s.targets = slices.Insert(s.targets, at, Target{Name: database, Outcome: Unchanged})
}

func (u *use) save(ctx context.Context) error {
	if u.lost != nil {
		return u.lost
	}
	u.savepoints++
	u.savepoint = fmt.Sprintf("sluice_scope%d", u.savepoints)
	return u.lose(u.Save(ctx, u.savepoint))
}

// lose takes any error to mean that the transaction is gone, so that no later task can work on or commit a part of it.
func (s *session) lose(err error) error {
	if err != nil && s.lost == nil {
		s.lost = fmt.Errorf("what earlier tasks wrote to %s is lost, because a failure ended their whole transaction: %w", s.database, err)
		s.Close()
	}
	return s.lost
}

// undo takes back the scope's work in the session.
func (s *Scope) undo(u *use, afresh bool) {
	switch {
	case u.lost != nil:
	case u.savepoint == "":
		u.Close()
	default:
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		// After a stop nothing commits, so there is no need to wait for a server.
		if onStop := s.outermost().onStop; onStop != nil {
			defer onStop(cancel)()
		}
		if u.lose(u.Undo(ctx, u.savepoint)) == nil {
			_ = u.lose(u.Tidy(ctx, afresh))
		}
	}
}

// settle readies a session for the task after this one.
func (s *Scope) settle(ctx context.Context, u *use) error {
	if !u.writes {
		return nil
	}
	if s.standsForCommit() {
		if err := u.Check(ctx); err != nil {
			return cannotCommit(u.database, err)
		}
	}
	return u.Tidy(ctx, s.standsForCommit())
}

// takeUse takes over the hold of a scope inside s. One that has only read ends as it does outside a transaction.
func (s *Scope) takeUse(ctx context.Context, inner *use) error {
	if !inner.writes {
		s.undo(inner, false)
		return inner.lost
	}
	if s.useOf(inner.database) != nil {
		return inner.lose(inner.Release(ctx, inner.savepoint))
	}
	s.uses = append(s.uses, inner)
	s.addDatabase(inner.database)
	return nil
}

func cannotCommit(database string, err error) error {
	return fmt.Errorf("cannot commit %s: %w", database, err)
}

// commitPatience is how long a stop waits for the answer to a commit.
var commitPatience = 15 * time.Second

func (s *Scope) commitOne(ctx context.Context, u *use) error {
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	patience := commitPatience
	defer context.AfterFunc(ctx, func() { time.AfterFunc(patience, giveUp) })()
	err := u.Commit(patient)
	if err == nil {
		return nil
	}
	if patient.Err() != nil {
		// The session's own error would pass for that of a stop, which changes nothing.
		err = fmt.Errorf("%w for %s after the stop, so look in the database before running this again", ErrOutcomeUnknown, patience)
	}
	if errors.Is(err, ErrOutcomeUnknown) {
		s.target(u.database).Outcome = Unknown
	}
	return cannotCommit(u.database, err)
}

// CommitEarly commits what one database has been given so far, which is so many more rows than last time.
// Inside a transaction it does nothing. In a dry run later tasks see those rows even if this one fails.
func (s *Scope) CommitEarly(ctx context.Context, database string, rows int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	early := s.useOf(database)
	if s.standsForCommit() {
		if err := early.Check(ctx); err != nil {
			return cannotCommit(database, err)
		}
		done := *early
		if err := s.outer.takeUse(ctx, &done); err != nil {
			return err
		}
		return early.save(ctx)
	}
	if s.outer != nil || s.dry {
		return nil
	}
	s.announce()
	if err := s.commitOne(ctx, early); err != nil {
		return err
	}
	early.earlyCommits++
	target := s.target(database)
	target.Outcome, target.Rows = Partial, target.Rows+rows
	return nil
}

// EarlyCommits is how often CommitEarly has committed a database. It must be asked before Close.
func (s *Scope) EarlyCommits(database string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held := s.useOf(database); held != nil {
		return held.earlyCommits
	}
	return 0
}
