// Package kit holds the small widgets that the designer's panels and dialogs share, and the
// dialog frame itself. They take plain data, report through On… callbacks, and know nothing of
// projects or the engine. Everything here belongs to the UI thread.
package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// ControlHeight is the height of a button.
const ControlHeight = 30

// Tone is the kind of news that a message brings.
type Tone int

// The tones of a message.
const (
	Info Tone = iota
	Success
	Warning
	Error
)

// Color returns the tone's colour.
func (t Tone) Color() fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{assets.ColorAccent, assets.ColorSuccess, assets.ColorWarning, assets.ColorError}[t]
}

// Icon returns the name of the tone's icon.
func (t Tone) Icon() string { return [...]string{"info", "check", "warning", "warning"}[t] }

// hoverWidget is the base of widgets that look different under the pointer.
type hoverWidget struct {
	widget.BaseWidget
	hovered bool
}

// MouseIn implements desktop.Hoverable.
func (w *hoverWidget) MouseIn(*desktop.MouseEvent) {
	w.hovered = true
	w.Refresh()
}

// MouseMoved implements desktop.Hoverable.
func (w *hoverWidget) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (w *hoverWidget) MouseOut() {
	w.hovered = false
	w.Refresh()
}

// call runs a callback that may be unset.
func call(callback func()) {
	if callback != nil {
		callback()
	}
}

func isEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }
