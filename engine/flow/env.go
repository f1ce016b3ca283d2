package flow

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"sluice/engine/column"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/engine/spill"
)

// Env is a running component's view of its run. Its methods may be called from any goroutine.
type Env struct {
	// InputRows is the size of the input, if the plan asked for WholeInput.
	InputRows int64
	// Survey has seen all of the input, if the plan asked for one.
	Survey Survey
	// Gathered is the step that has taken the last input, if the plan has one.
	Gathered Step

	run  *shared
	node *Node
	// busy runs while the component is at work, and reading while its own rows are on their way.
	busy, reading stopwatch

	mu     sync.Mutex
	state  State
	counts Counts
	// share is how much of its source has been fetched, if that is known.
	share float64
	// cache and misses are what the component has last said of them.
	cache  func() *CacheUse
	misses *Misses
	// earlyCommits is how often its database had committed early when it was done.
	earlyCommits int
	// deferred are called when its last stage ends.
	deferred []func()
	// firstIgnored is the earliest row error that was ignored.
	firstIgnored   error
	firstIgnoredAt column.Origin
}

// Scope owns what the component writes.
func (e *Env) Scope() *scope.Scope { return e.run.Scope }

// Memory has what tasks leave for later ones of the same run, by place. It is nil outside a run.
func (e *Env) Memory() *sync.Map { return e.run.Memory }

// Budget is the run's memory and its room on disk.
func (e *Env) Budget() *spill.Budget { return e.run.Budget }

// IsTrial reports whether the rows are only a preview, for which nothing is written and no row fails the data flow.
func (e *Env) IsTrial() bool { return e.run.trial }

// Assign gives a variable a new value, which counts once the task has succeeded.
func (e *Env) Assign(name string, value *column.Vector) {
	e.run.mu.Lock()
	defer e.run.mu.Unlock()
	e.run.assigned[name] = value
}

// Workers is how many goroutines carry batches, or share the work of Each.
func (e *Env) Workers() int { return e.run.Workers }

// Each calls work with every number below count, on all cores. worker is below Workers, and has one call at a time.
func (e *Env) Each(ctx context.Context, count int, work func(worker, i int) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for worker := range min(count, e.run.Workers) {
		group.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < count && err == nil; i = int(next.Add(1)) - 1 {
				if err = ctx.Err(); err == nil {
					err = Guard(func() error { return work(worker, i) })
				}
			}
			return err
		})
	}
	return group.Wait()
}

// Defer has something freed once the component is done with, however it ends.
func (e *Env) Defer(free func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.deferred = append(e.deferred, free)
}

// ShowCache gives progress reports a way to ask, from any goroutine, how the component holds its reference.
func (e *Env) ShowCache(use func() *CacheUse) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cache = use
}

// ShowMisses adds to progress reports why rows found no match.
func (e *Env) ShowMisses(misses *Misses) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.misses = misses
}

// BatchRows is about how many rows a source should put in a batch.
func (e *Env) BatchRows() int { return e.run.BatchRows }

// Writes reports whether any component of the data flow writes to the place.
func (e *Env) Writes(place string) bool { return slices.Contains(e.run.writes, spec.Physical(place)) }

// Logf adds a line to the run's log.
func (e *Env) Logf(format string, args ...any) { e.log("", format, args) }

// Warnf adds a warning to the run's log and report.
func (e *Env) Warnf(format string, args ...any) { e.log(spec.Warning, format, args) }

func (e *Env) log(severity spec.Severity, format string, args []any) {
	if e.run.Log != nil {
		e.run.Log(severity, e.node.Name, fmt.Sprintf(format, args...))
	}
}

// Declare makes counts show, in this order, even while they are zero.
func (e *Env) Declare(names ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, name := range names {
		if e.counts.find(name) < 0 {
			e.counts = append(e.counts, Count{Name: name})
		}
	}
}

// Count adds to one of the component's counts.
func (e *Env) Count(name string, n int64) {
	if n == 0 {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if i := e.counts.find(name); i >= 0 {
		e.counts[i].Value += n
	} else {
		e.counts = append(e.counts, Count{name, n})
	}
}

// NewOrigins returns the source number for rows described as prefix and a number, as in "sales.csv line".
func (e *Env) NewOrigins(prefix string) int {
	e.run.mu.Lock()
	defer e.run.mu.Unlock()
	e.run.sources = append(e.run.sources, prefix)
	return len(e.run.sources) - 1
}

// Place describes where a row came from.
func (e *Env) Place(origin column.Origin) string {
	e.run.mu.Lock()
	defer e.run.mu.Unlock()
	return fmt.Sprintf("%s %d", e.run.sources[origin.Source()], origin.Line())
}

func (e *Env) noteIgnored(fault column.Fault, origin column.Origin) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.firstIgnored == nil || origin < e.firstIgnoredAt {
		e.firstIgnored, e.firstIgnoredAt = e.RowError(fault, origin), origin
	}
}

func (e *Env) setState(state State) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.state = state
}

// release frees what the component has deferred.
func (e *Env) release() {
	// After a panic in one, the call that ends the run frees the rest.
	for e.Gathered = nil; len(e.deferred) > 0; {
		free := e.deferred[0]
		e.deferred[0], e.deferred = nil, e.deferred[1:]
		free()
	}
}
