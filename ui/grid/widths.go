package grid

import (
	"cmp"
	"slices"

	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// fitColumns sizes each column that the user has not to its heading and a sample of its values.
func (g *Grid) fitColumns() {
	const narrowest, widest = 40, 320
	rows := sampleRows(g.data.Rows.Len())
	g.edges = make([]float32, 1, len(g.data.Columns)+1)
	for i, column := range g.data.Columns {
		width := max(headerFont.Width(Visible(column.Name)), paint.Small.Width(column.Type.String()))
		for _, text := range longestValues(g.data, i, rows) {
			width = max(width, cellFont.Width(text))
		}
		if g.profiled {
			counts, span := g.profileTexts(i)
			width = max(width, paint.Small.Width(counts), paint.Small.Width(span))
		}
		// The slack is for a value that has fewer characters than those measured, but wider ones.
		g.edges = append(g.edges, g.edges[i]+cmp.Or(g.widths[i], geom.Round(geom.Clamp(width*1.1, narrowest, widest))+2*cellPadding))
	}
}

// resize moves a column's right edge to a place in the widget.
func (g *Grid) resize(position int, x float32) {
	const narrowest = 2*cellPadding + 12
	g.widths[position] = max(narrowest, geom.Round(x+g.across.Offset()-g.edges[position]))
	by := g.edges[position] + g.widths[position] - g.edges[position+1]
	for i := position + 1; i < len(g.edges); i++ {
		g.edges[i] += by
	}
}

// sampleRows returns the first rows, which are seen first, and some from there to the very last.
func sampleRows(count int) []int {
	const first, spread = 60, 40
	var rows []int
	for row := range min(count, first+spread) {
		if row >= first && count > first+spread {
			row = first - 1 + (count-first)*(row-first+1)/spread
		}
		rows = append(rows, row)
	}
	return rows
}

// longestValues returns the few values worth measuring, which is slow.
func longestValues(data Data, column int, rows []int) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i], _ = data.shown(row, column)
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	texts = slices.Compact(texts)
	return texts[:min(len(texts), 3)]
}
