package paint

import (
	"image"
	"image/color"
	"math"
	"slices"

	"sluice/ui/diagram/geom"
)

// Fyne has only straight lines and rounds their ends to whole pixels, so a curve made of them
// wobbles. Curves are rendered here instead, into those tiles of a lattice that they touch.
// The lattice is anchored at the curve's start, so a curve that only moves is not rendered again.
const tilePixels = 64

// stroke is a curve in pixels, measured from its start.
type stroke struct {
	curve  geom.Curve
	radius float32
}

type tileIndex struct{ column, row int }

// bounds returns the tile's pixels. The start of the curve is the middle of tile (0, 0),
// so that a straight curve needs one line of tiles and not two.
func (t tileIndex) bounds() geom.Rect {
	return geom.Around(geom.Pt(float32(t.column), float32(t.row)).Scale(tilePixels), tilePixels, tilePixels)
}

func tileAt(pixel float32) int { return int(math.Floor(float64(pixel)/tilePixels + 0.5)) }

// Curve draws a smooth curve with round ends. Parts far outside the sheet are left out.
func (s *Sheet) Curve(curve geom.Curve, width float32, ink Color) {
	type tileKey struct {
		stroke
		tileIndex
		ink color.Color
	}
	start := curve[0]
	shape := stroke{
		// Snapping absorbs the rounding errors that would make a moved curve look like a new one.
		curve:  curve.Map(func(p geom.Point) geom.Point { return p.Sub(start).Scale(s.scale).Snap(0.25) }),
		radius: max(width*s.scale, 1) / 2,
	}
	for _, tile := range s.footprints.get(shape, shape.footprint) {
		corner := s.snap(start).Add(tile.bounds().Min().Scale(1 / s.scale))
		if geom.Rc(corner.X, corner.Y, tilePixels/s.scale, tilePixels/s.scale).Overlaps(s.Bounds) {
			key := tileKey{shape, tile, resolve(ink)}
			s.bitmap(corner, key, func() image.Image { return shape.render(tile, key.ink) })
		}
	}
}

// footprint returns the tiles that the stroke may touch.
func (k stroke) footprint() []tileIndex {
	var tiles []tileIndex
	points := k.curve.Flatten()
	for i := 1; i < len(points); i++ {
		box := reach(points[i-1], points[i], k.radius)
		for row := tileAt(box.Y); row <= tileAt(box.Bottom()); row++ {
			for column := tileAt(box.X); column <= tileAt(box.Right()); column++ {
				if tile := (tileIndex{column, row}); !slices.Contains(tiles, tile) {
					tiles = append(tiles, tile)
				}
			}
		}
	}
	return tiles
}

func (k stroke) render(tile tileIndex, ink color.Color) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, tilePixels, tilePixels))
	corner, points := tile.bounds().Min(), k.curve.Flatten()
	for i := 1; i < len(points); i++ {
		drawSegment(picture, points[i-1].Sub(corner), points[i].Sub(corner), k.radius, ink)
	}
	return picture
}

// reach returns the box around all that a thick segment colours.
func reach(a, b geom.Point, radius float32) geom.Rect {
	return geom.Spanning(a, b).Inset(-radius-1, -radius-1)
}

// drawSegment draws an antialiased line with round ends in an opaque ink. A pixel keeps the
// strongest cover that any segment gave it, so that joints do not show.
func drawSegment(picture *image.RGBA, a, b geom.Point, radius float32, ink color.Color) {
	box := reach(a, b, radius)
	area := image.Rect(int(box.X), int(box.Y), int(box.Right())+1, int(box.Bottom())+1).Intersect(picture.Rect)
	red, green, blue, _ := ink.RGBA()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			distance := geom.Pt(float32(x)+0.5, float32(y)+0.5).DistanceToSegment(a, b)
			cover := uint32(0xff * geom.Clamp(radius+0.5-distance, 0, 1))
			if uint8(cover) > picture.RGBAAt(x, y).A {
				share := func(channel uint32) uint8 { return uint8(channel * cover / 0xffff) }
				picture.SetRGBA(x, y, color.RGBA{R: share(red), G: share(green), B: share(blue), A: uint8(cover)})
			}
		}
	}
}
