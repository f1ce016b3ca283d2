package editor

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/engine/connect/excel"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/ui/kit"
)

// tableLister is a connection that holds several tables: a database or a workbook.
type tableLister interface {
	Tables(ctx context.Context) ([]string, error)
}

// tablePicker is a text box for a table's name, with a list of the connection's tables that typing narrows.
// Enter completes a part of a name.
type tablePicker struct {
	*kit.Entry
	session *session
	tables  []string
	loading job
	// relations is set for a database.
	relations []sqldb.Listed
	// isWorkbook is set while the text may also be empty or a range.
	isWorkbook bool
}

// newTablePicker calls changed for every keystroke, and says when the text is a table's name.
func (s *session) newTablePicker(table *string, changed func(complete bool)) *tablePicker {
	p := &tablePicker{session: s}
	p.Entry = newCombo(p.matching, "No tables yet")
	dropDown := p.ActionItem.(*widget.Button)
	showMenu := dropDown.OnTapped
	dropDown.OnTapped = func() {
		const mostInMenu = 20
		if len(p.relations) > mostInMenu {
			p.browse()
		} else {
			showMenu()
		}
	}
	p.SetText(*table)
	if s.controls["table"] == nil {
		s.controls["table"] = p.Entry
	}
	p.OnSubmitted = func(string) {
		switch found := p.narrowed(); {
		case len(found) == 0 || slices.Contains(p.tables, p.Text) || p.isWorkbook && p.Text == "":
			kit.PassKey(p.Entry, &fyne.KeyEvent{Name: fyne.KeyReturn})
		case len(found) == 1:
			p.SetText(found[0])
		default:
			dropDown.OnTapped()
		}
	}
	p.OnChanged = func(text string) {
		*table = text
		changed(slices.Contains(p.tables, text) || p.isWorkbook && (text == "" || strings.Contains(text, ":")))
	}
	return p
}

// narrowed returns the tables whose names hold what is typed.
func (p *tablePicker) narrowed() []string {
	typed := strings.ToLower(p.Text)
	return slices.DeleteFunc(slices.Clone(p.tables), func(table string) bool { return !strings.Contains(strings.ToLower(table), typed) })
}

func (p *tablePicker) matching() []string {
	const mostListed = 200
	found := p.narrowed()
	if len(found) == 0 || slices.Contains(p.tables, p.Text) {
		found = p.tables
	}
	return found[:min(len(found), mostListed)]
}

// browse offers more tables than a menu could.
func (p *tablePicker) browse() {
	dialog := kit.NewDialog(p.session.window, "Choose a Table or View")
	choose := func(relation sqldb.Listed) {
		dialog.Hide()
		p.SetText(relation.Spelling)
	}
	list := newTableList(nil, choose)
	if !slices.Contains(p.tables, p.Text) {
		list.search.SetText(p.Text)
	}
	list.set(p.relations)
	dialog.Icon, dialog.Size, dialog.Content, dialog.Focus = "table", fyne.NewSize(520, 560), list.content, list.search
	dialog.SetOKCancel("Choose", func() {
		if relation, ok := list.chosen(); ok {
			choose(relation)
		} else {
			dialog.SetMessage(kit.Error, "Click a table or view.")
		}
	})
	dialog.Show()
}

// load lists the tables of a connection, if it has any.
func (p *tablePicker) load(connection flow.Connection) {
	p.loading.stop()
	p.tables, p.relations = nil, nil
	if _, p.isWorkbook = connection.(*excel.Workbook); p.isWorkbook {
		p.SetPlaceHolder("The first sheet; or choose one, or type Sheet1!A3:D20")
	} else {
		p.SetPlaceHolder("Choose from the list, or type part of a name and press Enter")
	}
	report := func(err error) {
		if err != nil {
			p.session.showError(err)
		}
	}
	switch lister := connection.(type) {
	case *sqldb.Database:
		start(p.session, &p.loading, lister.Relations, func(relations []sqldb.Listed, err error) {
			p.relations, p.tables = relations, sqldb.Spellings(relations)
			report(err)
		})
	case tableLister:
		start(p.session, &p.loading, lister.Tables, func(tables []string, err error) {
			p.tables = tables
			report(err)
		})
	}
}
