package ui

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"sluice/assets"
	"sluice/engine"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
)

func (m *menus) helpCommands() []command {
	return []command{
		{menu: "Help", label: "Mouse and Keys", keys: "F1", run: m.showHelp},
		{menu: "Help", group: 9, label: "About Sluice", run: func() {
			kit.ShowMessage(m.window, kit.Info, "Sluice "+engine.Version, "A designer and engine for data-loading packages.")
		}},
	}
}

// gestures pairs what the canvas can do without a command with how it is done.
var gestures = [][2]string{
	{"Add", "Double-click the canvas, or drag from the toolbox"},
	{"Add what comes next", "Drag from a port to empty space, or click a card's +"},
	{"Wire", "Drag from a port to another card"},
	{"Insert into an arrow", "Drop a tool, or a card with no arrows, on it"},
	{"Reattach an arrow", "Drag it by either end"},
	{"Edit", "Double-click, or Enter"},
	{"Select several", "Drag around them, or Shift+click each"},
	{"Move", "Drag, or the arrow keys; with Shift, further"},
	{"Resize a note", "Drag its lower right corner"},
	{"Put tasks in a container", "Drag them into its box"},
	{"Pan", "The wheel, Shift+wheel, Space+drag, or the middle button"},
	{"Zoom", "Ctrl+wheel"},
	{"Abandon a drag", "Escape"},
}

func (m *menus) showHelp() {
	dialog := kit.NewDialog(m.window, "Mouse and keys")
	dialog.Icon, dialog.IconColor, dialog.Size = kit.Info.Icon(), kit.Info.Color(), fyne.NewSize(800, 540)
	dialog.Pages = []kit.Page{{Title: "Canvas", Content: helpTable(gestures)}}
	commands := m.commands()
	for _, title := range menuTitles {
		var lines [][2]string
		for _, c := range commands {
			if menu, _, _ := strings.Cut(c.menu, "/"); menu == title && c.keys != "" {
				lines = append(lines, [2]string{strings.TrimSuffix(c.label, "…"), c.keys})
			}
		}
		if lines != nil {
			dialog.Pages = append(dialog.Pages, kit.Page{Title: title, Content: helpTable(lines)})
		}
	}
	dialog.Default = kit.NewPrimaryButton("Close", dialog.Hide)
	dialog.Buttons = []*kit.Button{dialog.Default}
	dialog.Show()
}

// spellKeys names modifiers as this system's keyboard does.
func spellKeys(keys string) string {
	if runtime.GOOS == "darwin" {
		return strings.NewReplacer("Ctrl+", "Command+", "Alt+", "Option+").Replace(keys)
	}
	return keys
}

func helpTable(lines [][2]string) fyne.CanvasObject {
	const gap, height = 32, 22
	var width float32
	for _, line := range lines {
		width = max(width, paint.Body.Width(line[0])+gap)
	}
	table := kit.VBox(6)
	for _, line := range lines {
		what := container.New(layout.NewGridWrapLayout(fyne.NewSize(width, height)), kit.NewLabel(line[0], paint.Body))
		table.Add(kit.Dock(kit.Left, what, kit.NewLabel(spellKeys(line[1]), paint.Body.In(assets.ColorMuted))))
	}
	return table
}
