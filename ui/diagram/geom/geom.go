// Package geom holds the plane geometry that diagrams and hand-drawn widgets share:
// points, rectangles and curves. Y grows downwards. It imports no GUI library.
package geom

import "math"

// Point is a position or an offset. It converts directly to and from fyne.Position.
type Point struct{ X, Y float32 }

// Pt is shorthand for a Point.
func Pt(x, y float32) Point { return Point{x, y} }

// Add returns p moved by q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns the offset from q to p.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p multiplied by k.
func (p Point) Scale(k float32) Point { return Point{p.X * k, p.Y * k} }

// Snap returns the nearest point whose coordinates are multiples of step.
func (p Point) Snap(step float32) Point {
	return Point{Round(p.X/step) * step, Round(p.Y/step) * step}
}

// Distance returns the length of the line from p to q.
func (p Point) Distance(q Point) float32 {
	d := p.Sub(q)
	return float32(math.Sqrt(float64(d.X*d.X + d.Y*d.Y)))
}

// DistanceToSegment returns how far p is from the nearest point between a and b.
func (p Point) DistanceToSegment(a, b Point) float32 {
	along, off := b.Sub(a), p.Sub(a)
	squared := along.X*along.X + along.Y*along.Y
	if squared == 0 {
		return p.Distance(a)
	}
	t := Clamp((off.X*along.X+off.Y*along.Y)/squared, 0, 1)
	return p.Distance(a.Add(along.Scale(t)))
}

// Rect is a rectangle given by its top-left corner and its size.
type Rect struct{ X, Y, W, H float32 }

// Rc is shorthand for a Rect.
func Rc(x, y, w, h float32) Rect { return Rect{x, y, w, h} }

// Around returns the rectangle of the given size centred on p.
func Around(p Point, w, h float32) Rect { return Rect{p.X - w/2, p.Y - h/2, w, h} }

// Spanning returns the smallest rectangle that holds both points.
func Spanning(a, b Point) Rect { return Around(a, 0, 0).Union(Around(b, 0, 0)) }

// Min returns the top-left corner.
func (r Rect) Min() Point { return Point{r.X, r.Y} }

// Center returns the middle.
func (r Rect) Center() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Right returns the X of the right edge.
func (r Rect) Right() float32 { return r.X + r.W }

// Bottom returns the Y of the bottom edge.
func (r Rect) Bottom() float32 { return r.Y + r.H }

// Contains reports whether p is inside r. The right and bottom edges are outside.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X < r.Right() && p.Y >= r.Y && p.Y < r.Bottom()
}

// Overlaps reports whether r and o share more than an edge.
func (r Rect) Overlaps(o Rect) bool {
	return r.X < o.Right() && o.X < r.Right() && r.Y < o.Bottom() && o.Y < r.Bottom()
}

// Inset returns r shrunk by dx at the left and right and by dy at the top and bottom.
// Negative amounts grow it.
func (r Rect) Inset(dx, dy float32) Rect { return Rect{r.X + dx, r.Y + dy, r.W - 2*dx, r.H - 2*dy} }

// Move returns r shifted by an offset.
func (r Rect) Move(by Point) Rect { return Rect{r.X + by.X, r.Y + by.Y, r.W, r.H} }

// Union returns the smallest rectangle that holds r and o.
func (r Rect) Union(o Rect) Rect {
	x, y := min(r.X, o.X), min(r.Y, o.Y)
	return Rect{x, y, max(r.Right(), o.Right()) - x, max(r.Bottom(), o.Bottom()) - y}
}

// Intersect returns the part that r and o share, which may have no area.
func (r Rect) Intersect(o Rect) Rect {
	x, y := max(r.X, o.X), max(r.Y, o.Y)
	return Rect{x, y, max(0, min(r.Right(), o.Right())-x), max(0, min(r.Bottom(), o.Bottom())-y)}
}

// Within returns r shifted as little as possible to lie inside bounds.
// If it is too large, its top-left corner is the part kept inside.
func (r Rect) Within(bounds Rect) Rect {
	r.X = Clamp(r.X, bounds.X, bounds.Right()-r.W)
	r.Y = Clamp(r.Y, bounds.Y, bounds.Bottom()-r.H)
	return r
}

// Clamp limits v to the range from low to high. If the range is empty, low wins.
func Clamp(v, low, high float32) float32 { return max(low, min(v, high)) }

// Round returns the nearest whole number.
func Round(v float32) float32 { return float32(math.Round(float64(v))) }

// Abs returns v without its sign.
func Abs(v float32) float32 { return max(v, -v) }
