package control

import (
	"cmp"
	"slices"
	"time"

	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/project"
)

// mostListed bounds each list that a task's runs add to, so that a long loop leaves a short report.
const mostListed = 100

// record is what a run knows of one task, over all the times that it has run. Its Run's mutex guards it.
type record struct {
	pkg *project.Package
	// task is nil for the root, which stands for the package.
	task    *project.Task
	onError bool
	// inside has the records of the tasks that it holds or runs.
	inside []*record

	// state is that of its latest turn.
	state   flow.State
	started time.Time
	ended   time.Time
	elapsed time.Duration
	// Of its runs, failures failed, and undone succeeded but were rolled back.
	runs, failures, undone int
	// retries counts the attempts that were followed by another, and earlier the turns that a run before this one has done.
	retries, earlier int
	// withheld is set if a dry run skips it.
	withheld     bool
	irreversible bool
	skips        []scope.Skip

	// execution is the data flow under way, and progress the sum of those that have ended.
	execution *flow.Execution
	progress  flow.Progress
	// counts are its own over all runs, and latest those of the last.
	counts, latest flow.Counts
	// lost sums the counts of the runs that failed or were rolled back.
	lost    tally
	targets []scope.Target
	// moreTargets is set if it wrote more than those.
	moreTargets bool
	// keepsakes are those of its run under way, whose own scope had latestTargets. keptRows is what they have come to.
	keepsakes     []keepsake
	latestTargets []scope.Target
	keptRows      []Kept
	loop          *LoopReport
	quota         logQuota
}

func (r *record) name() string {
	if r.task == nil {
		return ""
	}
	return r.task.Name
}

// inner returns the record of a task that this one holds or runs.
func (r *record) inner(pkg *project.Package, task *project.Task) *record {
	i := slices.IndexFunc(r.inside, func(other *record) bool { return other.task == task })
	if i < 0 {
		holder := &pkg.Container
		if r.pkg == pkg && r.task != nil {
			holder = &r.task.Container
		}
		i, r.inside = len(r.inside), append(r.inside, &record{pkg: pkg, task: task, state: flow.Waiting, lost: tally{}, onError: !holder.Holds(task.Name)})
	}
	return r.inside[i]
}

// expect lists some tasks, and those that they hold, as waiting.
func (r *record) expect(s setting, pkg *project.Package, tasks *project.ControlFlow) {
	for _, task := range s.arrowsOf(pkg, tasks).order {
		r.inner(pkg, task).expect(s, pkg, &task.ControlFlow)
	}
}

// walk visits the records inside this one, each ahead of its own.
func (r *record) walk(depth int, visit func(inner, outer *record, depth int)) {
	for _, inner := range r.inside {
		visit(inner, r, depth)
		inner.walk(depth+1, visit)
	}
}

func (r *record) begin(now time.Time) { r.state, r.started, r.runs = flow.Running, now, r.runs+1 }

// end returns the counts of the run that it ends.
func (r *record) end(state flow.State) tally {
	counted := r.latestTally()
	r.ended = time.Now()
	r.progress, r.execution, r.latest = r.sum(), nil, nil
	if r.state, r.elapsed = state, r.elapsed+time.Since(r.started); state == flow.Failed {
		r.failures++
		r.lost.add(counted)
	}
	return counted
}

// status is one state for all the task's runs.
func (r *record) status() flow.State {
	switch {
	case r.runs == 0 && r.earlier > 0:
		return DoneEarlier
	case r.runs == 0 || r.state == flow.Running || r.state == flow.Stopped:
		return r.state
	case r.failures > 0:
		return flow.Failed
	case r.undone == r.runs:
		return RolledBack
	case r.withheld:
		return flow.Skipped
	}
	return flow.Done
}

func (r *record) startPass(number, total int, item string) {
	r.loop = cmp.Or(r.loop, new(LoopReport))
	r.loop.Pass, r.loop.Of, r.loop.Item = number, total, item
	r.loop.Passes++
}

func (r *record) failPass(failed FailedPass) {
	if r.loop.Failures++; len(r.loop.Failed) < mostListed {
		r.loop.Failed = append(r.loop.Failed, failed)
	}
}

func (r *record) addTargets(targets []scope.Target) {
	for _, target := range targets {
		switch i := slices.IndexFunc(r.targets, func(other scope.Target) bool { return other.Name == target.Name }); {
		case i >= 0:
			if r.targets[i].Rows += target.Rows; weightOf(target.Outcome) > weightOf(r.targets[i].Outcome) {
				r.targets[i].Outcome = target.Outcome
			}
		case len(r.targets) < mostListed || weightOf(target.Outcome) > weightOf(scope.Committed):
			if weightOf(target.Outcome) == 0 {
				target.Outcome = scope.Unchanged
			}
			r.targets = append(r.targets, target)
		default:
			r.moreTargets = true
		}
	}
}
