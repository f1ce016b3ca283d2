package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// timingTab shows where a run's time went: by component for the data flow that is open, or else by task.
type timingTab struct {
	*panel
	bars *kit.BarList
}

// timing is the time that a component or a task has taken.
type timing struct {
	place      spec.Problem
	name, news string
	seconds    float64
}

func newTimingTab(p *panel) *timingTab {
	return &timingTab{p, kit.NewBarList("Press Start, and the time that each task and component takes shows here.")}
}

// timings lists what has run of the view, the slowest first.
func (d *Designer) timings() (timings []timing) {
	run := d.progress()
	if task := run.Task(d.shown.Task); d.shown.Tab == workspace.DataFlowTab && task != nil {
		for _, c := range task.Components {
			if c.State != flow.Waiting {
				timings = append(timings, timing{spec.Problem{Package: d.shown.Package, Task: task.Name, Component: c.Name}, c.Name, componentNews(task, c), c.Seconds})
			}
		}
	} else if d.shown.Tab != workspace.DataFlowTab {
		for i, task := range run.Tasks {
			// A container's time is that of its tasks.
			if task.Runs > 0 && (i+1 == len(run.Tasks) || run.Tasks[i+1].Depth <= task.Depth) {
				place := spec.Problem{Package: cmp.Or(task.Package, run.Package), Task: task.Name}
				timings = append(timings, timing{place, taskName(task), taskNews(run, &task), task.Seconds})
			}
		}
	}
	slices.SortStableFunc(timings, func(a, b timing) int { return cmp.Compare(b.seconds, a.seconds) })
	return timings
}

// rowsThrough returns how many rows a source has read, or another component has taken in.
func rowsThrough(task *control.TaskReport, component string) (rows int64, isSource bool) {
	for _, path := range task.Paths {
		if reads := path.FromSource && path.From == component; reads || path.To == component {
			rows, isSource = rows+path.Rows, reads
		}
	}
	return rows, isSource
}

func componentNews(task *control.TaskReport, c flow.ComponentProgress) string {
	rows, isSource := rowsThrough(task, c.Name)
	if !isSource {
		return flow.RowCount(rows) + " in"
	}
	return strings.TrimSuffix(flow.RowCount(rows)+" read · "+pace(c, rows), " · ")
}

// pace says how far an unfinished source has come, if that is known, and how fast it reads.
func pace(source flow.ComponentProgress, rows int64) string {
	var parts []string
	if source.Share > 0 && source.State != flow.Done {
		parts = append(parts, fmt.Sprintf("%d%%", int(100*source.Share)))
	}
	if source.Reading >= noticeable {
		parts = append(parts, humanize.SIWithDigits(float64(rows)/source.Reading, 1, " rows/s"))
	}
	return strings.Join(parts, " · ")
}

// noticeable is the seconds below which a rate, or being the slowest, says nothing.
const noticeable = 0.1

// refresh returns the note for the right of the tab bar.
func (t *timingTab) refresh() (note string) {
	timings := t.timings()
	var bars []kit.Bar
	for i, timed := range timings {
		bar := kit.Bar{
			Title: timed.name, Value: control.Duration(timed.seconds), Note: timed.news, Color: assets.ColorAccent,
			Share: float32(timed.seconds / max(timings[0].seconds, 1e-9)), OnTapped: func() { t.goTo(timed.place) },
		}
		if i == 0 && len(timings) > 1 {
			bar.Color, bar.Mark = assets.ColorWarning, "Slowest"
		}
		bars = append(bars, bar)
	}
	if t.bars.Set(bars); len(bars) > 0 && t.shown.Tab == workspace.DataFlowTab {
		return "Summed over the cores"
	}
	return ""
}
