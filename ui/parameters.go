package ui

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/engine"
	"sluice/project"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// parameterList is the Parameters tab: the project's parameters beside the package's variables.
type parameterList struct {
	*Designer
	content               fyne.CanvasObject
	parameters, variables *rowList
	addVariable           *kit.Button
	// analysis and pkg are what the rows were made from.
	analysis *engine.Analysis
	pkg      string
}

func newParameterList(d *Designer) *parameterList {
	l := &parameterList{
		Designer:   d,
		parameters: newRowList("A parameter gets its value when a run starts, from its default or from --param. Use it in any setting as ${name}."),
		variables:  newRowList("A variable is set by a loop or a task, or follows an expression. Use it in any setting as ${name}, and in an expression as @name."),
	}
	half := func(title, button string, rows *rowList, variable bool) (fyne.CanvasObject, *kit.Button) {
		add := kit.NewButton(button, func() { editor.EditValue(d.window, d.workspace, variable, "") }).WithIcon("plus").WithStyle(kit.Bare)
		return kit.Pad(kit.NewCard(kit.Dock(kit.Top, kit.Pad(kit.Dock(kit.Right, add, kit.NewHeading(title)), 14, 6), rows.content)), 6, 12), add
	}
	left, _ := half("Project parameters", "New Parameter", l.parameters, false)
	right, add := half("Package variables", "New Variable", l.variables, true)
	l.content, l.addVariable = kit.Pad(container.NewGridWithColumns(2, left, right), 6, 0), add
	return l
}

func (l *parameterList) refresh() {
	w := l.workspace
	if l.analysis == w.Analysis() && l.pkg == w.View().Package {
		return
	}
	l.analysis, l.pkg = w.Analysis(), w.View().Package
	l.parameters.set(l.rows(w.Project().Parameters, false, "no default"))
	l.variables.set(nil)
	if l.addVariable.SetEnabled(w.Package() != nil); w.Package() != nil {
		l.variables.set(l.rows(w.Package().Variables, true, "NULL"))
	}
}

func (l *parameterList) rows(values []project.Parameter, variable bool, unset string) (rows []*kit.Row) {
	for _, value := range values {
		details := cmp.Or(value.Type, "text") + " · " + cmp.Or(value.Default, &project.Literal{Text: unset}).Text
		icon := "parameter"
		if value.Expression != "" {
			icon, details = "fx", strings.TrimPrefix(value.Type+" · = "+oneLine(value.Expression), " · ")
		}
		if active := l.workspace.Project().Environment(l.workspace.Environment()); active != nil {
			if given, set := active.Parameters[value.Name]; set {
				details = cmp.Or(value.Type, "text") + " · " + given.Text + " in " + active.Name
			}
		}
		if value.Description != "" {
			details += " · " + value.Description
		}
		row := kit.NewRow(icon, value.Name, details)
		row.IconColor = assets.ColorTask
		row.OnDoubleTapped = func() { editor.EditValue(l.window, l.workspace, variable, value.Name) }
		row.OnMenu = func(at fyne.Position) {
			l.showMenu(at, []*fyne.MenuItem{fyne.NewMenuItem("Edit…", row.OnDoubleTapped), fyne.NewMenuItem("Delete", func() {
				l.workspace.Edit(func(draft *workspace.Draft) { draft.RemoveValue(variable, value.Name) })
			})})
		}
		rows = append(rows, row)
	}
	return rows
}
