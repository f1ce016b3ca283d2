package editor

import (
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/kit"
)

// reading is the part of an editor that chooses a database's table or query, or a workbook's sheet.
type reading struct {
	*componentEditor
	selection  *flow.Selection
	tables     *tablePicker
	query      *sqlSource
	parameters *argumentRows
	// origin is noSQL for a table. It is remembered while the connection is no database.
	origin sqlOrigin
	// connection names the one that the selection was made for.
	connection string

	tableLabel                        *kit.Text
	all, originRow, tableRow, sqlRows *fyne.Container
}

// readingRows returns the lines that say what a component reads: its connection
// and, if selection is set, a database's table or query or a workbook's sheet.
// changed is called when they name other rows.
func (e *componentEditor) readingRows(selection *flow.Selection, changed func()) fyne.CanvasObject {
	settle := func() {
		e.replan()
		changed()
	}
	if selection == nil {
		return e.connectionRow(e.field("connection"), settle)
	}
	r := &reading{componentEditor: e, selection: selection, parameters: newArgumentRows(&selection.Parameters), tableLabel: label("Table")}
	r.tables = e.newTablePicker(&selection.Table, func(complete bool) {
		if complete {
			settle()
		}
	})
	r.query = e.newSQLSource(selection, "query", 4, func() {
		// Half a path is not worth looking for.
		if r.origin != fileSQL {
			r.fitParameters()
		}
	})
	if !selection.SQLSource().IsSet() {
		r.query.origin = noSQL
	}
	r.origin, r.connection = r.query.origin, e.field("connection").Text()
	r.originRow = kit.VBox(0, originRow("Read from", []string{"Table or view", "SQL query", "Expression", "SQL file"}, int(r.origin-noSQL), func(i int) {
		r.origin = noSQL + sqlOrigin(i)
		r.adopt()
		settle()
	}))
	r.tableRow, r.sqlRows = labelledBy(r.tableLabel, e.besidePlaceholders(r.tables.Entry)), kit.VBox(gap, labelled("Query", r.query.content, ""), r.parameters.box)
	r.all = kit.VBox(gap, e.connectionRow(e.field("connection"), func() {
		r.followConnection()
		settle()
	}), r.originRow, r.tableRow, r.sqlRows)
	r.parameters.onResize = e.dialog.Refresh
	r.parameters.show(len(selection.Parameters))
	e.onRefresh(func() {
		if before := len(selection.Parameters); r.query.origin == fileSQL {
			if r.fitParameters(); len(selection.Parameters) != before {
				e.replan()
			}
		}
	})
	r.tables.load(e.node.Connection)
	r.arrange()
	return r.all
}

// followConnection fits the selection to a connection that has been chosen or edited.
func (r *reading) followConnection() {
	selection, origin, name := *r.selection, r.query.origin, r.field("connection").Text()
	// Planning without a selection finds the connection and runs no query on it.
	*r.selection = flow.Selection{}
	r.query.use(noSQL)
	r.replan()
	r.tables.load(r.node.Connection)
	r.adopt()
	// One that is not ready hides the controls, but will need the table or query once it is.
	if r.node.Connection == nil && (name == r.connection || slices.Contains(r.connectionsOffering(spec.Database), name)) {
		r.query.use(origin)
		*r.selection = selection
	}
	r.connection = name
}

func (r *reading) isDatabase() bool {
	_, is := r.node.Connection.(*sqldb.Database)
	return is
}

func (r *reading) readsTable() bool {
	_, hasTables := r.node.Connection.(tableLister)
	return hasTables && (r.origin == noSQL || r.tables.isWorkbook)
}

func (r *reading) fitParameters() {
	if sql, known := r.query.text(r.node.Connection); known {
		r.parameters.fit(r.node.Connection, sql)
	}
}

func (r *reading) arrange() {
	r.originRow.Hidden, r.tableRow.Hidden, r.sqlRows.Hidden = !r.isDatabase(), !r.readsTable(), !r.isDatabase() || r.origin == noSQL
	if r.tableLabel.SetText("Table"); r.tables.isWorkbook {
		r.tableLabel.SetText("Sheet or range")
	}
	r.all.Refresh()
	r.dialog.Refresh()
}

// adopt makes the selection what the controls that apply say. What is typed in the others stays in their boxes.
func (r *reading) adopt() {
	*r.selection = flow.Selection{}
	if r.query.use(noSQL); r.readsTable() {
		r.selection.Table = r.tables.Text
	} else if r.isDatabase() {
		r.query.use(r.origin)
		r.parameters.show(len(r.parameters.box.Objects))
		r.fitParameters()
	}
	r.arrange()
}
