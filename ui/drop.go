package ui

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

func (m *menus) dataCommands() []command {
	return []command{
		{menu: "Edit", group: 8, label: "Add from a File…", keys: "Ctrl+Shift+O", run: m.chooseDropped},
		{menu: "Edit", group: 8, label: "Compare with Tables and Files…", keys: "Ctrl+Shift+K", run: m.compare},
	}
}

func (d *Designer) compare() {
	if d.workspace.Graph() == nil {
		d.toolbar.notice(kit.Info, "The package has no data flow to compare.")
		return
	}
	editor.Compare(d.window, d.workspace)
}

// chooseDropped is a drop for those who have no file manager at hand.
func (d *Designer) chooseDropped() {
	kit.ShowFileChooser(d.window, kit.FileChooser{
		Title: "Add from a text file, workbook or SQLite database", Mode: kit.OpenFile, Folder: d.workspace.Folder(), Run: d.workspace.Background,
		OnChosen: func(path string) { d.addFiles(fyne.Position{}, []string{path}) },
	})
}

// dropFiles takes the files that were dropped at a position in the window.
func (d *Designer) dropFiles(at fyne.Position, files []fyne.URI) {
	var paths []string
	for _, file := range files {
		paths = append(paths, filepath.FromSlash(file.Path()))
	}
	if !d.menus.covered() {
		// The file manager has the keyboard, and may cover the question that comes next.
		d.window.RequestFocus()
		d.addFiles(at, paths)
	}
}

// addFiles opens a project, or makes a component of each data file in turn.
func (d *Designer) addFiles(at fyne.Position, paths []string) {
	if len(paths) == 0 {
		return
	}
	if strings.HasSuffix(paths[0], project.Extension) {
		d.leave(func() { d.Open(paths[0]) })
		return
	}
	if slices.Contains(ssisExtensions, strings.ToLower(filepath.Ext(paths[0]))) {
		d.leave(func() { d.Import(paths[0]) })
		return
	}
	var after diagram.Spot
	if d.shown.Tab == workspace.DataFlowTab && d.canvas.Selected().IsNode() && len(paths) == 1 {
		after = d.nextSpot()
	}
	editor.ReadDropped(d.window, d.workspace, paths[0], after.After.From, func(file editor.Dropped) {
		if file.Kind.Role == flow.Sources {
			d.addDropped(file, at, diagram.Spot{})
			d.addFiles(fyne.Position{}, paths[1:])
		} else {
			// The editor opens on what it proposes, for the user to see before it is kept.
			field := map[bool]string{true: "keys", false: "columns"}[file.Kind == lookup.Kind]
			editor.EditComponent(d.window, d.workspace, d.addDropped(file, at, after), field)
		}
	})
}

// addDropped adds a file's component and selects it. It follows a card if the spot says so, and else is put at the pointer.
func (d *Designer) addDropped(file editor.Dropped, at fyne.Position, spot diagram.Spot) (name string) {
	// The welcome screen has no canvas to aim at.
	aimed := d.welcome == nil
	if d.readyBoard(); d.shown.Tab != workspace.DataFlowTab {
		d.showTab(workspace.DataFlowTab)
	}
	if spot.After.From == "" {
		var onCanvas bool
		if spot, onCanvas = d.canvas.SpotAt(at, false); !onCanvas || !aimed {
			spot.Place = d.canvas.FreePlace()
		}
	}
	name = d.insertAt(spot, file.AddTo)
	d.workspace.Catalog.Refresh()
	d.panel.view(diagram.Selection{Node: name})
	return name
}
