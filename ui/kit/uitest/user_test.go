package uitest

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

func TestAnOverlayTakesAllClicks(t *testing.T) {
	taps := 0
	user := Show(t, 400, 300, func(fyne.Window) fyne.CanvasObject {
		return container.NewVBox(widget.NewButton("Beneath", func() { taps++ }))
	})
	button := user.Find("Beneath")
	user.ClickAt(button)
	widget.ShowModalPopUp(widget.NewLabel("Above"), user.Window().Canvas())
	user.ClickAt(button)
	if texts := user.Texts(); taps != 1 || !slices.Equal(texts, []string{"Above"}) || len(All[*widget.Button](user)) > 0 {
		t.Errorf("%d taps; in view: %q", taps, texts)
	}
}

func TestTheMainMenuHasFirstClaimOnAShortcut(t *testing.T) {
	undone := 0
	user := Show(t, 400, 300, func(window fyne.Window) fyne.CanvasObject {
		undo := &fyne.MenuItem{Label: "Undo", Shortcut: &fyne.ShortcutUndo{}, Action: func() { undone++ }}
		window.SetMainMenu(fyne.NewMainMenu(fyne.NewMenu("Edit", undo)))
		return container.NewVBox(widget.NewLabel("Name"), widget.NewEntry())
	})
	user.Fill("Name", "typed")
	user.Shortcut(&fyne.ShortcutUndo{})
	user.Menu("Edit", "Undo")
	user.Expect("typed")
	if undone != 2 {
		t.Errorf("undone %d times", undone)
	}
}
