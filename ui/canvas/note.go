package canvas

import (
	"cmp"
	"strings"

	"sluice/assets"
	"sluice/ui/diagram"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

const notePadding, narrowestNote, widestNote = 12, 96, 320

var noteFont = paint.Font{Size: 13, Color: assets.ColorText}

// NoteSize returns the size of a note, which is no less than the wanted one. With no width given, it is as wide as its text, within limits.
func NoteSize(text string, wanted diagram.Point) diagram.Point {
	width := wanted.X
	if width <= 0 {
		for line := range strings.SplitSeq(text, "\n") {
			width = min(max(width, noteFont.Width(line)+2*notePadding+diagram.GridStep), widestNote)
		}
	}
	width = max(width, narrowestNote)
	return geom.Pt(width, max(wanted.Y, float32(len(noteLines(text, width)))*noteFont.LineHeight()+2*notePadding))
}

// noteLines breaks a note at its own size, so that zooming does not reflow it.
func noteLines(text string, width float32) []string { return noteFont.Wrap(text, width-2*notePadding) }

func (p *picture) note(n diagram.Node) {
	style := paint.Style{Fill: assets.Tint(assets.ColorWarning), Stroke: cmp.Or(p.outline(n), assets.ColorWarning), Radius: 5 * p.zoom}
	if p.picked[n.ID] {
		style.Width = 2.5
	}
	p.Box(p.view.RectToView(n.Bounds()), style)
	if p.zoom < detailedZoom {
		if start, _, _ := strings.Cut(n.Title, "\n"); p.zoom >= titledZoom {
			p.Text(p.view.RectToView(n.Bounds()).Inset(3, 0), start, paint.Font{Size: 10, Color: assets.ColorText})
		}
		return
	}
	p.Icon(p.view.ToView(n.Grip().Center()), 12*p.zoom, "resize", assets.ColorWarning)
	// Small text is a little wider than its share, and must not be cut for that.
	line := geom.Rc(n.Position.X+notePadding, n.Position.Y+notePadding, 2*n.Size.X, noteFont.LineHeight())
	for _, text := range noteLines(n.Title, n.Size.X) {
		p.Text(p.view.RectToView(line), text, noteFont.Scaled(p.zoom))
		line.Y += line.H
	}
}
