package paint

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"sluice/ui/diagram/geom"
)

// Color names a colour of the theme; see package assets. The empty name is transparent.
type Color = fyne.ThemeColorName

// Sheet collects what a widget draws, in its own coordinates. Later calls lie on top.
type Sheet struct {
	// Bounds is the widget's own rectangle.
	Bounds geom.Rect

	scale       float32
	objects     []fyne.CanvasObject
	hasChildren bool
	rectangles  pool[canvas.Rectangle]
	texts       pool[canvas.Text]
	bitmaps     bitmapPool
	footprints  generations[stroke, []tileIndex]
}

// Style is the look of a box. A stroke is 1 wide unless Width says otherwise.
type Style struct {
	Fill, Stroke  Color
	Width, Radius float32
}

// Round, as a Radius, makes a box a pill or a circle.
const Round = canvas.RadiusMaximum

func (s *Sheet) begin(bounds geom.Rect, scale float32) {
	s.Bounds, s.scale, s.hasChildren = bounds, scale, false
	// Fyne may be part way through the previous list, so it is not overwritten.
	s.objects = make([]fyne.CanvasObject, 0, len(s.objects))
	s.rectangles.used, s.texts.used = 0, 0
	s.bitmaps.begin()
	s.footprints.turn()
}

// Fill draws a plain rectangle.
func (s *Sheet) Fill(r geom.Rect, fill Color) { s.Box(r, Style{Fill: fill}) }

// Box draws a rectangle, with its stroke inside its bounds.
func (s *Sheet) Box(r geom.Rect, style Style) {
	if r.W <= 0 || r.H <= 0 || style.Fill == "" && style.Stroke == "" {
		return
	}
	box := s.rectangles.next()
	box.FillColor, box.StrokeColor = resolve(style.Fill), resolve(style.Stroke)
	if style.Fill == "" {
		box.FillColor = Hollow(style.Stroke)
	}
	box.CornerRadius, box.StrokeWidth = min(style.Radius, r.W/2, r.H/2), 0
	corner := s.snap(r.Min())
	r.X, r.Y = corner.X, corner.Y
	s.add(box, r) // before the stroke is set: resizing a stroked rectangle queues a refresh
	if style.Stroke != "" {
		box.StrokeWidth = max(style.Width, 1)
	}
}

// Dot draws a circle.
func (s *Sheet) Dot(center geom.Point, radius float32, style Style) {
	style.Radius = Round
	s.Box(geom.Around(center, 2*radius, 2*radius), style)
}

// Place shows another object as a child. Refreshing the widget does not refresh its children.
func (s *Sheet) Place(child fyne.CanvasObject, r geom.Rect) {
	s.hasChildren = true
	s.add(child, r)
}

func (s *Sheet) add(object fyne.CanvasObject, r geom.Rect) {
	object.Move(fyne.NewPos(r.X, r.Y))
	object.Resize(fyne.NewSize(r.W, r.H))
	s.objects = append(s.objects, object)
}

// snap returns the nearest corner of a screen pixel.
func (s *Sheet) snap(p geom.Point) geom.Point { return p.Snap(1 / s.scale) }

func resolve(name Color) color.Color {
	if name == "" {
		return color.Transparent
	}
	return theme.Color(name)
}

// Hollow is the fill for a rectangle that has only a stroke of the named colour. Fyne blends a
// rounded stroke with its fill, and color.Transparent, being black, would leave a dark fringe.
type Hollow Color

// RGBA implements color.Color: the stroke's hue, too faint to be seen.
func (h Hollow) RGBA() (r, g, b, a uint32) {
	const faint = 0xff
	r, g, b, _ = resolve(Color(h)).RGBA()
	return r * faint / 0xffff, g * faint / 0xffff, b * faint / 0xffff, faint
}

// pool hands out the same objects in the same order on every drawing.
type pool[T any] struct {
	items []*T
	used  int
}

func (p *pool[T]) next() *T {
	if p.used == len(p.items) {
		p.items = append(p.items, new(T))
	}
	p.used++
	return p.items[p.used-1]
}

// generations is a cache that forgets whatever goes unused between two turns.
type generations[K comparable, V any] struct{ current, previous map[K]V }

func (g *generations[K, V]) turn() {
	clear(g.previous)
	g.current, g.previous = g.previous, g.current
}

func (g *generations[K, V]) put(key K, value V) {
	if g.current == nil {
		g.current = map[K]V{}
	}
	g.current[key] = value
}

func (g *generations[K, V]) get(key K, compute func() V) V {
	value, ok := g.current[key]
	if ok {
		return value
	}
	if value, ok = g.previous[key]; !ok {
		value = compute()
	}
	g.put(key, value)
	return value
}
