package control

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/engine/spill"
	"sluice/project"
)

// Options says how to run a package.
type Options struct {
	flow.Tuning
	// Memory is the budget in bytes for rows that wait.
	Memory int64
	// DryRun does the work in one scope that never commits, and skips what that could not undo.
	DryRun bool
	// Guard, if set, is called first, and may refuse the run. What it returns is called before the run is seen to have ended.
	Guard func() (release func(), err error)
	// OnePass lists loops that are to end after their first pass.
	OnePass []*project.Task
	// Pauses, if set, lets data viewers hold up their paths.
	Pauses *flow.Pauses
	// Breakpoints are the first ones. A run that has any needs someone to call Continue.
	Breakpoints []Breakpoint
	// Journal, if set, is where the run notes its steps, and what it resumes.
	Journal *Journal
	// Cleanse, if set, takes the secrets out of a report, for a task that writes the log somewhere.
	Cleanse func(*Report)
}

// Run is a package being run. Its methods may be called from any goroutine.
type Run struct {
	setting
	pkg     *project.Package
	options Options
	budget  *spill.Budget
	// memory has the caches that have no file, by place.
	memory sync.Map
	// dry is the scope around all of a dry run, or nil.
	dry *scope.Scope
	// forgone is what the tasks that it has skipped would have changed. A dry run has one task under way at a time.
	forgone footprint
	// slots has an element for each task or transaction under way.
	slots chan struct{}
	done  chan struct{}
	// refilling is held while a cache is filled again.
	refilling sync.Mutex

	// mu guards what follows, and every record.
	mu                  sync.Mutex
	started, ended      time.Time
	state               flow.State
	refused, overlapped bool
	// mishandled is set once an on-error flow has failed, which no loop may ignore.
	mishandled bool
	// skips counts the times that a dry run has skipped something.
	skips    int
	root     record
	log      []Line
	debugger debugger
	// surveyed is what the check before the run has looked up, until a task starts or the run halts.
	surveyed spec.Catalog
	// made has the shape of each place that a task has filled for later ones. It is replaced, never changed.
	made map[string]spec.Shape
	// unfilled has the caches in memory that skipped tasks had filled.
	unfilled map[string]Fill
	// logMarks has how far each Write Log task has written.
	logMarks map[taskID]logMark
}

// taskID tells a task from all others of the project.
type taskID struct{ pkg, task string }

// Start runs a package of a project in the background, until it ends or ctx is cancelled. The project must not change meanwhile.
func Start(ctx context.Context, p *project.Project, pkg *project.Package, context flow.Context, options Options) *Run {
	context.Values = withSystem(context.Values, options.past().system())
	r := &Run{
		setting: newSetting(p, context), pkg: pkg, options: options, budget: spill.NewBudget(options.Memory),
		// Two more than the cores, since tasks spend time waiting for servers and disks.
		slots: make(chan struct{}, runtime.GOMAXPROCS(0)+2), done: make(chan struct{}),
		started: time.Now(), state: flow.Running, made: map[string]spec.Shape{}, logMarks: map[taskID]logMark{},
		debugger: debugger{breakpoints: slices.Clone(options.Breakpoints), halts: make(chan struct{}, 1)},
	}
	r.root.pkg = pkg
	r.root.expect(r.setting, pkg, &pkg.ControlFlow)
	go func() {
		defer close(r.done)
		top := frame{run: r, record: &r.root, pkg: pkg, step: &step{entry: Entry{Package: pkg.Name}}}
		state := stateOf(top.conclude(ctx, flow.Guard(func() error { return r.runPackage(ctx, top) })))
		if cause := causeOfStop(ctx); state == flow.Stopped && cause != nil {
			top.note(spec.Problem{Severity: spec.Error, Message: cause.Error()}, false)
		}
		r.budget.Close()
		r.update(func() {
			if r.closeLog(); r.mishandled && state == flow.Done {
				state = flow.Failed
			}
			r.state, r.ended = state, time.Now()
		})
	}()
	return r
}

// ErrOverlap is what a guard's error wraps if another run of the package is under way.
var ErrOverlap = errors.New("another run is under way")

// StopCause is a cause for cancelling a run's context that belongs in its log, such as a time limit.
type StopCause string

func (c StopCause) Error() string { return string(c) }

func causeOfStop(ctx context.Context) error {
	if cause, ok := errors.AsType[StopCause](context.Cause(ctx)); ok {
		return cause
	}
	return nil
}

func (r *Run) runPackage(ctx context.Context, top frame) error {
	if r.options.Guard != nil {
		release, err := r.options.Guard()
		if err != nil {
			r.update(func() { r.refused, r.overlapped = true, errors.Is(err, ErrOverlap) })
			return err
		}
		defer release()
	}
	ctx, closeSpares := sqldb.KeepSpares(ctx)
	defer closeSpares()
	if r.options.DryRun {
		r.dry = scope.Dry(r.awaits)
		defer r.dry.Close()
	}
	context := r.context
	context.Catalog = spec.LiveCatalog(r.dry.Context(ctx))
	plan := planAlone(r.project, r.pkg, context, context.Values)
	if problems := r.options.past().excuse(plan, plan.obstacles()); spec.HasErrors(problems) && ctx.Err() == nil {
		r.update(func() { r.refused = true })
		return top.refuse(problems)
	}
	r.update(func() { r.surveyed = context.Catalog })
	top.scope = r.dry
	top.begin()
	err := top.runPackage(ctx, r.pkg, nil)
	top.end(err)
	return err
}

// obstacles returns the problems of the package, and of those that it is sure to be the one to run.
func (p *Plan) obstacles() []spec.Problem {
	problems := slices.Clone(p.Problems)
	for _, task := range p.Tasks {
		if task.child != nil && !task.disabled && !task.calleeVaries {
			for _, problem := range task.child.obstacles() {
				if !slices.Contains(problems, problem) {
					problems = append(problems, problem)
				}
			}
		}
	}
	return problems
}

// catalogFor returns what to plan a task with, just before it runs. The first need not look again at what the check has just seen.
func (r *Run) catalogFor(ctx context.Context) spec.Catalog {
	var fresh spec.Catalog
	r.update(func() { fresh, r.surveyed = r.surveyed, nil })
	return spec.LiveCatalogAfter(ctx, fresh)
}

// contextFor returns what to plan a task in, just before it runs.
func (r *Run) contextFor(catalog spec.Catalog, v *variables, values spec.Values) flow.Context {
	context := r.context
	context.Catalog, context.Values, context.Variables = catalog, values, v.settable
	r.update(func() { context.Made = r.made })
	return context
}

func (r *Run) noteMade(makes map[string]spec.Shape) {
	if len(makes) > 0 {
		r.update(func() {
			r.made = maps.Clone(r.made)
			maps.Copy(r.made, makes)
		})
	}
}

func (r *Run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// Done is closed once the run has ended and cleaned up.
func (r *Run) Done() <-chan struct{} { return r.done }

// Wait returns the final report.
func (r *Run) Wait() *Report {
	<-r.done
	return r.Report()
}
