package editor

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/ui/kit"
)

// newTable offers to create a table for some columns, and then calls done with its name.
func (e *componentEditor) newTable(database *sqldb.Database, columns column.Schema, done func(name string)) {
	s := newSession(e.window, e.draft, "New Table", "table", assets.ColorDestination)
	name := strings.ReplaceAll(e.newName, " ", "")
	if strings.HasPrefix(e.newName, e.kind.Title) {
		name = "NewTable"
	}
	sql := s.sqlEntry(database.CreateTable(name, columns), 12, nil)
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
		// A second press would cancel a statement that may have made the table already.
		s.dialog.Default.Disable()
		start(s, &creating, func(ctx context.Context) (string, error) { return createTable(ctx, database, statement, typed) }, func(name string, err error) {
			if s.dialog.Default.Enable(); err != nil {
				s.showError(err)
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
