package paint

import (
	"math"
	"sort"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/diagram/geom"
)

// Font is the look of a line of text.
type Font struct {
	Size  float32
	Bold  bool
	Color Color
	Align fyne.TextAlign
}

// The fonts that most text uses.
var (
	Body   = Font{Size: assets.TextSize, Color: assets.ColorText}
	Strong = Font{Size: assets.TextSize, Color: assets.ColorText, Bold: true}
	Small  = Font{Size: assets.SmallTextSize, Color: assets.ColorMuted}
)

// In returns the font in another colour.
func (f Font) In(ink Color) Font {
	f.Color = ink
	return f
}

// Aligned returns the font with another alignment.
func (f Font) Aligned(align fyne.TextAlign) Font {
	f.Align = align
	return f
}

// Scaled returns the font at a multiple of its size.
func (f Font) Scaled(k float32) Font {
	f.Size *= k
	return f
}

// LineHeight returns the distance between the lines of a paragraph.
func (f Font) LineHeight() float32 { return geom.Round(f.Size * 1.4) }

// Width returns the width of one line of text, rounded up.
func (f Font) Width(text string) float32 {
	return float32(math.Ceil(float64(f.measure(text).Width)))
}

func (f Font) measure(text string) fyne.Size {
	return fyne.MeasureText(text, f.Size, fyne.TextStyle{Bold: f.Bold})
}

// fittingPrefix returns how many of the runes fit the width when followed by suffix.
func (f Font) fittingPrefix(runes []rune, suffix string, width float32) int {
	// No run of visible characters is narrower than this, which spares measuring a huge text.
	most := min(len(runes), max(0, int(width/f.Size*5)))
	return sort.Search(most, func(n int) bool { return f.Width(string(runes[:n+1])+suffix) > width })
}

// Ellipsize returns the text, shortened and ending in … if it is wider than width.
func (f Font) Ellipsize(text string, width float32) string {
	const roundingError = 0.01 // a layout may hand back a hair less than was asked for
	if f.Width(text) <= width+roundingError {
		return text
	}
	runes := []rune(text)
	return strings.TrimRight(string(runes[:f.fittingPrefix(runes, "…", width)]), " ") + "…"
}

// Abridge is Ellipsize for names that may differ only in how they end: the … stands in the middle.
func (f Font) Abridge(text string, width float32) string {
	if f.Width(text) <= width {
		return text
	}
	runes := []rune(text)
	keeping := func(n int) string {
		return strings.TrimRight(string(runes[:n/2]), " ") + "…" + strings.TrimLeft(string(runes[len(runes)-(n-n/2):]), " ")
	}
	return keeping(sort.Search(len(runes)-1, func(n int) bool { return f.Width(keeping(n+1)) > width }))
}

// Wrap breaks text into lines no wider than width: at its line breaks, between words, and
// inside a word that is too long for a line of its own.
func (f Font) Wrap(text string, width float32) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && f.Width(line+" "+word) <= width {
				line += " " + word
				continue
			}
			if line != "" {
				lines = append(lines, line)
			}
			runes := []rune(word)
			for len(runes) > 1 && f.Width(string(runes)) > width {
				n := max(1, f.fittingPrefix(runes, "", width))
				lines, runes = append(lines, string(runes[:n])), runes[n:]
			}
			line = string(runes)
		}
		lines = append(lines, line)
	}
	return lines
}

// Text draws one line, centred vertically in r and ellipsized to its width.
func (s *Sheet) Text(r geom.Rect, text string, font Font) {
	if text == "" || r.W <= 0 {
		return
	}
	text = font.Ellipsize(text, r.W)
	size := font.measure(text)
	corner := geom.Pt(r.X, r.Y+(r.H-size.Height)/2)
	switch font.Align {
	case fyne.TextAlignCenter:
		corner.X += (r.W - size.Width) / 2
	case fyne.TextAlignTrailing:
		corner.X += r.W - size.Width
	}
	corner = s.snap(corner) // between pixels, Fyne would stretch and blur it

	object := s.texts.next()
	object.Text, object.TextSize, object.TextStyle.Bold = text, font.Size, font.Bold
	object.Color = resolve(font.Color)
	s.add(object, geom.Rc(corner.X, corner.Y, size.Width, size.Height))
}

// Lines draws a paragraph that Wrap has broken, from the top of r.
func (s *Sheet) Lines(r geom.Rect, lines []string, font Font) {
	r.H = font.LineHeight()
	for _, line := range lines {
		s.Text(r, line, font)
		r.Y += r.H
	}
}
