package editor

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine"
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
		list.Options, list.Selected = s.connectionsOffering(field.Needs()), field.Text()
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

func (s *session) connectionsOffering(offer spec.Offer) (names []string) {
	for _, declared := range s.draft.Project.Connections {
		if kind, err := engine.Kinds.Connection(declared.Kind); err == nil && slices.Contains(kind.Offers, offer) {
			names = append(names, declared.Name)
		}
	}
	return names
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
