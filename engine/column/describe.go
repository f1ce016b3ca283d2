package column

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Quote returns a value for a message: in quotes, with what is invisible
// escaped, and cut if it is long.
func Quote(value []byte) string {
	const longest = 80
	if len(value) <= longest {
		return strconv.Quote(string(value))
	}
	end := longest
	for end > 0 && !utf8.RuneStart(value[end]) {
		end--
	}
	return strconv.Quote(string(value[:end])) + "…"
}

// Describe returns the row's value for a message: text in quotes, the rest bare.
func (v *Vector) Describe(row int) string {
	if v.Type.Variable() && !v.IsNull(row) {
		return Quote(v.AppendText(nil, row))
	}
	return v.String(row)
}

// DescribeAt returns some columns of a row for a message, as in `id = 7, name = "oak"`.
// names has a name for each of the positions.
func (b *Batch) DescribeAt(row int, positions []int, names []string) string {
	parts := make([]string, len(positions))
	for i, position := range positions {
		parts[i] = names[i] + " = " + b.Vectors[position].Describe(row)
	}
	return strings.Join(parts, ", ")
}
