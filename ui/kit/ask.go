package kit

import (
	"cmp"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/kit/paint"
)

// Answer is a button of a question.
type Answer struct {
	Text   string
	Style  ButtonStyle // Enter presses the Primary one
	Action func()      // called after the dialog has closed; may be nil
}

// ShowMessage shows a message with an OK button.
func ShowMessage(window fyne.Window, tone Tone, title, text string) *Dialog {
	return showAnswers(window, tone, title, text, []Answer{{Text: "OK", Style: Primary}})
}

// ShowQuestion shows a question with a button for each answer, from left to right.
// Escape closes it without calling any Action.
func ShowQuestion(window fyne.Window, title, text string, answers ...Answer) *Dialog {
	return showAnswers(window, Info, title, text, answers)
}

func showAnswers(window fyne.Window, tone Tone, title, text string, answers []Answer) *Dialog {
	d := NewDialog(window, title)
	d.Icon, d.IconColor, d.Content = tone.Icon(), tone.Color(), NewParagraph(text)
	for _, answer := range answers {
		button := NewButton(answer.Text, func() {
			d.Hide()
			call(answer.Action)
		}).WithStyle(answer.Style)
		if d.Buttons = append(d.Buttons, button); answer.Style == Primary {
			d.Default = button
		}
	}
	d.Size.Width = max(d.Size.Width, d.frame.buttonsWidth()+footerPadding)
	d.Show()
	return d
}

// Prompt describes a request for one line of text.
type Prompt struct {
	Title, Label string
	Text         string // offered, and selected so that typing replaces it
	Accept       string // the text of the button; "OK" unless set
	// Validate may be nil. While it returns an error, that is shown and the text cannot be accepted.
	Validate func(text string) error
	// OnAccept is called after the dialog has closed.
	OnAccept func(text string)
}

// ShowPrompt asks for one line of text. Enter accepts it.
func ShowPrompt(window fyne.Window, prompt Prompt) *Dialog {
	d, entry := NewDialog(window, prompt.Title), NewEntry()
	valid := func() bool {
		problem := ""
		if prompt.Validate != nil {
			if err := prompt.Validate(entry.Text); err != nil {
				problem = err.Error()
			}
		}
		d.SetMessage(Error, problem)
		d.Default.SetEnabled(problem == "")
		return problem == ""
	}
	d.SetOKCancel(cmp.Or(prompt.Accept, "OK"), func() {
		if valid() {
			d.Hide()
			prompt.OnAccept(entry.Text)
		}
	})
	entry.SetText(prompt.Text)
	entry.OnChanged = func(string) { valid() }
	d.Content, d.Focus = VBox(6, NewLabel(prompt.Label, paint.Body.In(assets.ColorMuted)), entry), entry
	d.Show()
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
	return d
}
