package paint

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2/canvas"

	"sluice/assets"
	"sluice/ui/diagram/geom"
)

// bitmapPool keeps each picture on the same Fyne object from one drawing to the next,
// because changing an object's picture uploads it again.
type bitmapPool struct {
	shown generations[any, []*canvas.Image]
	// spare objects are recycled, not dropped: Fyne keeps a dropped one's texture for a minute.
	spare []*canvas.Image
}

func (p *bitmapPool) inUse() bool { return len(p.shown.current) > 0 }

func (p *bitmapPool) begin() {
	for _, unclaimed := range p.shown.previous {
		p.spare = append(p.spare, unclaimed...)
	}
	p.shown.turn()
}

// take returns an object showing the picture that key stands for.
func (p *bitmapPool) take(key any, render func() image.Image) *canvas.Image {
	var object *canvas.Image
	twins := p.shown.current[key]
	if kept := p.shown.previous[key]; len(kept) > 0 {
		object, p.shown.previous[key] = kept[0], kept[1:]
	} else {
		object = p.blank()
		if len(twins) > 0 {
			object.Image = twins[0].Image
		} else {
			object.Image = render()
		}
		object.Refresh()
	}
	p.shown.put(key, append(twins, object))
	return object
}

func (p *bitmapPool) blank() *canvas.Image {
	if last := len(p.spare) - 1; last >= 0 {
		object := p.spare[last]
		p.spare = p.spare[:last]
		return object
	}
	return &canvas.Image{ScaleMode: canvas.ImageScalePixels}
}

// bitmap shows a picture pixel for pixel. The key must be comparable and decide the picture.
func (s *Sheet) bitmap(corner geom.Point, key any, render func() image.Image) {
	object := s.bitmaps.take(key, render)
	corner, size := s.snap(corner), object.Image.Bounds().Size()
	s.add(object, geom.Rc(corner.X, corner.Y, float32(size.X)/s.scale, float32(size.Y)/s.scale))
}

// Icon draws one of the icons of package assets in a square of the given size.
func (s *Sheet) Icon(center geom.Point, size float32, name string, ink Color) {
	type iconKey struct {
		name   string
		ink    color.Color
		pixels int
	}
	key := iconKey{name, resolve(ink), max(1, int(geom.Round(size*s.scale)))}
	s.bitmap(geom.Around(center, size, size).Min(), key, func() image.Image {
		return assets.IconImage(key.name, key.ink, key.pixels)
	})
}

// Dots covers the sheet with a square lattice of dots, one of them at origin.
func (s *Sheet) Dots(origin geom.Point, spacing float32, ink Color) {
	type dotsKey struct {
		ink   color.Color
		pitch int // in pixels
	}
	key := dotsKey{resolve(ink), max(4, int(geom.Round(spacing*s.scale)))}
	pixels := key.pitch * (1 + 320/key.pitch) // a few large tiles are cheaper than a thousand dots
	render := func() image.Image {
		tile := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
		radius := 0.9 * s.scale
		for y := 0; y < pixels; y += key.pitch {
			for x := 0; x < pixels; x += key.pitch {
				center := geom.Pt(float32(x), float32(y)).Add(geom.Pt(radius, radius).Snap(1))
				drawSegment(tile, center, center, radius, key.ink)
			}
		}
		return tile
	}
	side := float32(pixels) / s.scale
	first := func(v float32) float32 { return v - side*float32(math.Ceil(float64(v/side))) }
	origin = s.snap(origin)
	for y := first(origin.Y); y < s.Bounds.H; y += side {
		for x := first(origin.X); x < s.Bounds.W; x += side {
			s.bitmap(geom.Pt(x, y), key, render)
		}
	}
}
