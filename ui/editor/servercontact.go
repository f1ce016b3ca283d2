package editor

import (
	"context"
	"errors"

	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/ui/kit"
)

// Only what is in this file contacts the server, and each only when the user asks.

const (
	testTitle = "Test Connection"
	stopTitle = "Stop Testing"
)

// openServer returns the connection as it is now set, and what gives a context the typed password.
func openServer[C flow.Connection](f *serverForm) (none C, trying func(context.Context) context.Context, err error) {
	target, err := f.target()
	if err != nil {
		return none, nil, err
	}
	connection, problems := f.draft.Context().Resolve(f.store())
	if problems != nil {
		return none, nil, errors.New(problems[0].Message)
	}
	return connection.(C), f.password.trying(target), nil
}

type placedConnection interface {
	flow.Connection
	Place() string
}

func (f *serverForm) stopTest() {
	f.testing.stop()
	f.testButton.SetText(testTitle)
}

func (f *serverForm) testOrStop() {
	if f.testButton.Text == stopTitle {
		f.stopTest()
		f.tell(kit.Info, "")
		return
	}
	connection, trying, err := openServer[placedConnection](f)
	if err != nil {
		f.tell(kit.Error, Sentence(err.Error()))
		return
	}
	f.testButton.SetText(stopTitle)
	f.tell(kit.Info, "Connecting to "+connection.Place()+"…")
	start(f.session, &f.testing, func(ctx context.Context) (string, error) { return connection.Test(trying(ctx)) }, func(finding string, err error) {
		if f.stopTest(); err != nil {
			f.tell(kit.Error, Sentence(err.Error()))
		} else {
			f.tell(kit.Success, finding)
		}
	})
}

func (f *serverForm) openSQLWindow() {
	database, trying, err := openServer[*sqldb.Database](f)
	if err != nil {
		f.tell(kit.Error, Sentence(err.Error()))
		return
	}
	w := newSQLWindow(f.window, f.draft, f.nameEntry.Text, database)
	w.ctx = trying(w.ctx)
	w.show()
}

// addTablesPage adds a page that lists the tables each time it is shown, and previews one that is clicked.
func (f *serverForm) addTablesPage() {
	// The page has a session of its own, whose context may carry the typed password.
	page, index := *f.session, len(f.dialog.Pages)
	var database *sqldb.Database
	var listing job
	pane := page.newPreviewPane(sized(60, kit.NewHeading("Preview")))
	list := newTableList(func(relation sqldb.Listed) { pane.loadTable(database, relation) }, nil)
	content := sideBySide(list.content, 280, pane.content)
	f.dialog.Pages = append(f.dialog.Pages, kit.Page{Title: "Tables", Content: content})
	fail := func(err error) {
		list.clear("The tables cannot be listed.")
		pane.show(nil, err)
	}
	f.dialog.OnPage = func(shown int) {
		listing.stop()
		if pane.clear("Click a table to see its rows."); shown != index {
			return
		}
		opened, trying, err := openServer[*sqldb.Database](f)
		if err != nil {
			fail(err)
			return
		}
		database, page.ctx = opened, trying(f.ctx)
		list.clear("Loading…")
		start(&page, &listing, database.Relations, func(relations []sqldb.Listed, err error) {
			if list.set(relations); err != nil {
				fail(err)
			}
		})
	}
}
