package flow

import "slices"

// State is how far a component, task or run has come.
type State string

// The states.
const (
	Waiting State = "waiting"
	Running State = "running"
	Done    State = "succeeded"
	Failed  State = "failed"
	Stopped State = "stopped"
	// Skipped and Disabled are for tasks: the first is one whose precedence constraints were not met.
	Skipped  State = "skipped"
	Disabled State = "disabled"
)

// Progress is a snapshot of an execution, in the order of the components' turns.
type Progress struct {
	Components []ComponentProgress
	Paths      []PathProgress
}

// ComponentProgress is the state and counts of one component.
type ComponentProgress struct {
	Name   string `json:"name"`
	State  State  `json:"status"`
	Counts Counts `json:"counts,omitempty"`
	// Seconds is the time spent on its own work, added up over batches that move side by side.
	Seconds float64 `json:"seconds"`
	// Reading is, for a source, the seconds from its first row to its latest, and Share the part of it that has been read, or 0 if that is not known.
	Reading float64 `json:"-"`
	Share   float64 `json:"-"`
	// Cache and Misses are for a component that looks rows up. Misses comes when it ends.
	Cache  *CacheUse `json:"cache,omitempty"`
	Misses *Misses   `json:"misses,omitempty"`
}

// PathProgress is the rows that have taken a path. An unwired output has an empty To.
type PathProgress struct {
	From   string `json:"from"`
	Output string `json:"output"`
	To     string `json:"to"`
	Rows   int64  `json:"rows"`
	// FromSource is set on the paths that carry what a source has read.
	FromSource bool `json:"-"`
	// Viewed is the first rows, if the path has a data viewer.
	Viewed *Table `json:"-"`
}

// Progress may be called at any time, from any goroutine.
func (x *Execution) Progress() Progress {
	var progress Progress
	for _, n := range x.graph.order {
		h := x.hops[n]
		h.env.mu.Lock()
		component := ComponentProgress{Name: n.Name, State: h.env.state, Counts: slices.Clone(h.env.counts), Misses: h.env.misses}
		if component.Seconds = h.env.busy.seconds(); n.Kind.Role == Sources {
			component.Reading, component.Share = h.env.reading.seconds(), h.env.share
		}
		if h.env.cache != nil {
			// A figure is not worth the goroutine that asks for it, which may be the designer's.
			_ = Guard(func() error { component.Cache = h.env.cache(); return nil })
		}
		progress.Components = append(progress.Components, component)
		h.env.mu.Unlock()
		for output, port := range n.Outputs {
			path := PathProgress{From: n.Name, Output: port.Name, Rows: h.rows[output].Load(), FromSource: n.Kind.Role == Sources}
			if !n.Wired(output) {
				progress.Paths = append(progress.Paths, path)
			}
			for _, l := range n.links {
				if l.output != output {
					continue
				}
				path.To, path.Viewed = l.to.Name, nil
				if viewer := x.viewers[l]; viewer != nil {
					path.Viewed = viewer.Load()
				}
				progress.Paths = append(progress.Paths, path)
				// A second path from the same output carries the same rows again.
				path.FromSource = false
			}
		}
	}
	return progress
}
