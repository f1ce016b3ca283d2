package grid

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/engine/connect/excel"
	"sluice/project/atomicfile"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
)

// Host is what exporting needs of the program around a grid.
type Host interface {
	// Folder is where the choice of a file starts.
	Folder() string
	Background(work func() (apply func()))
}

// tools is the controls for a grid, which its owner places.
type tools struct {
	grid            *Grid
	window          fyne.Window
	host            Host
	filter          *kit.Entry
	profile, export *kit.Button
}

// Tools returns the grid's filter box, and its buttons to profile and to export.
func (g *Grid) Tools(window fyne.Window, host Host) fyne.CanvasObject {
	t := &tools{grid: g, window: window, host: host, filter: kit.NewEntry()}
	t.filter.PlaceHolder, t.filter.OnSubmitted = "Filter rows", func(string) {}
	t.filter.OnChanged = func(text string) {
		if text != g.filter {
			g.filter = text
			g.rearrange()
		}
	}
	t.profile = kit.NewButton("Profile", func() {
		g.profiled = !g.profiled
		g.fitColumns()
		g.Refresh()
	})
	t.export = kit.NewButton("Export", t.offerFormats).WithStyle(kit.Bare)
	g.tools = t
	t.refresh()
	return kit.HBox(4, kit.Sized(150, t.filter), t.profile, t.export)
}

func (t *tools) refresh() {
	g := t.grid
	if t.filter.Text != g.filter {
		t.filter.SetText(g.filter)
	}
	hasColumns := len(g.data.Columns) > 0
	if hasColumns && t.filter.Disabled() {
		t.filter.Enable()
	} else if !hasColumns && !t.filter.Disabled() {
		t.filter.Disable()
	}
	t.export.SetEnabled(hasColumns)
	t.profile.SetEnabled(hasColumns)
	t.profile.WithStyle(map[bool]kit.ButtonStyle{true: kit.Primary, false: kit.Bare}[g.profiled]).Refresh()
}

func (t *tools) offerFormats() {
	// The rows are those shown now, whatever arrives while the file is being chosen.
	shown := t.grid.view
	origin := paint.Origin(t.export)
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("",
		fyne.NewMenuItem("As a Workbook…", func() {
			t.save(&shown, ".xlsx", func() ([]byte, error) { return excel.Export(shown.data.Table, shown.rows) })
		}),
		fyne.NewMenuItem("As CSV…", func() { t.save(&shown, ".csv", func() ([]byte, error) { return shown.csv(), nil }) }),
	), t.window.Canvas(), fyne.NewPos(origin.X, origin.Y+t.export.Size().Height))
}

func (t *tools) save(shown *view, extension string, content func() ([]byte, error)) {
	write := func(path string) func() {
		data, err := content()
		if err == nil {
			err = atomicfile.Write(path, data)
		}
		return func() {
			if err != nil {
				kit.ShowMessage(t.window, kit.Error, "Cannot export the rows", strings.TrimSuffix(err.Error(), ".")+".")
			}
		}
	}
	kit.ShowFileChooser(t.window, kit.FileChooser{
		Title: "Export " + shown.coverage(), Mode: kit.SaveFile, Folder: t.host.Folder(), Name: "rows" + extension,
		Extensions: []string{extension}, ConfirmOverwrite: true, Run: t.host.Background,
		OnChosen: func(path string) { t.host.Background(func() func() { return write(path) }) },
	})
}
