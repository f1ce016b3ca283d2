package uitest

import (
	"slices"

	"fyne.io/fyne/v2"
)

// Type types text into whatever has the focus. A line break presses Return.
func (u *User) Type(text string) {
	defer u.AfterGesture()
	u.t.Helper()
	for _, r := range text {
		focused := u.window.Canvas().Focused()
		switch {
		case focused == nil:
			u.t.Fatalf("nothing has the focus to type %q into", text)
		case r == '\n':
			u.Key(fyne.KeyReturn)
		default:
			focused.TypedRune(r)
		}
	}
}

// Replace selects all the text of the focused entry and types over it.
func (u *User) Replace(text string) {
	u.t.Helper()
	u.Shortcut(&fyne.ShortcutSelectAll{})
	u.Key(fyne.KeyBackspace)
	u.Type(text)
}

// Key presses a key that types no character, such as fyne.KeyEscape.
func (u *User) Key(name fyne.KeyName) {
	defer u.AfterGesture()
	c, event := u.window.Canvas(), &fyne.KeyEvent{Name: name}
	tabbable, ok := c.Focused().(fyne.Tabbable)
	switch {
	case name == fyne.KeyTab && (!ok || !tabbable.AcceptsTab()):
		c.FocusNext()
	case c.Focused() != nil:
		c.Focused().TypedKey(event)
	case c.OnTypedKey() != nil:
		c.OnTypedKey()(event)
	}
}

// Shortcut presses a key combination. The main menu has the first claim on it, then the
// focused widget, then the window.
func (u *User) Shortcut(shortcut fyne.Shortcut) {
	defer u.AfterGesture()
	if item := shortcutItem(u.menuBar(), shortcut); item != nil {
		item.Action()
	} else if focused, ok := u.window.Canvas().Focused().(fyne.Shortcutable); ok {
		focused.TypedShortcut(shortcut)
	} else if handler, ok := u.window.Canvas().(fyne.Shortcutable); ok {
		handler.TypedShortcut(shortcut)
	}
}

// Menu chooses from the main menu, which the test driver does not draw: Menu("File", "Save").
func (u *User) Menu(path ...string) {
	defer u.AfterGesture()
	u.t.Helper()
	chosen := &fyne.MenuItem{ChildMenu: fyne.NewMenu("", u.menuBar()...)}
	for _, label := range path {
		var items []*fyne.MenuItem
		if chosen.ChildMenu != nil {
			items = chosen.ChildMenu.Items
		}
		i := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == label })
		if i < 0 {
			u.t.Fatalf("the main menu has no %q", path)
		}
		chosen = items[i]
	}
	if chosen.Disabled || chosen.Action == nil || u.window.Canvas().Overlays().Top() != nil {
		u.t.Fatalf("%q cannot be chosen now", path)
	}
	chosen.Action()
}

// menuBar returns the main menu's menus as items, so that every level is alike.
func (u *User) menuBar() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	if bar := u.window.MainMenu(); bar != nil {
		for _, menu := range bar.Items {
			items = append(items, &fyne.MenuItem{Label: menu.Label, ChildMenu: menu})
		}
	}
	return items
}

// shortcutItem finds disabled items too, as the desktop driver does.
func shortcutItem(items []*fyne.MenuItem, shortcut fyne.Shortcut) *fyne.MenuItem {
	for _, item := range items {
		if item.Action != nil && item.Shortcut != nil && item.Shortcut.ShortcutName() == shortcut.ShortcutName() {
			return item
		}
		if item.ChildMenu != nil {
			if found := shortcutItem(item.ChildMenu.Items, shortcut); found != nil {
				return found
			}
		}
	}
	return nil
}
