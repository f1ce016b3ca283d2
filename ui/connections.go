package ui

import (
	"encoding/json"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine"
	"sluice/engine/connect/sqldb"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/project"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// connectionList is the panel that lists the project's connections.
type connectionList struct {
	*Designer
	content fyne.CanvasObject
	rows    *rowList
	// analysis is what the rows were made from.
	analysis *engine.Analysis
}

func newConnectionList(d *Designer) *connectionList {
	l := &connectionList{Designer: d, rows: newRowList("Files and databases that the project uses show here.")}
	var add *kit.Button
	add = kit.NewButton("New", func() { d.showMenuUnder(add, l.newItems()) }).WithIcon("plus").WithStyle(kit.Bare)
	l.content = kit.Dock(kit.Top, kit.Pad(kit.Dock(kit.Right, add, kit.Pad(kit.NewHeading("Connections"), 10, 0)), 4, 3), l.rows.content)
	return l
}

func (l *connectionList) newItems() []*fyne.MenuItem {
	return editor.NewConnectionItems("", func(kind *flow.ConnectionKind) {
		editor.NewConnection(l.window, l.workspace.Draft(), kind, func(string) {})
	})
}

// variablePath returns a connection's path as written, if a variable chooses it, since no one file then stands for it.
func variablePath(p *project.Project, declared project.Connection) string {
	var settings struct{ Path string }
	if json.Unmarshal(declared.Settings, &settings) != nil || !control.HoldsVariable(p, declared) || !strings.Contains(settings.Path, "${") {
		return ""
	}
	return settings.Path
}

func (l *connectionList) refresh() {
	if l.analysis == l.workspace.Analysis() {
		return
	}
	l.analysis = l.workspace.Analysis()
	context := l.workspace.Context()
	var rows []*kit.Row
	for _, declared := range context.Declared {
		row := kit.NewRow("warning", declared.Name, "")
		connection, problems := context.Resolve(declared)
		if problems != nil {
			row.IconColor, row.Subtitle = assets.ColorError, editor.Sentence(problems[0].Message)
		} else {
			kind, _ := engine.Kinds.Connection(declared.Kind)
			row.Icon, row.Subtitle = kind.Icon, connection.Summary()
		}
		if written := variablePath(l.workspace.Project(), declared); written != "" && problems == nil {
			row.Subtitle = written
		}
		row.OnDoubleTapped = func() { l.open(declared.Name) }
		row.OnMenu = func(at fyne.Position) { l.showMenu(at, l.menu(declared.Name, connection)) }
		rows = append(rows, row)
	}
	l.rows.set(rows)
}

func (l *connectionList) open(name string) {
	editor.EditConnection(l.window, l.workspace.Draft(), name, func(string) {})
}

func (l *connectionList) menu(name string, connection flow.Connection) []*fyne.MenuItem {
	w := l.workspace
	items := []*fyne.MenuItem{
		fyne.NewMenuItem("Edit…", func() { l.open(name) }),
		fyne.NewMenuItem("Rename…", func() {
			l.askName(name, project.Names(w.Project().Connections), func(to string) {
				w.Edit(func(draft *workspace.Draft) { draft.RenameConnection(name, to) })
			})
		}),
		fyne.NewMenuItem("Delete", func() { w.Edit(func(draft *workspace.Draft) { draft.RemoveConnection(name) }) }),
		fyne.NewMenuItemSeparator(),
		submenu("New Connection", l.newItems()),
	}
	if database, ok := connection.(*sqldb.Database); ok {
		items = slices.Insert(items, 1, fyne.NewMenuItem("SQL Window…", func() { editor.ShowSQLWindow(l.window, w.Draft(), name, database) }))
	}
	return items
}
