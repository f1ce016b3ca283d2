package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize/english"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// sqlWindow runs SQL on a database at once, for making and inspecting tables.
type sqlWindow struct {
	*session
	database *sqldb.Database
	sql      *kit.Entry
	run      *kit.Button
	tables   *fyne.Container
	result   *previewPane
	listing  job
	running  job
}

// ShowSQLWindow opens the SQL window on a connection of that name.
func ShowSQLWindow(window fyne.Window, draft *workspace.Draft, name string, database *sqldb.Database) {
	w := &sqlWindow{session: newSession(window, draft, "SQL: "+name, "sql", assets.ColorMuted), database: database, tables: kit.VBox(0)}
	w.sql = newSQLEntry("", 7, nil)
	w.sql.SetPlaceHolder("Statements, separated by semicolons")
	w.run = kit.NewPrimaryButton("Run", w.execute).WithIcon("play")
	w.result = w.newPreviewPane(w.run)
	w.result.clear("Run some SQL, or click a table to see its rows.")
	side := kit.Dock(kit.Top, kit.Pad(kit.NewHeading("Tables and views"), 0, 4), container.NewVScroll(kit.Pad(w.tables, 0, 2)))
	w.dialog.Content = kit.NewSplit(kit.Left, side, 190, kit.Dock(kit.Left, sized(14, label("")), above(w.result.content, w.sql)))
	w.dialog.Buttons, w.dialog.Focus = []*kit.Button{kit.NewButton("Close", w.dialog.Cancel)}, w.sql
	w.dialog.SetMessage(kit.Info, "Run changes the database at once: all the statements, or on an error none.")
	w.onClose = append(w.onClose, w.catalog().Refresh)
	w.listTables()
	w.dialog.Show()
}

func (w *sqlWindow) listTables() {
	start(w.session, &w.listing, w.database.Tables, func(names []string, err error) {
		if err != nil {
			w.result.say(kit.Error, Sentence(err.Error()))
		}
		w.tables.Objects = nil
		for _, name := range names {
			row := kit.NewRow("table", name, "")
			row.OnTapped = func() {
				if dataset, err := w.database.Dataset(flow.Request{Selection: flow.Selection{Table: name}}); err == nil {
					w.result.load(dataset, everyColumn)
				}
			}
			w.tables.Objects = append(w.tables.Objects, row)
		}
		if names == nil {
			w.tables.Objects = []fyne.CanvasObject{kit.NewHint("None yet.")}
		}
		w.tables.Refresh()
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

// newTable offers to create a table for some columns, and then calls done with its name.
func (e *componentEditor) newTable(database *sqldb.Database, columns column.Schema, done func(name string)) {
	s := newSession(e.window, e.draft, "New Table", "table", assets.ColorDestination)
	name := strings.ReplaceAll(e.newName, " ", "")
	if strings.HasPrefix(e.newName, e.kind.Title) {
		name = "NewTable"
	}
	sql := newSQLEntry(database.CreateTable(name, columns), 12, nil)
	nameEntry := newEntry(name, func(text string) {
		// Only the name changes, so that edits to the columns stay.
		sql.SetText(strings.Replace(sql.Text, database.QuoteTable(name), database.QuoteTable(text), 1))
		name = text
	})
	s.dialog.Content = above(sql, labelled("Table name", nameEntry, ""), kit.NewHint("Create runs this statement at once. Edit it to add keys or change types."))
	s.dialog.Size, s.dialog.Focus = fyne.NewSize(680, 520), nameEntry
	var creating job
	s.dialog.SetOKCancel("Create", func() {
		statement := sql.Text
		typed := name
		start(s, &creating, func(ctx context.Context) (string, error) { return createTable(ctx, database, statement, typed) }, func(name string, err error) {
			if err != nil {
				s.dialog.SetMessage(kit.Error, Sentence(err.Error()))
				return
			}
			s.close()
			s.catalog().Refresh()
			done(name)
		})
	})
	s.dialog.Show()
	nameEntry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// createTable runs a statement, and returns the table that it made. That need not be the expected one, since the user may edit it.
func createTable(ctx context.Context, database *sqldb.Database, statement, expected string) (string, error) {
	if file, ok := database.Dialect.(interface{ CreateIfMissing() error }); ok {
		if err := file.CreateIfMissing(); err != nil {
			return "", err
		}
	}
	before, err := database.Tables(ctx)
	if err == nil {
		_, err = database.Execute(ctx, statement, 0)
	}
	if err != nil {
		return "", err
	}
	made, err := database.Tables(ctx)
	if made = slices.DeleteFunc(made, func(table string) bool { return slices.Contains(before, table) }); len(made) == 1 {
		return made[0], err
	}
	return expected, err
}
