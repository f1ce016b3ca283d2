package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Banner is a message on a tinted ground. It is hidden while it has no text.
type Banner struct {
	widget.BaseWidget
	tone Tone
	text string
}

// NewBanner returns a banner.
func NewBanner(tone Tone, text string) *Banner {
	b := &Banner{tone: tone, text: text}
	b.Hidden = text == ""
	b.ExtendBaseWidget(b)
	return b
}

// Text returns the message.
func (b *Banner) Text() string { return b.text }

// Set changes the message; "" hides the banner.
func (b *Banner) Set(tone Tone, text string) {
	b.tone, b.text, b.Hidden = tone, text, text == ""
	b.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (b *Banner) CreateRenderer() fyne.WidgetRenderer {
	const left, right, padY = 42, 14, 12
	p := &paragraph{}
	textBox := func() geom.Rect {
		width := b.Size().Width - left - right
		return geom.Rc(left, padY, width, p.fit(b.text, paint.Body, width))
	}
	return paint.NewRenderer(b, func() fyne.Size {
		return fyne.NewSize(left+narrowestParagraph+right, textBox().H+2*padY)
	}, func(s *paint.Sheet) {
		box := textBox()
		s.Box(s.Bounds, paint.Style{Fill: assets.Tint(b.tone.Color()), Radius: assets.CornerRadius})
		s.Icon(geom.Pt(23, padY+paint.Body.LineHeight()/2), assets.IconSize, b.tone.Icon(), b.tone.Color())
		s.Lines(box, p.lines, paint.Body)
	})
}
