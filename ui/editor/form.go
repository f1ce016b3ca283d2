package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
)

const (
	labelWidth = 170
	rowHeight  = 32
	gap        = 10
)

// Sentence returns an error or other clause as a sentence.
func Sentence(clause string) string {
	// A first word with a dot or capital in it is a name, whose spelling matters.
	word, _, _ := strings.Cut(clause, " ")
	if first, size := utf8.DecodeRuneInString(clause); size > 0 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
		clause = string(unicode.ToUpper(first)) + clause[size:]
	}
	if clause == "" || strings.ContainsAny(clause[len(clause)-1:], ".?") {
		return clause
	}
	return clause + "."
}

// sized gives an object a fixed width, and the height of a row.
func sized(width float32, object fyne.CanvasObject) fyne.CanvasObject {
	return container.NewGridWrap(fyne.NewSize(width, rowHeight), object)
}

func label(text string) *kit.Text { return kit.NewLabel(text, paint.Body) }

// labelled lays out one line of a form, with any help under the control.
func labelled(title string, control fyne.CanvasObject, help string) *fyne.Container {
	if help != "" {
		control = kit.VBox(3, control, kit.NewHint(help))
	}
	return labelledBy(label(title), control)
}

// labelledBy is labelled for a title that changes.
func labelledBy(title, control fyne.CanvasObject) *fyne.Container {
	return kit.Dock(kit.Left, kit.VBox(0, sized(labelWidth, title)), control)
}

// beside puts buttons to the right of a control, which takes the remaining width.
func beside(control fyne.CanvasObject, buttons ...fyne.CanvasObject) *fyne.Container {
	return kit.Dock(kit.Right, kit.HBox(0, sized(8, label("")), kit.HBox(6, buttons...)), control)
}

// above puts rows over something that takes the remaining height.
func above(rest fyne.CanvasObject, rows ...fyne.CanvasObject) *fyne.Container {
	return kit.Dock(kit.Top, kit.VBox(gap, append(rows, kit.VBox(0))...), rest)
}

var noteFont = paint.Font{Size: 12, Color: assets.ColorMuted}

// sideBySide puts a list of some width, which the user can change, at the left of what it leads to.
func sideBySide(list fyne.CanvasObject, width float32, rest fyne.CanvasObject) *fyne.Container {
	return kit.NewSplit(kit.Left, kit.Dock(kit.Right, sized(gap, label("")), list), width, kit.Dock(kit.Left, sized(gap, label("")), rest))
}
