package paint

import (
	"fyne.io/fyne/v2/theme"

	"sluice/ui/diagram/geom"
)

// ScrollbarWidth is the thickness of a scroll bar's track.
const ScrollbarWidth = 12

// Scrollbar is the state of one direction of scrolling, for a widget that draws only what is in view.
type Scrollbar struct {
	Horizontal bool

	track         geom.Rect
	content, view float32
	offset        float32
	held          bool
	grip          float32 // from the start of the thumb to the pointer
}

// Measure sets where the bar is, how long the content is and how much of that is in view.
func (b *Scrollbar) Measure(track geom.Rect, content, view float32) {
	b.track, b.content, b.view = track, content, view
	b.ScrollTo(b.offset)
}

// Offset returns how much of the content lies before the view.
func (b *Scrollbar) Offset() float32 { return b.offset }

// ScrollTo sets the offset, as far as the content allows.
func (b *Scrollbar) ScrollTo(offset float32) { b.offset = geom.Clamp(offset, 0, b.content-b.view) }

// ScrollBy adds to the offset.
func (b *Scrollbar) ScrollBy(distance float32) { b.ScrollTo(b.offset + distance) }

// Reveal scrolls as little as possible to show a stretch of the content.
func (b *Scrollbar) Reveal(start, length float32) {
	b.ScrollTo(min(start, max(b.offset, start+length-b.view)))
}

// Press takes hold of the bar if p is on it, and reports whether it is. Beside the thumb,
// the thumb jumps to the pointer.
func (b *Scrollbar) Press(p geom.Point) bool {
	b.held = b.needed() && b.track.Contains(p)
	if b.held {
		start, length := b.thumb()
		if b.grip = b.along(p) - start; b.grip < 0 || b.grip > length {
			b.grip = length / 2
			b.Drag(p)
		}
	}
	return b.held
}

// Drag moves the thumb with the pointer, if the bar is held.
func (b *Scrollbar) Drag(p geom.Point) {
	if _, length := b.thumb(); b.held && length < b.trackLength() {
		b.ScrollTo((b.along(p) - b.grip) / (b.trackLength() - length) * (b.content - b.view))
	}
}

// Release lets go of the bar.
func (b *Scrollbar) Release() { b.held = false }

// Draw shows the thumb, unless all the content is in view.
func (b *Scrollbar) Draw(s *Sheet) {
	if !b.needed() {
		return
	}
	thumb := b.track
	start, length := b.thumb()
	if b.Horizontal {
		thumb.X, thumb.W = thumb.X+start, length
	} else {
		thumb.Y, thumb.H = thumb.Y+start, length
	}
	s.Box(thumb.Inset(3, 3), Style{Fill: theme.ColorNameScrollBar, Radius: Round})
}

func (b *Scrollbar) needed() bool { return b.content > b.view }

func (b *Scrollbar) trackLength() float32 { return b.along(geom.Pt(b.track.Right(), b.track.Bottom())) }

// along returns how far p is from the start of the track.
func (b *Scrollbar) along(p geom.Point) float32 {
	if b.Horizontal {
		return p.X - b.track.X
	}
	return p.Y - b.track.Y
}

func (b *Scrollbar) thumb() (start, length float32) {
	const shortest = 32
	track := b.trackLength()
	if !b.needed() {
		return 0, track
	}
	length = min(track, max(shortest, track*b.view/b.content))
	return (track - length) * b.offset / (b.content - b.view), length
}
