// Package scope makes a piece of work all or nothing. A scope owns the database
// sessions and staged files that its components write to, and alone commits them.
// Scopes nest, so that many tasks can be one transaction, or one dry run.
package scope

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"sluice/engine/spec"
)

// Outcome is what became of a target.
type Outcome string

// The outcomes.
const (
	Unchanged Outcome = "unchanged"
	Committed Outcome = "committed"
	// Partial is a database that has committed some rows, and not those after them.
	Partial Outcome = "partial"
	Unknown Outcome = "unknown"
)

// Target is a database or file that a scope writes.
type Target struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Rows is how many rows were written and committed ahead of the rest, if those did not follow.
	Rows int64 `json:"rows,omitempty"`
}

// Scope is the uncommitted work of a task, or of all the tasks in a transaction.
// The zero Scope is ready; the caller must Close it.
type Scope struct {
	// BeforeCommit, if set, is called just before anything is committed for good.
	BeforeCommit func()

	outer *Scope
	dry   bool
	// These three are used in the outermost scope only. onStop has something called if the run is stopped.
	servers spec.Servers
	awaits  func(folder string) bool
	onStop  func(do func()) (never func() bool)

	// whole has the files that scopes inside this one have handed over, which later ones read.
	whole []File
	// read has, in the outermost scope, the atomicfile.Version in which each file was first opened.
	read sync.Map
	// disturbed is the first file that changed while it was open.
	disturbed atomic.Pointer[string]

	mu    sync.Mutex
	uses  []*use
	files []File
	// targets outlives the uses and files, which go to the outer scope.
	targets  []Target
	skipped  []Skip
	declined error
}

// Nest returns a scope inside s, or an outermost one if s is nil. It sees the work of those around
// it. Its Commit hands its own work to s, and without that its Close undoes just that work.
// Until it is closed, s and the others inside s must rest.
func (s *Scope) Nest() *Scope { return &Scope{outer: s, dry: s.IsDry()} }

// IsNested reports whether the scope's sessions and files must outlast it.
func (s *Scope) IsNested() bool { return s != nil && s.outer != nil }

func (s *Scope) outermost() *Scope {
	for s.outer != nil {
		s = s.outer
	}
	return s
}

type contextKey struct{}

// Context returns a context in which tables and files are described as the scope has left them.
// That must be done before its own work starts. Once ctx ends, the whole transaction may be given up.
func (s *Scope) Context(ctx context.Context) context.Context {
	if s == nil {
		return ctx
	}
	outermost := s.outermost()
	outermost.onStop = func(do func()) func() bool { return context.AfterFunc(ctx, do) }
	return context.WithValue(spec.WithServers(ctx, &outermost.servers), contextKey{}, s)
}

// From returns the scope of a context that Context made, or nil.
func From(ctx context.Context) *Scope {
	s, _ := ctx.Value(contextKey{}).(*Scope)
	return s
}

// Commit syncs the files, checks and commits the databases, and then renames the files: the steps
// most likely to fail come first. A stop is heeded up to the first commit.
// A nested scope instead leaves all that to the one around it.
func (s *Scope) Commit(ctx context.Context) error {
	if s.dry && s.outer == nil {
		return errors.New("a dry run never commits")
	}
	for _, each := range s.uses {
		if each.lost != nil {
			return each.lost
		}
	}
	files := slices.Concat(s.whole, s.files)
	if err := syncAll(ctx, files); err != nil {
		return err
	}
	if s.outer != nil {
		return s.handOver(ctx, files)
	}
	release, err := s.takeTurn(ctx, files)
	if err != nil {
		return err
	}
	defer release()
	writers := slices.DeleteFunc(slices.Clone(s.uses), func(each *use) bool { return !each.writes })
	// The first needs no check, since nothing has changed if its commit fails.
	for _, later := range writers[min(1, len(writers)):] {
		if err := later.Check(ctx); err != nil {
			return s.withOutcomes(cannotCommit(later.database, err))
		}
	}
	s.announce()
	for _, each := range writers {
		if err := s.commitOne(ctx, each); err != nil {
			return s.withOutcomes(err)
		}
		*s.target(each.database) = Target{Name: each.database, Outcome: Committed}
	}
	for _, f := range files {
		if err := f.Commit(); err != nil {
			return s.withOutcomes(err)
		}
		s.target(f.Target()).Outcome = Committed
	}
	return nil
}

func (s *Scope) announce() {
	if s.BeforeCommit != nil {
		s.BeforeCommit()
	}
}

// handOver gives the outer scope the work. The steps that can find fault with it come while it can still be undone.
func (s *Scope) handOver(ctx context.Context, files []File) error {
	for _, each := range s.uses {
		if err := s.settle(ctx, each); err != nil {
			return err
		}
	}
	for len(s.uses) > 0 {
		first := s.uses[0]
		s.uses = s.uses[1:]
		if err := s.outer.takeUse(ctx, first); err != nil {
			return err
		}
	}
	for _, f := range files {
		s.outer.takeFile(f)
	}
	s.whole, s.files = nil, nil
	return nil
}

func (s *Scope) withOutcomes(err error) error {
	var outcomes []string
	for _, target := range s.Targets() {
		outcomes = append(outcomes, fmt.Sprintf("%s is %s", target.Name, target.Outcome))
	}
	return fmt.Errorf("%w (%s)", err, strings.Join(outcomes, "; "))
}

// target returns the entry for a database or file, which it adds if need be.
func (s *Scope) target(name string) *Target {
	i := slices.IndexFunc(s.targets, func(target Target) bool { return target.Name == name })
	if i < 0 {
		i, s.targets = len(s.targets), append(s.targets, Target{Name: name, Outcome: Unchanged})
	}
	return &s.targets[i]
}

// Targets lists what the scope writes, databases first, and what has become of each so far.
// Those of a nested scope stay unchanged; the outermost has their outcome.
func (s *Scope) Targets() []Target { return slices.Clone(s.targets) }

// Close undoes whatever was not committed. It may be called again.
func (s *Scope) Close() {
	for _, each := range s.uses {
		s.undo(each, s.standsForCommit())
	}
	for _, f := range slices.Concat(s.whole, s.files) {
		f.Discard()
	}
	s.uses, s.whole, s.files = nil, nil, nil
}
