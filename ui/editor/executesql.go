package editor

import (
	"fyne.io/fyne/v2"

	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
)

// newScriptRows returns the controls for the SQL with some key and for the values of its markers,
// and what fits those to it after a change of connection or origin.
func (e *taskEditor) newScriptRows(name *spec.ConnectionName, key string, lines int, values *[]project.Literal, typed func()) (source *sqlSource, rows fyne.CanvasObject, fit func()) {
	arguments := newArgumentRows(values)
	arguments.onResize, arguments.onTyped = e.dialog.Refresh, e.replan
	arguments.show(len(*values))
	fit = func() {
		connection, _ := e.draft.Context().Connect(string(*name), spec.Database)
		if sql, known := source.text(connection); known {
			arguments.fit(connection, sql)
		}
	}
	source = e.newSQLSource(e.settings, key, lines, func() {
		fit()
		typed()
	})
	// A file's markers are known only once the catalog has read it.
	e.onClose = append(e.onClose, e.catalog().Subscribe(func() {
		if source.origin == fileSQL {
			fit()
		}
	}))
	return source, arguments.box, fit
}

func (e *taskEditor) addSQLPages(s *control.ExecuteSQLSettings) {
	if s.Connection == "" {
		s.Connection = e.onlyDatabase()
	}
	source, arguments, fit := e.newScriptRows(&s.Connection, "sql", 6, &s.Parameters, e.replan)
	source.entry.SetPlaceHolder("Statements, separated by semicolons or GO lines")
	follow := func() {
		fit()
		e.replan()
	}
	results := e.newResultList(&s.Results, func() column.Schema { return nil })
	e.needs = results.needs
	e.dialog.Pages = []kit.Page{
		{Title: "General", Content: above(kit.Dock(kit.Bottom, kit.Pad(arguments, 0, 6), source.content),
			e.nameRow(), e.connectionRow(e.field("connection"), follow), source.originRow(follow))},
		{Title: "Results", Content: kit.VBox(gap,
			kit.NewHint("The last query must give one row, whose columns go into variables. SELECT ? = … sets the variable given for that ? instead."), results.content, e.row("firstRow"))},
	}
}
