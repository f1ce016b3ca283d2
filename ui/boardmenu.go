package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"sluice/ui/diagram"
)

// showContextMenu offers what can be done with the selection, or at a place if there is none.
func (d *Designer) showContextMenu(target diagram.Selection, at fyne.Position, place diagram.Place) {
	commands := d.menus.commands()
	// item is the command with that label, and its shortcut. Some act at the place in its stead.
	item := func(label string, instead ...func()) *fyne.MenuItem {
		found := d.menus.plainItem(commands[slices.IndexFunc(commands, func(c command) bool { return c.label == label })])
		for _, action := range instead {
			found.Action = action
		}
		return found
	}
	line, edit := fyne.NewMenuItemSeparator(), fyne.NewMenuItem("Edit…", func() { d.openSelection(target) })
	clipboard := []*fyne.MenuItem{line, item("Cut"), item("Copy"), item("Duplicate"), item("Delete")}
	here := []*fyne.MenuItem{
		line, item("Add…", func() { d.searchAndAdd(diagram.Spot{Place: place}, at) }),
		item("Add Note…", func() { d.newNote(place) }), item("Paste", func() { d.paste(place) }), line,
	}
	var items []*fyne.MenuItem
	switch node, _ := d.canvas.Scene().Node(target.Node); {
	case len(d.canvas.Picked()) > 1:
		aligning := slices.DeleteFunc(slices.Clone(commands), func(c command) bool { return c.menu != "Arrange" || c.group == 0 })
		items = slices.Concat(itemsUnder("Arrange", aligning, d.menus.plainItem), clipboard)
	case target.IsNote():
		items = append([]*fyne.MenuItem{edit}, clipboard...)
	case target.IsEdge():
		insert := fyne.NewMenuItem("Insert…", func() { d.searchAndAdd(d.canvas.Scene().SpotOn(target.Edge), at) })
		items = append(d.board.menu(target), line, insert, item("Delete"))
	case node.Docked:
		items = append(here, item("Delete"))
	case node.Box:
		items = slices.Concat([]*fyne.MenuItem{edit, item("Rename…")}, here, d.board.menu(target), clipboard)
	case target.IsNode():
		items = slices.Concat([]*fyne.MenuItem{edit, item("Rename…"), line}, d.board.menu(target), clipboard)
	default:
		items = append(here, item("Select All"), item("Tidy"), item("Fit"), item("Export as PNG…"))
		if draft := d.workspace.Draft(); draft.RemoveDanglingArrows() {
			items = append(items, fyne.NewMenuItem("Remove Arrows with a Missing End", draft.Commit))
		}
		items = append(append(items, d.board.menu(target)...), line, item("New Connection"))
	}
	if items[0].IsSeparator {
		items = items[1:]
	}
	d.showMenu(at, slices.CompactFunc(items, func(a, b *fyne.MenuItem) bool { return a.IsSeparator && b.IsSeparator }))
}
