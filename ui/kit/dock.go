package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Edge is a side of a container.
type Edge int

// The edges of a container.
const (
	Left Edge = iota
	Right
	Top
	Bottom
)

// Dock puts a bar, at its minimum size, against one edge and gives rest what remains.
// Unlike Fyne's border container it leaves no gap, and it keeps to whole units, which keeps text sharp.
func Dock(edge Edge, bar, rest fyne.CanvasObject) *fyne.Container {
	layout := &dockLayout{edge: edge, panel: bar, rest: rest}
	return container.New(layout, layout.inReadingOrder()...)
}

// NewSplit is Dock with a thin line that the user can drag. The panel starts at the given
// width or height, and keeps it when the window is resized.
func NewSplit(edge Edge, panel fyne.CanvasObject, size float32, rest fyne.CanvasObject) *fyne.Container {
	line := &divider{layout: &dockLayout{edge: edge, panel: panel, rest: rest, wanted: size, gap: 1}}
	line.ExtendBaseWidget(line)
	line.split = container.New(line.layout, append(line.layout.inReadingOrder(), line)...)
	return line.split
}

// SplitSize returns the width or height that was last asked of a split's panel.
func SplitSize(split *fyne.Container) float32 { return geom.Round(split.Layout.(*dockLayout).wanted) }

// FoldSplit shrinks a split's panel to its least size, or gives it back the size that it had.
func FoldSplit(split *fyne.Container, folded bool) {
	split.Layout.(*dockLayout).folded = folded
	split.Refresh()
}

// dockLayout arranges the panel and the rest, and after them the divider if there is one.
type dockLayout struct {
	edge        Edge
	panel, rest fyne.CanvasObject
	wanted, gap float32
	folded      bool
}

// inReadingOrder returns the two parts in the order that Tab should visit them.
func (l *dockLayout) inReadingOrder() []fyne.CanvasObject {
	if l.edge == Left || l.edge == Top {
		return []fyne.CanvasObject{l.panel, l.rest}
	}
	return []fyne.CanvasObject{l.rest, l.panel}
}

// depth returns the part of a size that runs away from the edge.
func (l *dockLayout) depth(size fyne.Size) float32 {
	if l.edge >= Top {
		return size.Height
	}
	return size.Width
}

func visibleMinSize(object fyne.CanvasObject) fyne.Size {
	if !object.Visible() {
		return fyne.Size{}
	}
	size := object.MinSize()
	return fyne.NewSize(geom.Round(size.Width), geom.Round(size.Height))
}

func (l *dockLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	rest, panel := visibleMinSize(l.rest), visibleMinSize(l.panel)
	if l.edge >= Top {
		return rest.Max(panel.AddWidthHeight(0, rest.Height+l.gap))
	}
	return rest.Max(panel.AddWidthHeight(rest.Width+l.gap, 0))
}

func (l *dockLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const dividerReach = 3
	total := geom.Round(l.depth(size))
	place := func(object fyne.CanvasObject, start, depth float32) {
		if l.edge == Right || l.edge == Bottom {
			start = total - start - depth
		}
		box := geom.Rc(start, 0, depth, size.Height)
		if l.edge >= Top {
			box = geom.Rc(0, start, size.Width, depth)
		}
		object.Move(fyne.Position(box.Min()))
		object.Resize(fyne.NewSize(box.W, box.H))
	}
	var panel float32
	if l.panel.Visible() {
		most := total - l.gap - l.depth(visibleMinSize(l.rest))
		if l.folded {
			most = l.depth(visibleMinSize(l.panel))
		}
		panel = geom.Clamp(geom.Round(l.wanted), l.depth(visibleMinSize(l.panel)), most)
	}
	place(l.rest, panel+l.gap, total-panel-l.gap)
	place(l.panel, 0, panel)
	for _, line := range objects[2:] {
		place(line, panel-dividerReach, l.gap+2*dividerReach)
	}
}

// divider is wider than the line it draws, and overlaps its neighbours, to be easy to catch.
type divider struct {
	hoverWidget
	layout *dockLayout
	split  *fyne.Container
}

func (d *divider) Dragged(event *fyne.DragEvent) {
	at, l := event.Position.Add(d.Position()), d.layout
	if l.folded {
		return
	}
	if l.wanted = l.depth(fyne.NewSize(at.X, at.Y)); l.edge == Right || l.edge == Bottom {
		l.wanted = l.depth(d.split.Size()) - l.wanted
	}
	l.Layout(d.split.Objects, d.split.Size())
}

func (d *divider) DragEnd() {}

// Tapped keeps a press on the divider from reaching the neighbour beneath it.
func (d *divider) Tapped(*fyne.PointEvent) {}

func (d *divider) Cursor() desktop.Cursor {
	if d.layout.edge >= Top {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (d *divider) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(d, paint.Fixed(0, 0), func(s *paint.Sheet) {
		ink, line := assets.ColorBorder, geom.Around(s.Bounds.Center(), 1, s.Bounds.H)
		if d.layout.edge >= Top {
			line = geom.Around(s.Bounds.Center(), s.Bounds.W, 1)
		}
		if d.hovered {
			ink = assets.ColorAccent
		}
		s.Fill(line, ink)
	})
}
