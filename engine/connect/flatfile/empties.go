package flatfile

import (
	"sluice/engine/column"
)

// The values of a source's emptyFields setting, besides the default.
const (
	EmptyIsZero = "zero"
	EmptyIsNull = "always-null"
)

// readEmpties changes the empty fields of a column, which is still text, as the source's setting says.
func (r *reader) readEmpties(position int) {
	v, field, to := &r.texts[position], r.fields[position], r.columns[position].Type.Kind
	cells, width := r.cells, len(r.names)
	switch {
	case r.options.EmptyFields == EmptyIsNull:
		for row, span := range v.Words {
			if column.SpanLength(span) == 0 {
				v.Words[row] = nullCell
				v.MarkNull(row)
			}
		}
	case r.options.EmptyFields != EmptyIsZero:
	case to == column.Text:
		for row := range v.Nulls {
			// A field that spells the text for NULL stays NULL.
			v.Nulls[row] = v.Nulls[row] && cells[row*width+field] != nullCell
		}
	case to.Numeric() || to == column.Bool:
		zeroed := &r.zeroed[position]
		zeroed.Reset(column.Of(column.Text))
		for row := range v.Words {
			if cell := cells[row*width+field]; column.SpanLength(cell) == 0 {
				zeroed.AppendString("0")
			} else if v.IsNull(row) {
				zeroed.AppendNull()
			} else {
				zeroed.AppendBytes(v.Bytes(row))
			}
		}
		v.Borrow(zeroed.Data)
		v.Words, v.Nulls = append(v.Words[:0], zeroed.Words...), append(v.Nulls[:0], zeroed.Nulls...)
	}
}
