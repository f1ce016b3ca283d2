package control

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/flow"
	"sluice/engine/scope"
)

// Duration returns a time for people, as in "12 ms", "3.4 s" or "1h2m5s".
func Duration(seconds float64) string {
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", max(seconds*1000, 1))
	case seconds < 100:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}

// Summary says in a line how the run stands.
func (r *Report) Summary() string {
	elapsed, rows := Duration(r.Seconds), r.RowsRead()
	pace := " · " + flow.RowCount(rows) + " read"
	// A rate says nothing about a handful of rows.
	const enoughForRate = 100_000
	if rows >= enoughForRate {
		pace += " · " + humanize.SIWithDigits(float64(rows)/r.Seconds, 1, " rows/s")
	}
	if len(r.Paths) == 0 {
		pace = ""
	}
	switch {
	case r.Overlapped:
		return "Not run, because " + ErrOverlap.Error()
	case r.Refused:
		return "Not run, because of errors"
	case r.Status == Interrupted:
		return "Interrupted after at least " + elapsed + pace
	case r.DryRun:
		return r.drySummary(elapsed, pace)
	case r.Status == flow.Running:
		return "Running for " + elapsed + pace
	case r.Status == flow.Done:
		return "Succeeded in " + elapsed + pace
	case r.Status == flow.Stopped:
		return "Stopped after " + elapsed + r.standing()
	}
	return "Failed after " + elapsed + r.standing()
}

func (r *Report) drySummary(elapsed, pace string) string {
	if len(r.Skipped) > 0 {
		pace += fmt.Sprintf(" · %d skipped", len(r.Skipped))
	}
	switch r.Status {
	case flow.Running:
		return "Dry run going for " + elapsed + pace
	case flow.Done:
		return "Dry run succeeded in " + elapsed + pace + " · nothing was changed"
	}
	return fmt.Sprintf("Dry run %s after %s%s · nothing was changed", r.Status, elapsed, pace)
}

// standing warns of rows that tasks committed before they failed, which a second run would meet, and tells of those kept.
func (r *Report) standing() (text string) {
	var rows, kept int64
	for _, task := range r.Tasks {
		kept += task.KeptRows()
		for _, target := range task.Targets {
			if task.Status != flow.Done {
				rows += target.Rows
			}
		}
	}
	if rows > 0 {
		text = " · " + flow.RowCount(rows) + " already committed"
	}
	if kept > 0 {
		text += " · " + flow.RowCount(kept) + " kept"
	}
	return text
}

// Outcome says how the task ended, and what that left of its writes.
func (t *TaskReport) Outcome() string {
	ending := t.ending()
	if rows := t.KeptRows(); rows > 0 {
		ending = strings.TrimSuffix(ending, ", and changed nothing") + "; " + flow.RowCount(rows) + " kept"
	}
	if t.Retries > 0 {
		ending += ", with " + english.Plural(t.Retries, "retry", "retries")
	}
	if t.Loop != nil {
		return ending + "; " + t.Loop.String()
	}
	if t.WasKept() && len(t.Counts) > 0 {
		return ending + "; " + t.Counts.String()
	}
	return ending
}

// WasKept reports whether the task has ended with some run's work standing, which its counts are then about.
func (t *TaskReport) WasKept() bool {
	return t.Status == flow.Done || t.Status == flow.Failed && t.Failures+t.Undone < t.Runs
}

func (t *TaskReport) ending() string {
	early := slices.IndexFunc(t.Targets, func(target scope.Target) bool { return target.Outcome == scope.Partial || target.Rows > 0 })
	switch {
	case t.Status == flow.Waiting:
		return "not run"
	case t.Status == flow.Skipped && t.skipped != "":
		return "skipped, because " + t.skipped
	case t.Status == DoneEarlier:
		return "done in an earlier run"
	case t.Status == Interrupted:
		return "interrupted"
	case t.Status == RolledBack:
		return "rolled back with its transaction"
	case (t.Status == flow.Failed || t.Status == flow.Stopped) && t.Runs == 1 && !anyChanged(t.Targets) && !t.opaque:
		return string(t.Status) + ", and changed nothing"
	case early >= 0 && t.Targets[early].Outcome == scope.Partial:
		return fmt.Sprintf("%s after committing %s to %s; the rest was rolled back", t.Status, flow.RowCount(t.Targets[early].Rows), t.Targets[early].Name)
	case early >= 0:
		return fmt.Sprintf("%s after committing %s to %s; the next commit may stand too", t.Status, flow.RowCount(t.Targets[early].Rows), t.Targets[early].Name)
	case t.Runs > 1 && t.Status != flow.Running:
		return t.overRuns()
	}
	return string(t.Status)
}

// overRuns is the ending of a task that ran several times.
func (t *TaskReport) overRuns() string {
	text := fmt.Sprintf("succeeded %s times", humanize.Comma(int64(t.Runs)))
	switch t.Status {
	case flow.Stopped:
		text = "stopped in run " + humanize.Comma(int64(t.Runs))
	case flow.Failed:
		text = fmt.Sprintf("failed in %s of %s runs", humanize.Comma(int64(t.Failures)), humanize.Comma(int64(t.Runs)))
	}
	if t.Undone > 0 {
		text += ", and was rolled back in " + humanize.Comma(int64(t.Undone))
	}
	return text
}

// Position says where a loop is, as in "pass 2 of 5: b.csv".
func (l *LoopReport) Position() string {
	text := "pass " + humanize.Comma(int64(l.Pass))
	if l.Of > 0 {
		text += " of " + humanize.Comma(int64(l.Of))
	}
	if l.Item != "" {
		text += ": " + l.Item
	}
	return text
}

// String sums a loop up, as in "5 passes, of which 1 failed (b.csv)".
func (l *LoopReport) String() string {
	text := humanize.Comma(int64(l.Passes)) + " " + english.PluralWord(l.Passes, "pass", "passes")
	if l.Of > l.Passes+l.Earlier {
		text += " of " + humanize.Comma(int64(l.Of))
	}
	if l.Earlier > 0 {
		text += ", after " + humanize.Comma(int64(l.Earlier)) + " in an earlier run"
	}
	if l.Failures == 0 {
		return text
	}
	const mostNamed = 5
	var items []string
	for _, failed := range l.Failed[:min(len(l.Failed), mostNamed)] {
		items = append(items, cmp.Or(failed.Item, fmt.Sprintf("pass %d", failed.Pass)))
	}
	if l.Failures > mostNamed {
		items = append(items, "…")
	}
	return fmt.Sprintf("%s, %s failed (%s)", text, humanize.Comma(int64(l.Failures)), strings.Join(items, "; "))
}
