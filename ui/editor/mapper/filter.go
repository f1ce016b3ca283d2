package mapper

import (
	"slices"

	"fyne.io/fyne/v2"

	"sluice/ui/diagram/geom"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
)

// fewestFiltered is the length from which a list has a filter box.
const fewestFiltered = 10

func (m *Mapper) newFilter(side Side) *kit.Entry {
	entry := kit.NewEntry()
	entry.PlaceHolder, entry.OnSubmitted = "Filter", func(string) {}
	entry.OnChanged = func(string) {
		p := &m.panes[side]
		p.narrow()
		p.scroll.ScrollTo(0)
		if len(p.list.Columns) > 0 {
			m.revealPartner(hit{part: onRow, side: side, name: p.list.Columns[0].Name})
		}
		m.Refresh()
	}
	return entry
}

func (p *pane) filtered() bool { return len(p.all) >= fewestFiltered }

// narrow lists the columns that have every word of the filter in their name or type.
func (p *pane) narrow() {
	p.list.Columns = slices.DeleteFunc(slices.Clone(p.all), func(c Column) bool {
		return p.filtered() && !kit.ContainsAll(c.Name+" "+c.Type, p.filter.Text)
	})
	p.index = make(map[string]int, len(p.list.Columns))
	for i, column := range p.list.Columns {
		p.index[column.Name] = i
	}
}

// drawTitle draws the head of a list, with the filter box of a long one.
func (p *pane) drawTitle(s *paint.Sheet) {
	title := geom.Rc(p.bounds.X+rowPadding, 0, p.bounds.W-2*rowPadding, titleHeight)
	if p.filtered() {
		const width, margin = 100, 3
		height := p.filter.MinSize().Height
		title.W -= width
		s.Place(p.filter, geom.Rc(p.bounds.Right()-width-margin, geom.Round((titleHeight-height)/2), width, height))
	}
	s.Text(title, p.list.Title, paint.Strong)
}

// revealPartner scrolls the other list to what a row is linked to.
func (m *Mapper) revealPartner(row hit) {
	if i := slices.IndexFunc(m.state.Links, row.touches); i >= 0 && row.part == onRow {
		m.Reveal(1-row.side, m.state.Links[i].end(1-row.side))
	}
}

// Reveal scrolls a row into view, and reports whether it is listed.
func (m *Mapper) Reveal(side Side, name string) bool {
	_, ok := m.reveal(side, name)
	return ok
}

// Point selects the link of a column of either list, shows both its ends and takes the keyboard. It reports whether there is one.
func (m *Mapper) Point(name string, canvas fyne.Canvas) bool {
	i := slices.IndexFunc(m.state.Links, func(link Link) bool { return link.Left == name || link.Right == name })
	if i >= 0 {
		m.selected = m.state.Links[i]
		m.Reveal(Left, m.selected.Left)
		m.Reveal(Right, m.selected.Right)
		canvas.Focus(m)
	}
	return i >= 0
}
