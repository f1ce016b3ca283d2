package editor

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize/english"

	"sluice/assets"
	"sluice/engine/connect/sqldb"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// sqlWindow runs SQL on a database at once, for making and inspecting tables.
type sqlWindow struct {
	*session
	database *sqldb.Database
	sql      *kit.Entry
	run      *kit.Button
	tables   *tableList
	result   *previewPane
	listing  job
	running  job
}

// ShowSQLWindow opens the SQL window on a connection of that name.
func ShowSQLWindow(window fyne.Window, draft *workspace.Draft, name string, database *sqldb.Database) {
	newSQLWindow(window, draft, name, database).show()
}

func (w *sqlWindow) show() {
	w.listTables()
	w.dialog.Show()
}

func newSQLWindow(window fyne.Window, draft *workspace.Draft, name string, database *sqldb.Database) *sqlWindow {
	w := &sqlWindow{session: newSession(window, draft, "SQL: "+name, "sql", assets.ColorMuted), database: database}
	w.tables = newTableList(func(relation sqldb.Listed) { w.result.loadTable(database, relation) }, nil)
	w.tables.clear("Loading…")
	w.sql = w.sqlEntry("", 7, nil)
	w.sql.SetPlaceHolder("Statements, separated by semicolons")
	w.run = kit.NewPrimaryButton("Run", w.execute).WithIcon("play")
	w.result = w.newPreviewPane(w.run)
	w.result.clear("Run some SQL, or click a table to see its rows.")
	side := kit.Dock(kit.Top, kit.Pad(kit.NewHeading("Tables and views"), 0, 4), kit.Dock(kit.Right, sized(8, label("")), w.tables.content))
	w.dialog.Content = kit.NewSplit(kit.Left, side, 230, kit.Dock(kit.Left, sized(14, label("")), above(w.result.content, w.sql)))
	w.dialog.Buttons, w.dialog.Focus = []*kit.Button{kit.NewButton("Close", w.dialog.Cancel)}, w.sql
	w.dialog.SetMessage(kit.Info, "Run changes the database at once: all the statements, or on an error none.")
	w.onClose = append(w.onClose, w.catalog().Refresh)
	return w
}

func (w *sqlWindow) listTables() {
	start(w.session, &w.listing, w.database.Relations, func(relations []sqldb.Listed, err error) {
		if w.tables.set(relations); err != nil {
			w.tables.clear("The tables cannot be listed.")
			w.result.say(kit.Error, Sentence(err.Error()))
		}
	})
}

func (w *sqlWindow) execute() {
	sql := w.sql.Text
	if selected := w.sql.SelectedText(); strings.TrimSpace(selected) != "" {
		sql = selected
	}
	const resultRows = 1000
	w.run.Disable()
	w.result.clear("Running… Close the window to stop.")
	start(w.session, &w.running, func(ctx context.Context) (sqldb.Outcome, error) { return w.database.Execute(ctx, sql, resultRows) },
		func(outcome sqldb.Outcome, err error) {
			w.run.Enable()
			if err != nil {
				w.result.show(nil, err)
				return
			}
			if w.result.clear("The SQL gave no result to show."); outcome.Result != nil {
				w.result.show(outcome.Result, nil)
			}
			if outcome.Result == nil || outcome.Statements > 1 || outcome.Changed > 0 {
				w.result.say(kit.Success, fmt.Sprintf("Ran %s and changed %s.",
					english.Plural(outcome.Statements, "statement", ""), english.Plural(int(outcome.Changed), "row", "")))
			}
			w.listTables()
		})
}
