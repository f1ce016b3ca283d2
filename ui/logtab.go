package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/kit"
)

// logTab tells the story of the latest run.
type logTab struct {
	*panel
	list   *rowList
	filter *kit.Entry
	level  *kit.Select
	// lines are those that pass the filter.
	lines []logLine
}

type logLine struct {
	tone kit.Tone
	text string
	// place is where a click on the line leads.
	place spec.Problem
}

var (
	logLevels     = []string{"All lines", "Warnings", "Errors"}
	logLevelTones = []kit.Tone{kit.Info, kit.Warning, kit.Error}
)

// mostLogRows keeps a long log from slowing the window. The filter and Copy reach all lines.
const mostLogRows = 300

func newLogTab(p *panel) *logTab {
	t := &logTab{panel: p, list: newRowList(""), filter: p.newFilter("Filter the log")}
	t.level = kit.NewSelect(logLevels, func(string) { p.refresh() })
	t.level.Selected, t.level.PlaceHolder = logLevels[0], logLevels[1]
	return t
}

func logLines(run *control.Report) (lines []logLine) {
	for _, line := range run.Log {
		lines = append(lines, logLine{severityTones[line.Severity], line.Time.Format("15:04:05  ") + line.String(), line.Problem})
		for _, detail := range line.Details() {
			lines = append(lines, logLine{severityTones[line.Severity], "    " + detail, line.Problem})
		}
	}
	if run.Status == flow.Running {
		return lines
	}
	for _, task := range run.Tasks {
		name := taskName(task)
		place := spec.Problem{Package: cmp.Or(task.Package, run.Package), Task: task.Name}
		for _, component := range task.Components {
			if inner := place; task.WasKept() && len(component.Counts) > 0 {
				inner.Component = component.Name
				lines = append(lines, logLine{kit.Info, fmt.Sprintf("%s › %s: %s", name, component.Name, component.Counts), inner})
			}
		}
		lines = append(lines, logLine{toneOf(run, task.Status), name + ": " + task.Outcome(), place})
	}
	return append(lines, logLine{tone: toneOf(run, run.Status), text: run.Summary()})
}

// refresh returns the note for the right of the tab bar.
func (t *logTab) refresh() (note string) {
	var all []logLine
	hint := "Press Start, and the run's log shows here."
	if run := t.workspace.Report(); run != nil {
		all, hint = logLines(run), "Nothing is logged yet."
	}
	least := logLevelTones[t.level.SelectedIndex()]
	lines := slices.DeleteFunc(slices.Clone(all), func(line logLine) bool { return line.tone < least || !kit.ContainsAll(line.text, t.filter.Text) })
	if shown := min(len(lines), mostLogRows); shown < len(all) {
		hint, note = "No line passes the filter.", fmt.Sprintf("%d of %s lines", shown, humanize.Comma(int64(len(all))))
	}
	if t.list.hint.SetText(hint); !slices.Equal(lines, t.lines) {
		t.show(lines)
	}
	return note
}

func (t *logTab) show(lines []logLine) {
	t.lines = lines
	var rows []*kit.Row
	for _, line := range lines[max(len(lines)-mostLogRows, 0):] {
		row := kit.NewRow(line.tone.Icon(), line.text, "")
		row.IconColor, row.Wraps, row.OnTapped = line.tone.Color(), true, func() { t.goTo(line.place) }
		row.OnMenu = func(at fyne.Position) {
			t.showMenu(at, []*fyne.MenuItem{t.copyItem("Copy Line", line), t.copyItem("Copy All Lines", lines...)})
		}
		rows = append(rows, row)
	}
	// Someone who has scrolled up is reading there.
	scroll := t.list.content
	following := scroll.Offset.Y+scroll.Size().Height >= scroll.Content.MinSize().Height-kit.ControlHeight
	if t.list.set(rows); following || !t.workspace.Running() {
		scroll.ScrollToBottom()
	}
}

func (t *logTab) copyItem(label string, lines ...logLine) *fyne.MenuItem {
	return fyne.NewMenuItem(label, func() {
		var texts []string
		for _, line := range lines {
			texts = append(texts, line.text)
		}
		t.app.Clipboard().SetContent(strings.Join(texts, "\n"))
	})
}
