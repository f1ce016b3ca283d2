package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Layer shows tooltips and dragged things above a whole window. Unlike one of Fyne's overlays
// it takes no input, so what lies beneath keeps the pointer and the keyboard. Stack it last:
//
//	window.SetContent(container.NewStack(content, layer))
type Layer struct {
	widget.BaseWidget
	draw func(*paint.Sheet)
}

// NewLayer returns an empty layer.
func NewLayer() *Layer {
	l := &Layer{}
	l.ExtendBaseWidget(l)
	return l
}

// ShowTooltip shows a text to the right of an object, until Clear.
func (l *Layer) ShowTooltip(beside fyne.CanvasObject, text string) {
	l.showTooltip(beside, paint.Beside, text)
}

// Explain gives a button a tooltip, whose text is asked for as the pointer comes over it.
func (l *Layer) Explain(button *Button, text func() string) {
	button.pointed = func(at bool) {
		if at {
			l.showTooltip(button, paint.Below, text())
		} else {
			l.Clear()
		}
	}
}

func (l *Layer) showTooltip(beside fyne.CanvasObject, side paint.Side, text string) {
	origin := paint.Origin(beside)
	// The pointer may be over something that is not painted yet, and so does not know its place.
	if origin == (geom.Point{}) {
		return
	}
	corner, size := l.local(origin), beside.Size()
	anchor := geom.Rc(corner.X, corner.Y, size.Width, size.Height)
	l.show(func(s *paint.Sheet) { s.Tooltip(paint.Tooltip{Text: text, Anchor: anchor, Side: side}) })
}

// Clear removes whatever the layer shows.
func (l *Layer) Clear() { l.show(nil) }

func (l *Layer) show(draw func(*paint.Sheet)) {
	l.draw = draw
	l.Refresh()
}

func (l *Layer) local(absolute geom.Point) geom.Point { return absolute.Sub(paint.Origin(l)) }

// CreateRenderer implements fyne.Widget.
func (l *Layer) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(l, paint.Fixed(0, 0), func(s *paint.Sheet) {
		if l.draw != nil {
			l.draw(s)
		}
	})
}
