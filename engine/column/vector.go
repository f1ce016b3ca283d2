package column

import "slices"

// Vector is the values of one column in a batch. Every type keeps one 64-bit
// word per row, so that moving rows is the same loop for all of them:
//
//	bool, int    the value
//	float        its IEEE bits
//	decimal      the value times 10^scale; past 18 digits, the high half is in Highs
//	date         days since 0001-01-01
//	time         ticks of 100 ns since midnight
//	datetime     ticks since 0001-01-01
//	datetimetz   the same in UTC; Highs has the offset in minutes
//	uuid         its last 8 bytes; Highs has the first
//	text, bytes  a Span of Data
type Vector struct {
	Type  Type
	Words []int64
	Highs []int64
	// Nulls marks the NULL rows, whose words are zero. Rows past its end are
	// not NULL, so it is empty in the common case.
	Nulls []bool
	// Data may be another's buffer, and may hold bytes that no row points at.
	Data []byte
	// borrowed is set while Data is another's, which Reset must not reuse.
	borrowed bool
}

const spanLengthBits = 30

// Span returns the word of a text or bytes value that lies at Data[start:end].
func Span(start, end int) int64 { return int64(start)<<spanLengthBits | int64(end-start) }

// SpanStart returns where a span starts.
func SpanStart(span int64) int { return int(span >> spanLengthBits) }

// SpanLength returns how long a span is.
func SpanLength(span int64) int { return int(span & (1<<spanLengthBits - 1)) }

// Len is the number of rows.
func (v *Vector) Len() int { return len(v.Words) }

// PoisonOnReset makes Reset spoil the values that it lets go of, so that whoever
// has kept a borrowed batch fails at once. Tests set it before anything runs.
var PoisonOnReset bool

func spoil[T any](values []T, poison T) {
	for i := range values {
		values[i] = poison
	}
}

// Reset empties the vector for values of type t, keeping its memory.
func (v *Vector) Reset(t Type) {
	if v.borrowed {
		v.Data, v.borrowed = nil, false
	}
	if PoisonOnReset {
		spoil(v.Words, -1)
		spoil(v.Data, '#')
	}
	v.Type, v.Words, v.Highs, v.Nulls, v.Data = t, v.Words[:0], v.Highs[:0], v.Nulls[:0], v.Data[:0]
}

// Borrow makes data the buffer that the vector's spans point into.
func (v *Vector) Borrow(data []byte) { v.Data, v.borrowed = data, true }

// IsNull reports whether the row is NULL.
func (v *Vector) IsNull(row int) bool { return row < len(v.Nulls) && v.Nulls[row] }

// MarkNull marks a row, whose words the caller leaves zero, as NULL.
func (v *Vector) MarkNull(row int) {
	if missing := row + 1 - len(v.Nulls); missing > 0 {
		v.Nulls = append(v.Nulls, make([]bool, missing)...)
	}
	v.Nulls[row] = true
}

// Bytes returns a text or bytes value, which is valid as long as the vector is.
func (v *Vector) Bytes(row int) []byte {
	span := v.Words[row]
	start := span >> spanLengthBits
	return v.Data[start : start+span&(1<<spanLengthBits-1)]
}

// AppendNull adds a NULL row.
func (v *Vector) AppendNull() {
	v.MarkNull(len(v.Words))
	v.AppendWords(0, 0)
}

// SetNulls makes v so many NULLs of a type.
func (v *Vector) SetNulls(t Type, count int) {
	v.Reset(t)
	for range count {
		v.AppendNull()
	}
}

// AppendWords adds a row of a fixed-size type. Only wide types use high.
func (v *Vector) AppendWords(word, high int64) {
	v.Words = append(v.Words, word)
	if v.Type.Wide() {
		v.Highs = append(v.Highs, high)
	}
}

// AppendBytes adds a text or bytes row, copying the value.
func (v *Vector) AppendBytes(value []byte) {
	start := len(v.Data)
	v.Data = append(v.Data, value...)
	v.Words = append(v.Words, Span(start, len(v.Data)))
}

// AppendString is AppendBytes for a string.
func (v *Vector) AppendString(value string) { v.AppendBytes([]byte(value)) }

// AppendRows copies the first count rows of src, which has the same type.
func (v *Vector) AppendRows(src *Vector, count int) {
	base := v.Len()
	if v.Type.Variable() {
		v.Words = slices.Grow(v.Words, count)
		for row := range count {
			v.AppendBytes(src.Bytes(row))
		}
	} else {
		v.Words = append(v.Words, src.Words[:count]...)
		v.Highs = append(v.Highs, src.Highs[:min(count, len(src.Highs))]...)
	}
	for row, null := range src.Nulls[:min(count, len(src.Nulls))] {
		if null {
			v.MarkNull(base + row)
		}
	}
}

// Gather makes v the given rows of src. It borrows src's text instead of copying it.
func (v *Vector) Gather(src *Vector, rows []int32) {
	v.Reset(src.Type)
	v.Words = gather(v.Words, src.Words, rows)
	if src.Type.Wide() {
		v.Highs = gather(v.Highs, src.Highs, rows)
	}
	if src.Type.Variable() {
		v.Borrow(src.Data)
	}
	if len(src.Nulls) > 0 {
		v.Nulls = Resize(v.Nulls, len(rows))
		for i, row := range rows {
			v.Nulls[i] = src.IsNull(int(row))
		}
	}
}

func gather[T any](dst, src []T, rows []int32) []T {
	dst = Resize(dst, len(rows))
	for i, row := range rows {
		dst[i] = src[row]
	}
	return dst
}

// TypesOf lists the vectors' types.
func TypesOf(vectors []*Vector) []Type {
	types := make([]Type, len(vectors))
	for i, v := range vectors {
		types[i] = v.Type
	}
	return types
}

// Resize returns a slice of length n that reuses s if it can. Its content is undefined.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// String returns the row as text, or "NULL".
func (v *Vector) String(row int) string {
	if v.IsNull(row) {
		return "NULL"
	}
	return string(v.AppendText(nil, row))
}
