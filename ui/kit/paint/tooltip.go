package paint

import (
	"sluice/assets"
	"sluice/ui/diagram/geom"
)

// Side is where a tooltip stands in relation to what it explains.
type Side int

// The sides of an anchor. Above and Below swap when there is no room.
const (
	Above Side = iota
	Below
	Beside
)

// Tooltip is a short wrapped text on a dark label.
type Tooltip struct {
	Text   string
	Anchor geom.Rect
	Side   Side
	Alarm  bool // red instead of dark
}

// Tooltip draws a tooltip next to its anchor and inside the sheet, unless it has no text.
func (s *Sheet) Tooltip(tip Tooltip) {
	const maxWidth, padX, padY, gap = 320, 9, 5, 6
	if tip.Text == "" {
		return
	}
	font, fill := Font{Size: 12, Color: assets.ColorOnTooltip}, assets.ColorTooltip
	if tip.Alarm {
		font.Color, fill = assets.ColorOnAccent, assets.ColorError
	}
	room := s.Bounds.Inset(gap, gap)
	lines := font.Wrap(tip.Text, geom.Clamp(room.W-2*padX, 60, maxWidth))
	var width float32
	for _, line := range lines {
		width = max(width, font.Width(line))
	}
	box := geom.Around(tip.Anchor.Center(), width+2*padX, float32(len(lines))*font.LineHeight()+2*padY)
	above, below := tip.Anchor.Y-gap-box.H, tip.Anchor.Bottom()+gap
	switch {
	case tip.Side == Beside:
		box.X = tip.Anchor.Right() + gap
	case tip.Side == Above && above >= room.Y, below+box.H > room.Bottom():
		box.Y = above
	default:
		box.Y = below
	}
	box = box.Within(room)
	s.Box(box, Style{Fill: fill, Radius: assets.CornerRadius})
	s.Lines(geom.Rc(box.X+padX, box.Y+padY, width, 0), lines, font)
}
