package kit

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/kit/uitest"
)

func emptyWindow(t *testing.T) *uitest.User {
	return uitest.Show(t, 1280, 720, func(fyne.Window) fyne.CanvasObject { return NewParagraph("The window") })
}

func TestEscapeCancelsWhateverHasTheFocus(t *testing.T) {
	user := emptyWindow(t)
	for name, focus := range map[string]func(){
		"nothing": func() {},
		"blank":   func() { user.Click("Title") },
		"entry":   func() { user.Fill("Name", "x") },
		"check":   func() { user.Click("Tick") },
		"radio":   func() { user.Click("Two") },
		"select":  func() { user.Choose("Kind", "Other") },
		"button":  func() { user.Key(fyne.KeyTab) },
	} {
		cancelled, d := 0, NewDialog(user.Window(), "Title")
		d.OnCancel = func() { cancelled++ }
		d.Content = VBox(4, NewButton("More", nil), NewParagraph("Name"), NewEntry(), NewCheck("Tick", nil),
			NewRadioGroup([]string{"One", "Two"}, "One", func(string) {}), NewParagraph("Kind"), NewSelect([]string{"Other"}, nil))
		d.Show()
		focus()
		user.Key(fyne.KeyEscape)
		if cancelled != 1 || d.IsOpen() {
			t.Fatalf("%s: cancelled %d times, open: %v", name, cancelled, d.IsOpen())
		}
	}
}

func TestATallDialogFitsTheWindowAndScrolls(t *testing.T) {
	user := emptyWindow(t)
	var shown []int
	d := NewDialog(user.Window(), "Editor")
	d.Size, d.OnPage = fyne.NewSize(2000, 2000), func(page int) { shown = append(shown, page) }
	d.Pages = []Page{
		{"General", NewHint("First page")},
		{"Long", VBox(0, NewParagraph(strings.Repeat("line\n", 90)), NewButton("Last", func() { d.SetMessage(Error, "No table.") }))},
	}
	d.SetOKCancel("OK", d.Hide)
	d.Show()
	user.Expect("First page")
	user.Click("Long")
	user.ExpectNo("Last")
	user.Click("Last")
	user.Expect("No table.")
	user.Click("OK")
	user.Expect("The window")
	if !slices.Equal(shown, []int{0, 1}) {
		t.Errorf("pages shown: %v", shown)
	}
}

func TestClosingADialogKeepsTheOneAboveIt(t *testing.T) {
	user, answer := emptyWindow(t), ""
	lower := ShowMessage(user.Window(), Error, "Lower", strings.Repeat("Many words. ", 40)+"The end.")
	user.Expect("The end.")
	ShowQuestion(user.Window(), "Save", "Save the changes?",
		Answer{Text: "Discard", Action: func() { answer = "discard" }},
		Answer{Text: "Save", Style: Primary, Action: func() { answer = "save" }})
	lower.Hide()
	user.Key(fyne.KeyReturn)
	user.Expect("The window")
	if answer != "save" {
		t.Errorf("the answer is %q", answer)
	}
}

func TestPromptAcceptsOnlyValidText(t *testing.T) {
	user, accepted := emptyWindow(t), ""
	ShowPrompt(user.Window(), Prompt{
		Title: "Rename", Label: "Name", Text: "Old", Accept: "Rename",
		Validate: func(text string) error { return map[string]error{"Taken": errors.New("that name is in use")}[text] },
		OnAccept: func(text string) { accepted += text },
	})
	user.Type("Taken\n")
	user.Expect("that name is in use")
	user.Type("2")
	user.Click("Rename")
	user.Expect("The window")
	if accepted != "Taken2" {
		t.Errorf("accepted %q", accepted)
	}
}
