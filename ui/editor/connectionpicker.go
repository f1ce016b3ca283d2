package editor

import (
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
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
