package grid

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

const nullText = "NULL"

var (
	cellFont   = paint.Body
	headerFont = paint.Font{Size: 12, Bold: true, Color: paint.Body.Color}
)

// Visible returns a value as one line in which nothing is invisible: outer spaces become ·,
// line feeds ¶, and other control and zero-width characters their escapes, such as \t.
// Only the start of a very long value is kept.
func Visible(value string) string {
	const mostRunes = 200
	start, end := len(value)-len(strings.TrimLeft(value, " ")), len(strings.TrimRight(value, " "))
	var out strings.Builder
	runes := 0
	for i, r := range value {
		if runes++; runes > mostRunes {
			return out.String() + "…"
		}
		switch {
		case r == ' ' && (i < start || i >= end):
			out.WriteRune('·')
		case r == '\n':
			out.WriteRune('¶')
		case r == utf8.RuneError && !strings.HasPrefix(value[i:], "\uFFFD"):
			fmt.Fprintf(&out, `\x%02x`, value[i])
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z) && r != ' ':
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// shown returns the text to draw for a cell.
func (d Data) shown(c cell) (text string, isNull bool) {
	text, isNull = d.Cell(c.row, c.column)
	if isNull {
		return nullText, true
	}
	return Visible(text), false
}

// columnEdges sizes each column to its heading and a sample of its values.
func columnEdges(data Data) []float32 {
	const narrowest, widest = 36, 320
	rows := sampleRows(data.Rows)
	edges := make([]float32, 1, len(data.Columns)+1)
	for i, column := range data.Columns {
		width := max(headerFont.Width(Visible(column.Name)), paint.Small.Width(column.Type))
		for _, text := range longestValues(data, i, rows) {
			width = max(width, cellFont.Width(text))
		}
		// The slack is for a value that has fewer characters than those measured, but wider ones.
		edges = append(edges, edges[i]+geom.Round(geom.Clamp(width*1.1, narrowest, widest))+2*cellPadding)
	}
	return edges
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
		texts[i], _ = data.shown(cell{row, column})
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	texts = slices.Compact(texts)
	return texts[:min(len(texts), 3)]
}
