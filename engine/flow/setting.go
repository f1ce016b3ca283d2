package flow

import (
	"cmp"
	"runtime"
	"sync"

	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/engine/spill"
)

// Tuning changes how much time and memory a run takes, and never its result. Zero means the default.
type Tuning struct {
	// BatchRows is about how many rows move together.
	BatchRows int
	// Workers is the number of goroutines that carry batches.
	Workers int
}

// DefaultBatchRows keeps a batch of typical rows within a core's own cache.
const DefaultBatchRows = 4096

// serverBatchRows is for a data flow in which each batch waits for a server, which is idle between them.
const serverBatchRows = 4 * DefaultBatchRows

// Setting is what a data flow runs in.
type Setting struct {
	Tuning
	Scope  *scope.Scope
	Budget *spill.Budget
	// Memory has what tasks leave for later ones of the same run, by place.
	Memory *sync.Map
	// Keeps is set if the caller takes Execution.Keepsakes.
	Keeps bool
	// KeptBefore has, by destination, the rows that the runs which this one resumes have kept of this very step.
	KeptBefore map[string]Prints
	// Log receives a component's remarks, from any goroutine. Severity is empty for plain information.
	Log func(severity spec.Severity, component, message string)
}

// shared is the run state that all components of a data flow have in common.
type shared struct {
	Setting
	writes []string
	trial  bool
	// salvage is set while a Keepsake is written. original is then its destination, and written what that has appended.
	salvage  bool
	original *Node
	written  Prints

	mu sync.Mutex
	// sources has the start of each origin's description, as in "sales.csv line".
	sources  []string
	assigned spec.Values
}

func newShared(setting Setting, writes []string) *shared {
	setting.BatchRows = cmp.Or(setting.BatchRows, DefaultBatchRows)
	// One more than the cores, so that none idles while a batch waits at a gate or for the disk.
	setting.Workers = cmp.Or(setting.Workers, runtime.GOMAXPROCS(0)+1)
	return &shared{Setting: setting, writes: writes, assigned: spec.Values{}}
}
