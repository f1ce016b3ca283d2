package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/ui/kit/paint"
)

// menus is the main menu.
type menus struct {
	*Designer
	finder *finder
}

const quitLabel = "Quit"

func newMenus(d *Designer) *menus {
	m := &menus{d, &finder{Designer: d}}
	m.rebuild()
	// Fyne gives keys without a modifier to the window only while no widget has the focus.
	d.window.Canvas().SetOnTypedKey(m.typedKey)
	d.canvas.OnKey = m.typedKey
	return m
}

// covered reports whether a dialog or menu is open. It acts on the project and view that it was opened
// over, so neither the main menu's shortcuts, which fire even then, nor a run may change those.
func (m *menus) covered() bool { return m.window.Canvas().Overlays().Top() != nil }

// typedKey runs the command of a key without a modifier. A widget that takes the focus should pass on those that it has no use for.
func (m *menus) typedKey(event *fyne.KeyEvent) {
	for _, c := range m.commands() {
		if c.keys != "" && slices.Contains(strings.Split(c.keys, " or "), string(event.Name)) && !m.covered() {
			c.run()
			return
		}
	}
}

func (m *menus) item(label string, action func()) *fyne.MenuItem {
	return fyne.NewMenuItem(label, func() {
		if !m.covered() {
			action()
		}
	})
}

// plainItem returns a command as an item for any menu.
func (m *menus) plainItem(c command) *fyne.MenuItem {
	if c.items != nil {
		return submenu(c.label, c.items)
	}
	keys := strings.Split(c.keys, " or ")
	return &fyne.MenuItem{Label: c.label, Action: c.run, Checked: c.checked, IsQuit: c.label == quitLabel, Shortcut: shortcutOf(keys[len(keys)-1], m.app.Clipboard())}
}

// mainItem returns a command as an item of the main menu, which sees a shortcut before the focused widget does.
func (m *menus) mainItem(c command) *fyne.MenuItem {
	item := m.plainItem(c)
	if c.run == nil {
		return item
	}
	item.Action = func() {
		if focused, ok := m.window.Canvas().Focused().(fyne.Shortcutable); ok && claims(focused, item.Shortcut) {
			focused.TypedShortcut(item.Shortcut)
		} else if !m.covered() {
			c.run()
		}
	}
	return item
}

// claims reports whether a shortcut belongs to the focused widget: the clipboard's do to any, and the history's to a text box.
func claims(focused fyne.Shortcutable, shortcut fyne.Shortcut) bool {
	switch shortcut.(type) {
	case nil, *desktop.CustomShortcut:
		return false
	case *fyne.ShortcutUndo, *fyne.ShortcutRedo:
		_, typing := focused.(interface{ Undo() })
		return typing
	}
	return true
}

func (m *menus) rebuild() {
	commands := m.commands()
	slices.SortStableFunc(commands, func(a, b command) int { return a.group - b.group })
	bar := fyne.NewMainMenu()
	for _, title := range menuTitles {
		if items := itemsUnder(title, commands, m.mainItem); items != nil {
			bar.Items = append(bar.Items, fyne.NewMenu(title, items...))
		}
	}
	m.window.SetMainMenu(bar)
}

// itemsUnder returns the items of one menu, from commands in the order of their groups.
func itemsUnder(menu string, commands []command, itemOf func(command) *fyne.MenuItem) (items []*fyne.MenuItem) {
	group := 0
	for _, c := range commands {
		child, nested := strings.CutPrefix(c.menu, menu+"/")
		if c.menu != menu && (!nested || slices.ContainsFunc(items, func(item *fyne.MenuItem) bool { return item.Label == child })) {
			continue
		}
		if items != nil && c.group != group {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		if group = c.group; nested {
			items = append(items, submenu(child, itemsUnder(c.menu, commands, itemOf)))
		} else {
			items = append(items, itemOf(c))
		}
	}
	return items
}

func (d *Designer) showMenu(at fyne.Position, items []*fyne.MenuItem) {
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), d.window.Canvas(), at)
}

// showMenuUnder drops a menu from a button.
func (d *Designer) showMenuUnder(button fyne.CanvasObject, items []*fyne.MenuItem) {
	d.showMenu(fyne.Position(paint.Origin(button)).AddXY(0, button.Size().Height), items)
}

func submenu(label string, items []*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
}
