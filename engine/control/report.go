package control

import (
	"slices"
	"time"

	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// Report is a snapshot of a run. Its JSON is the file that --report writes.
type Report struct {
	Status  flow.State `json:"status"`
	Seconds float64    `json:"seconds"`
	Package string     `json:"package"`
	// Environment names the one that was chosen, if any.
	Environment string `json:"environment,omitempty"`
	// Refused is set if the package had errors, so that no task started.
	Refused bool `json:"-"`
	DryRun  bool `json:"dryRun,omitempty"`
	// Overlapped is set if it was refused because another run of the package was under way.
	Overlapped bool `json:"overlapped,omitempty"`
	// Halt is set while the run waits at a breakpoint.
	Halt *Halt `json:"-"`
	// Skipped lists what a dry run has left out, because it could not be undone.
	Skipped []Skipped `json:"skipped,omitempty"`
	// Tasks are those at every depth, each container ahead of its own. Those of an
	// on-error flow or a child package are listed once that has started.
	Tasks    []TaskReport   `json:"tasks"`
	Paths    []PathReport   `json:"paths"`
	Problems []spec.Problem `json:"problems"`
	Log      []Line         `json:"log"`
}

// RolledBack is the state of a task that succeeded, in a transaction that did not.
const RolledBack flow.State = "rolled-back"

// TaskReport is how far one task has come. In a loop, its paths are sums over all its runs, and its counts over those that were kept.
type TaskReport struct {
	Name string `json:"name"`
	// Package is set for a task of a child package.
	Package string `json:"package,omitempty"`
	// Parent is the task that holds or runs it, and Depth is how many do.
	Parent  string     `json:"parent,omitempty"`
	Depth   int        `json:"depth,omitempty"`
	OnError bool       `json:"onError,omitempty"`
	Status  flow.State `json:"status"`
	Seconds float64    `json:"seconds"`
	// Runs is how often it has started. Of those, Failures failed, and Undone succeeded but were rolled back.
	Runs     int `json:"runs"`
	Failures int `json:"failures,omitempty"`
	Undone   int `json:"rolledBack,omitempty"`
	// Retries counts the failed attempts that were followed by another. Earlier counts the runs that were skipped on resuming.
	Retries int `json:"retries,omitempty"`
	Earlier int `json:"doneEarlier,omitempty"`
	// Loop is set for a loop that has had a pass.
	Loop *LoopReport `json:"loop,omitempty"`
	// Counts are those of a task that is not a data flow.
	Counts     flow.Counts              `json:"counts,omitempty"`
	Components []flow.ComponentProgress `json:"components,omitempty"`
	// Targets says what became of each file and database that the task writes, once it has ended.
	Targets []scope.Target `json:"targets,omitempty"`
	// Kept is what its destinations have written although it, or its transaction, was rolled back.
	Kept []Kept `json:"kept,omitempty"`
	// MoreTargets is set if there were too many to list.
	MoreTargets bool `json:"moreTargets,omitempty"`
	// Paths are the task's own among the report's.
	Paths []PathReport `json:"-"`

	// skipped is why a dry run left the task out.
	skipped string
	// opaque is set if it may have changed more than its targets.
	opaque bool
}

// LoopReport is how far a loop has come.
type LoopReport struct {
	// Pass is the number of the current or latest pass, and Item what that is for.
	Pass int    `json:"pass"`
	Item string `json:"item,omitempty"`
	// Of is how many there are to be, or 0 if that is not known.
	Of int `json:"of,omitempty"`
	// Passes and Failures count over all the times that the loop has run. Failed has the first of those failures.
	Passes   int          `json:"passes"`
	Failures int          `json:"failures,omitempty"`
	Failed   []FailedPass `json:"failed,omitempty"`
	// Earlier counts the passes that were skipped on resuming, which are not among Passes.
	Earlier int `json:"doneEarlier,omitempty"`
}

// FailedPass is a pass of a loop, and the task that failed in it.
type FailedPass struct {
	Pass    int    `json:"pass"`
	Item    string `json:"item,omitempty"`
	Task    string `json:"task"`
	Message string `json:"message"`
}

// Skipped is a task, or one component of it, that a dry run has left out.
type Skipped struct {
	// Package is set for a task of a child package.
	Package   string `json:"package,omitempty"`
	Task      string `json:"task"`
	Component string `json:"component,omitempty"`
	Reason    string `json:"reason"`
}

// PathReport is the rows that have taken one path of a task.
type PathReport struct {
	// Package is set for a task of a child package.
	Package string `json:"package,omitempty"`
	Task    string `json:"task"`
	flow.PathProgress
}

// Line is one entry of a run's log. Its severity is empty for plain information.
type Line struct {
	Time time.Time `json:"time"`
	spec.Problem
}

// Refusal returns the report of a run that could not be started.
func Refusal(cause error) *Report {
	problems := []spec.Problem{{Severity: spec.Error, Message: cause.Error()}}
	return &Report{Status: flow.Failed, Refused: true, Tasks: []TaskReport{}, Paths: []PathReport{}, Problems: problems, Log: []Line{}}
}

// RowsRead is the number of rows that all sources have given.
func (r *Report) RowsRead() (rows int64) {
	for _, path := range r.Paths {
		if path.FromSource {
			rows += path.Rows
		}
	}
	return rows
}

// Task returns the report of the named task of the package that was run, or nil.
func (r *Report) Task(name string) *TaskReport {
	for i := range r.Tasks {
		if r.Tasks[i].Name == name && r.Tasks[i].Package == "" {
			return &r.Tasks[i]
		}
	}
	return nil
}

// ChangeTexts applies change to each text that a parameter or variable may have gone into, but not to the run's own copy.
func (r *Report) ChangeTexts(change func(string) string) {
	each := func(texts ...*string) {
		for _, text := range texts {
			*text = change(*text)
		}
	}
	for i := range r.Log {
		each(&r.Log[i].Message, &r.Log[i].SQL, &r.Log[i].Row)
	}
	for i := range r.Problems {
		each(&r.Problems[i].Message, &r.Problems[i].SQL, &r.Problems[i].Row)
	}
	for i := range r.Skipped {
		each(&r.Skipped[i].Reason)
	}
	for i := range r.Tasks {
		task := &r.Tasks[i]
		each(&task.skipped)
		for j := range task.Targets {
			each(&task.Targets[j].Name)
		}
		for j := range task.Kept {
			each(&task.Kept[j].Target)
		}
		if loop := task.Loop; loop != nil {
			each(&loop.Item)
			loop.Failed = slices.Clone(loop.Failed)
			for j := range loop.Failed {
				each(&loop.Failed[j].Item, &loop.Failed[j].Message)
			}
		}
	}
}

// KeptRows is how many rows the task's destinations have kept through a rollback.
func (t *TaskReport) KeptRows() (rows int64) {
	for _, kept := range t.Kept {
		rows += kept.Rows
	}
	return rows
}

// KeptBy is KeptRows for one of them.
func (t *TaskReport) KeptBy(component string) (rows int64) {
	for _, kept := range t.Kept {
		if kept.Component == component {
			rows += kept.Rows
		}
	}
	return rows
}
