package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/grid"
	"sluice/ui/kit"
)

// dataTab shows the rows of the data viewers, one at a time.
type dataTab struct {
	designer *Designer
	content  *fyne.Container
	grid     *grid.Grid
	list     *rowList
	side     fyne.CanvasObject
	// viewers are the arrows that have one, and chosen is the one on show.
	viewers []diagram.Edge
	chosen  diagram.EdgeKey
	shown   *flow.Table
}

func newDataTab(d *Designer) *dataTab {
	t := &dataTab{designer: d, grid: grid.New(""), list: newRowList("")}
	t.list.content.SetMinSize(fyne.NewSize(230, 0))
	t.side = kit.Dock(kit.Right, widget.NewSeparator(), t.list.content)
	t.content = container.NewStack(t.grid)
	return t
}

// viewerName names an arrow by where it starts.
func viewerName(edge diagram.Edge) string {
	if label, _, _ := strings.Cut(edge.Label, "  "); edge.Port != flow.OutputPort.Name {
		return edge.From + " › " + label
	}
	return edge.From
}

// refresh returns the tab's title, and the note for the right of the tab bar.
func (t *dataTab) refresh() (title, note string) {
	d := t.designer
	t.viewers = slices.DeleteFunc(flowBoard{d}.diagram().Edges, func(edge diagram.Edge) bool { return !edge.Viewer })
	at := max(slices.IndexFunc(t.viewers, func(edge diagram.Edge) bool { return edge.Key() == t.chosen }), 0)
	run := d.progress()
	t.listViewers(at, run)
	if len(t.viewers) == 0 {
		t.show(nil, "To see the rows on an arrow, right-click it and choose Enable Data Viewer.")
		return "Data", ""
	}
	title = "Data: " + viewerName(t.viewers[at])
	taken := pathReport(run, d.shown.Task, t.viewers[at].Key())
	if taken == nil || taken.Viewed == nil {
		t.show(nil, "Press Start to see the rows on this arrow.")
		return title, ""
	}
	t.show(taken.Viewed, "No rows took this arrow.")
	if kept := int64(taken.Viewed.Rows.Len()); kept < taken.Rows {
		return title, fmt.Sprintf("first %s of %s", humanize.Comma(kept), flow.RowCount(taken.Rows))
	}
	return title, flow.RowCount(taken.Rows)
}

// listViewers shows the list to choose from, while there is a choice.
func (t *dataTab) listViewers(chosen int, run *control.Report) {
	if listed := t.content.Objects[0] != t.grid; listed != (len(t.viewers) > 1) {
		if t.content.Objects[0] = t.grid; !listed {
			t.content.Objects[0] = kit.Dock(kit.Left, t.side, t.grid)
		}
		t.grid.Move(fyne.Position{})
		t.content.Refresh()
	}
	var rows []*kit.Row
	for i, edge := range t.viewers {
		row := kit.NewRow("viewer", viewerName(edge), "to "+edge.To)
		if taken := pathReport(run, t.designer.shown.Task, edge.Key()); taken != nil {
			row.Subtitle = flow.RowCount(taken.Rows) + " " + row.Subtitle
		}
		row.Selected, row.OnTapped = i == chosen, func() { t.designer.panel.view(edge.Key()) }
		rows = append(rows, row)
	}
	t.list.set(rows)
}

func (t *dataTab) show(table *flow.Table, empty string) {
	t.grid.SetEmptyMessage(empty)
	if table == t.shown {
		return
	}
	if t.shown = table; table == nil {
		t.grid.SetData(grid.Data{})
	} else {
		t.grid.SetData(editor.GridData(table))
	}
}
