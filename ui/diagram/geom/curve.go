package geom

import "math"

// Curve is a cubic Bézier curve: its start, two control points and its end.
type Curve [4]Point

// At returns the point at t, which runs from 0 at the start to 1 at the end.
func (c Curve) At(t float32) Point {
	u := 1 - t
	return c[0].Scale(u * u * u).
		Add(c[1].Scale(3 * u * u * t)).
		Add(c[2].Scale(3 * u * t * t)).
		Add(c[3].Scale(t * t * t))
}

// Map returns the curve with f applied to each of its four points.
func (c Curve) Map(f func(Point) Point) Curve {
	return Curve{f(c[0]), f(c[1]), f(c[2]), f(c[3])}
}

// Bounds returns a rectangle that holds the curve, though not always tightly.
func (c Curve) Bounds() Rect { return Spanning(c[0], c[1]).Union(Spanning(c[2], c[3])) }

// Flatten returns points along the curve, so close that the lines between them look smooth.
func (c Curve) Flatten() []Point {
	length := c[0].Distance(c[1]) + c[1].Distance(c[2]) + c[2].Distance(c[3])
	// The gap between a curve and its chords shrinks with the square of their number.
	steps := 4 + int(2*math.Sqrt(float64(length)))
	points := make([]Point, steps+1)
	for i := range points {
		points[i] = c.At(float32(i) / float32(steps))
	}
	return points
}

// Near reports whether the curve passes within reach of p.
func (c Curve) Near(p Point, reach float32) bool {
	if !c.Bounds().Inset(-reach, -reach).Contains(p) {
		return false
	}
	points := c.Flatten()
	for i := 1; i < len(points); i++ {
		if p.DistanceToSegment(points[i-1], points[i]) <= reach {
			return true
		}
	}
	return false
}
