package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/engine"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
)

// connectionRow returns the line that chooses, makes or edits the connection
// that a setting names. chosen is called after each of those.
func (s *session) connectionRow(field spec.Field, chosen func()) fyne.CanvasObject {
	list := kit.NewSelect(nil, nil)
	list.PlaceHolder = "Choose a connection, or make a new one"
	var edit, add *kit.Button
	show := func() {
		list.Options = nil
		for _, declared := range s.draft.Project.Connections {
			if kind, err := engine.Kinds.Connection(declared.Kind); err == nil && slices.Contains(kind.Offers, field.Needs()) {
				list.Options = append(list.Options, declared.Name)
			}
		}
		list.Selected = field.Text()
		list.Refresh()
		edit.SetEnabled(s.draft.Project.Connection(field.Text()) != nil)
	}
	choose := func(name string) {
		field.Set(name)
		show()
		chosen()
		s.allowServerOf(name)
	}
	edit = kit.NewButton("Edit…", func() { EditConnection(s.window, s.draft.Draft(), field.Text(), choose) })
	add = kit.NewButton("New…", func() {
		items := NewConnectionItems(field.Needs(), func(kind *flow.ConnectionKind) { NewConnection(s.window, s.draft.Draft(), kind, choose) })
		if len(items) == 1 {
			items[0].Action()
		} else {
			showMenu(add, items)
		}
	})
	list.OnChanged = choose
	s.register(field, list)
	show()
	s.allowServerOf(field.Text())
	return labelled(field.Label(), beside(list, add, edit), "")
}

// allowServerOf lets the catalog ask a connection's server, now that the user edits something that uses it.
func (s *session) allowServerOf(name string) {
	connection, _ := s.draft.Context().Connect(name, spec.Database)
	if database, ok := connection.(*sqldb.Database); ok {
		s.catalog().Allow(database.Place())
	}
}

// NewConnectionItems returns a menu item for each kind of connection that makes the offer, or for all if it is empty.
func NewConnectionItems(needs spec.Offer, chosen func(*flow.ConnectionKind)) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, kind := range engine.Kinds.Connections {
		if kind.Hidden {
			continue
		}
		if needs == "" || slices.Contains(kind.Offers, needs) {
			items = append(items, fyne.NewMenuItem(kind.Title+"…", func() { chosen(kind) }))
		}
	}
	return items
}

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
			p.session.dialog.SetMessage(kit.Error, Sentence(err.Error()))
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

// argumentRows has a text box for the value of each ? in some SQL.
type argumentRows struct {
	box      *fyne.Container
	values   *[]project.Literal
	onResize func()
	// onTyped may be nil.
	onTyped func()
	// typed keeps values for markers that were deleted, in case they come back.
	typed []project.Literal
}

func newArgumentRows(values *[]project.Literal) *argumentRows {
	return &argumentRows{box: kit.VBox(gap), values: values, typed: slices.Clone(*values)}
}

// fit gives the SQL as many values as it has markers.
func (a *argumentRows) fit(connection flow.Connection, sql string) {
	database, ok := connection.(*sqldb.Database)
	if !ok {
		return
	}
	markers := 0
	for _, statement := range database.Split(sql) {
		markers += statement.Markers
	}
	const mostShown = 100
	a.show(min(markers, max(mostShown, len(a.typed))))
}

func (a *argumentRows) show(count int) {
	a.typed = append(a.typed, make([]project.Literal, max(count-len(a.typed), 0))...)
	*a.values = slices.Clone(a.typed[:count])
	if count == len(a.box.Objects) {
		return
	}
	a.box.RemoveAll()
	for i := range count {
		entry := newEntry(a.typed[i].Text, func(text string) {
			a.typed[i] = project.LiteralOf(text)
			if (*a.values)[i] = a.typed[i]; a.onTyped != nil {
				a.onTyped()
			}
		})
		entry.SetPlaceHolder("A value, or ${name} for a parameter")
		a.box.Add(labelled(fmt.Sprintf("Value of ? %d", i+1), entry, ""))
	}
	a.onResize()
}
