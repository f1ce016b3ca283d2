package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// historyTab lists the package's past runs beside charts of them. A click shows one on the canvas.
type historyTab struct {
	*panel
	content     fyne.CanvasObject
	list        *rowList
	times, rows *kit.ColumnChart
	charts      *fyne.Container

	past workspace.Past
	// asked is what the history was last read for. Only the answer to that is heeded.
	asked *historyQuestion
	// marked is the ID of the run that the rows show as selected.
	marked int64
}

// historyQuestion has what makes the history worth reading again.
type historyQuestion struct {
	analysis *engine.Analysis
	pkg      string
	running  bool
}

const noRunsHint = "This package's runs show here, from the designer and from the command line."

func newHistoryTab(p *panel) *historyTab {
	t := &historyTab{panel: p, list: newRowList(noRunsHint), times: kit.NewColumnChart("Duration"), rows: kit.NewColumnChart("Rows read")}
	t.charts = kit.Pad(container.NewGridWithRows(2, t.times, t.rows), 14, 6)
	t.content = kit.Dock(kit.Right, t.charts, t.list.content)
	return t
}

// refresh returns the note for the right of the tab bar.
func (t *historyTab) refresh() (note string) {
	w := t.workspace
	if now := (&historyQuestion{w.Analysis(), w.View().Package, w.Running()}); t.asked == nil || *t.asked != *now {
		t.asked = now
		w.LookBack(func(past workspace.Past) {
			if t.asked == now {
				t.past = past
				t.draw()
			}
		})
	}
	if t.marked != t.recalledID() {
		t.draw()
	}
	past, _ := w.Recalled()
	if t.recalledID() == 0 {
		return ""
	}
	var values []string
	for _, name := range slices.Sorted(maps.Keys(past.Parameters)) {
		values = append(values, name+" = "+past.Parameters[name])
	}
	return strings.Join(values, " · ")
}

// recalledID is that of the past run on the canvas, or 0.
func (d *Designer) recalledID() int64 {
	if past, _ := d.workspace.Recalled(); past != nil && d.workspace.Progress() != nil {
		return past.ID
	}
	return 0
}

// recalledLead is what the toolbar says ahead of a run's summary, so that a past run is not taken for the latest.
func (d *Designer) recalledLead() string {
	past, differs := d.workspace.Recalled()
	switch {
	case past == nil:
		return ""
	case differs:
		return fmt.Sprintf("Run %d, before changes: ", past.ID)
	}
	return fmt.Sprintf("Run %d: ", past.ID)
}

const historyTime = "Mon 2 Jan 15:04"

func toneOfPast(run *history.Run) kit.Tone {
	switch {
	case run.Status == history.Refused:
		return kit.Error
	case run.Status == flow.Done && strings.HasPrefix(run.Extent, history.DryRun):
		return kit.Info
	}
	return stateTones[run.Status]
}

func (t *historyTab) draw() {
	t.marked = t.recalledID()
	if t.list.hint.SetText(noRunsHint); t.past.Err != nil {
		t.list.hint.SetText(editor.Sentence(t.past.Err.Error()))
	}
	var rows []*kit.Row
	for i := range t.past.Runs {
		rows = append(rows, t.rowFor(&t.past.Runs[i]))
	}
	t.charts.Hidden = rows == nil
	t.list.set(rows)
	t.drawCharts()
	t.content.Refresh()
}

func (t *historyTab) rowFor(run *history.Run) *kit.Row {
	tone := toneOfPast(run)
	row := kit.NewRow(tone.Icon(), fmt.Sprintf("Run %d %s", run.ID, run.Status), "")
	if run.Status == flow.Running || run.Status == control.Interrupted || run.Status == history.Refused {
		row.Title = fmt.Sprintf("Run %d, %s", run.ID, run.Status)
	}
	facts := []string{run.Started.Format(historyTime), run.Environment, run.Manner(), control.Duration(run.Seconds), flow.RowCount(run.Rows), run.Error}
	row.Note = oneLine(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · "))
	row.IconColor, row.Selected, row.OnTapped = tone.Color(), run.ID == t.marked, func() { t.recall(run.ID) }
	if t.past.Resumable != nil && t.past.Resumable.Is(run) && !t.workspace.Running() {
		row.Button = kit.NewButton("Resume…", t.resume)
	}
	return row
}

// drawCharts shows the runs that compare: real ones of the whole package, in the environment of the selected or latest run.
func (t *historyTab) drawCharts() {
	const mostColumns = 90
	var times, rows []kit.Column
	leading := max(slices.IndexFunc(t.past.Runs, func(run history.Run) bool { return run.ID == t.marked }), 0)
	for _, run := range t.past.Runs {
		if !run.IsWhole() || run.Status == history.Refused || run.Environment != t.past.Runs[leading].Environment || len(times) == mostColumns {
			continue
		}
		column := kit.Column{
			Label: strings.TrimSuffix(run.Started.Format(historyTime)+" · "+run.Environment, " · "),
			Color: toneOfPast(&run).Color(), Selected: run.ID == t.marked, OnTapped: func() { t.recall(run.ID) },
		}
		column.Value, column.Text = run.Seconds, control.Duration(run.Seconds)
		times = append(times, column)
		column.Value, column.Text = float64(run.Rows), flow.RowCount(run.Rows)
		rows = append(rows, column)
	}
	slices.Reverse(times)
	slices.Reverse(rows)
	t.times.Set(times)
	t.rows.Set(rows)
}

func (t *historyTab) recall(id int64) {
	if t.workspace.Running() {
		t.toolbar.notice(kit.Warning, "The canvas shows the run that is under way")
		return
	}
	t.workspace.Recall(id, func(err error) {
		if err != nil {
			t.showError("Cannot show the run", err)
		}
	})
}
