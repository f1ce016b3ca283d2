package grid

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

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
func (d Data) shown(row, column int) (text string, isNull bool) {
	if d.Mark != nil {
		if mark := d.Mark(row, column); mark != "" {
			return mark, false
		}
	}
	values := d.Rows.Vectors[column]
	if values.IsNull(row) {
		return nullText, true
	}
	return Visible(values.String(row)), false
}
