package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Column is one value of a ColumnChart.
type Column struct {
	Value float64
	// Label says when it is from, and Text what it is.
	Label, Text string
	Color       fyne.ThemeColorName
	Selected    bool
	OnTapped    func()
}

// ColumnChart is a small chart of values over time. Its heading spells out the one under the pointer, or else the selected or last one.
type ColumnChart struct {
	hoverWidget
	title   string
	columns []Column
	pointed int
}

// NewColumnChart returns an empty chart.
func NewColumnChart(title string) *ColumnChart {
	c := &ColumnChart{title: title, pointed: -1}
	c.ExtendBaseWidget(c)
	return c
}

// Set replaces the columns, of which the oldest is first.
func (c *ColumnChart) Set(columns []Column) {
	c.columns = columns
	c.Refresh()
}

// pitch is the width that each column has with its gap.
func (c *ColumnChart) pitch() float32 {
	const widest = 18
	return min(widest, c.Size().Width/float32(max(len(c.columns), 1)))
}

func (c *ColumnChart) indexAt(at fyne.Position) int {
	if i := int(at.X / c.pitch()); at.X >= 0 && i < len(c.columns) {
		return i
	}
	return -1
}

// MouseMoved implements desktop.Hoverable.
func (c *ColumnChart) MouseMoved(event *desktop.MouseEvent) {
	if i := c.indexAt(event.Position); i != c.pointed {
		c.pointed = i
		c.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (c *ColumnChart) Tapped(event *fyne.PointEvent) {
	if i := c.indexAt(event.Position); i >= 0 {
		call(c.columns[i].OnTapped)
	}
}

// told returns the position of the column that the heading is about, or -1 if there are none.
func (c *ColumnChart) told() int {
	if c.hovered && c.pointed >= 0 && c.pointed < len(c.columns) {
		return c.pointed
	}
	for i, column := range c.columns {
		if column.Selected {
			return i
		}
	}
	return len(c.columns) - 1
}

// CreateRenderer implements fyne.Widget.
func (c *ColumnChart) CreateRenderer() fyne.WidgetRenderer {
	const heading = 20
	return paint.NewRenderer(c, paint.Fixed(320, 44), func(s *paint.Sheet) {
		top, height, pitch, told := geom.Rc(0, 0, s.Bounds.W, heading), s.Bounds.H-heading-1, c.pitch(), c.told()
		s.Text(top, c.title, paint.Small)
		s.Fill(geom.Rc(0, s.Bounds.H-1, s.Bounds.W, 1), assets.ColorCardBorder)
		highest := 1e-9
		for _, column := range c.columns {
			highest = max(highest, column.Value)
		}
		for i, column := range c.columns {
			x := float32(i) * pitch
			if i == told {
				s.Fill(geom.Rc(x, heading, pitch, height), assets.ColorHover)
				s.Text(top, column.Label+" · "+column.Text, paint.Small.In(assets.ColorText).Aligned(fyne.TextAlignTrailing))
			}
			tall := max(geom.Round(float32(column.Value/highest)*height), 2)
			s.Fill(geom.Rc(x+pitch/6, heading+height-tall, pitch*2/3, tall), column.Color)
		}
	})
}
