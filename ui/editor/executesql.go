package editor

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// sqlTaskEditor edits an Execute SQL task.
type sqlTaskEditor struct {
	*session
	name      string
	settings  *control.ExecuteSQLSettings
	arguments *argumentRows
	results   *fyne.Container
}

// EditExecuteSQL opens the editor of an Execute SQL task in the current package.
func EditExecuteSQL(window fyne.Window, w *workspace.Workspace, name string) {
	draft := w.Draft()
	task := draft.Package().Task(name)
	kind, err := control.KindNamed(task.Kind)
	var settings any
	if err == nil {
		settings, err = kind.Decode(task.Settings)
	}
	if err != nil {
		showUnreadable(window, name, err)
		return
	}
	e := &sqlTaskEditor{
		session: newSession(window, draft, titled(kind.Title, name), kind.Icon, assets.ColorTask),
		name:    name, settings: settings.(*control.ExecuteSQLSettings), results: kit.VBox(6),
	}
	e.arguments = newArgumentRows(&e.settings.Parameters)
	e.arguments.onResize, e.arguments.onTyped = e.dialog.Refresh, e.replan
	e.arguments.show(len(e.settings.Parameters))
	nameEntry := newEntry(name, nil)
	sql := newSQLEntry(string(e.settings.SQL), 6, func(text string) {
		e.settings.SQL = spec.SQL(text)
		e.followSQL()
	})
	sql.SetPlaceHolder("Statements, separated by semicolons or GO lines")
	hint := kit.NewHint("Each ? takes a value below. SELECT ? = … sets the variable given for it instead.")
	e.listResults()
	e.dialog.Pages = []kit.Page{
		{Title: "General", Content: above(kit.Dock(kit.Bottom, kit.Pad(kit.VBox(gap, hint, e.arguments.box), 0, 6), sql),
			labelled("Name", nameEntry, ""), e.connectionRow(spec.FieldOf(settings, "connection"), e.followSQL))},
		{Title: "Results", Content: kit.VBox(gap, kit.NewHint("The last query must give one row, whose columns go into the package's variables. Add those on the Parameters tab."),
			e.results, kit.HBox(0, kit.NewButton("Add Result", e.addResult).WithIcon("plus")))},
	}
	e.dialog.OnPage = func(int) { e.replan() }
	e.dialog.SetOKCancel("OK", func() {
		newName := strings.TrimSpace(nameEntry.Text)
		if e.refusesName(newName, name, project.Names(draft.Package().Tasks)) {
			return
		}
		e.replan()
		e.close()
		draft.RenameTask(name, newName)
		draft.Commit()
	})
	e.dialog.Show()
}

func (e *sqlTaskEditor) followSQL() {
	connection, _ := e.draft.Context().Connect(string(e.settings.Connection), spec.Database)
	e.arguments.fit(connection, string(e.settings.SQL))
	e.replan()
}

func (e *sqlTaskEditor) replan() {
	e.draft.Package().Task(e.name).Settings = spec.Encode(e.settings)
	e.showFirst(e.draft.Plan(e.name).Problems)
}

func (e *sqlTaskEditor) addResult() {
	var result control.Result
	if variables := e.draft.Package().Variables; len(e.settings.Results) < len(variables) {
		result.Variable = variables[len(e.settings.Results)].Name
	}
	e.settings.Results = append(e.settings.Results, result)
	e.listResults()
}

func (e *sqlTaskEditor) listResults() {
	var variables []spec.Choice
	for _, variable := range e.draft.Package().Variables {
		variables = append(variables, spec.Choice{Value: variable.Name, Label: variable.Name})
	}
	e.results.Objects = nil
	for i := range e.settings.Results {
		result := &e.settings.Results[i]
		column := newEntry(result.Column, func(text string) { result.Column = strings.TrimSpace(text) })
		column.SetPlaceHolder(fmt.Sprintf("Column %d, or a name", i+1))
		variable := newChoice(variables, result.Variable, func(name string) {
			result.Variable = name
			e.replan()
		})
		e.results.Objects = append(e.results.Objects, beside(column, sized(64, kit.NewHint("goes into")), sized(240, variable), removeButton(func() {
			e.settings.Results = slices.Delete(e.settings.Results, i, i+1)
			e.listResults()
		})))
	}
	e.results.Refresh()
	e.replan()
}
