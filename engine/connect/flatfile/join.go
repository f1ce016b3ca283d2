package flatfile

import (
	"bytes"
	"encoding/binary"

	"sluice/engine/column"
)

// A batch is spelt a column at a time, in loops that know their type. The texts are then joined into records
// by a loop that only copies, and stops at each value that needs more than that.

// fieldText is one field of every row of a batch, as text.
type fieldText struct {
	converter column.Converter
	data      []byte
	// spans are in data, or else needsCare.
	spans []int64
}

const (
	needsCare = -1
	// overrun is how much is copied for any short value, since a fixed size needs no call. The next writes over the excess.
	overrun = 32
)

// prepareField spells an input column, and returns how many bytes that comes to.
func (w *writer) prepareField(f *fieldText, in *column.Batch, field int) (size int) {
	if f.spans = column.Resize(f.spans, in.Len()); field == noInput {
		for row := range f.spans {
			f.spans[row] = needsCare
		}
		return 0
	}
	kind, nullText := in.Vectors[field].Type.Kind, w.file.settings.NullText
	text := in.Vectors[field]
	if kind != column.Text {
		text = f.converter.Convert(text, nil)
	}
	if w.mark == ',' && kind.Numeric() {
		for row := range text.Len() {
			useDecimalComma(text.Bytes(row))
		}
	}
	f.data = text.Data
	if kind == column.Text || !w.figuresAreSafe {
		size = w.findPlain(f, text.Words)
	} else {
		size = len(f.data)
		copy(f.spans, text.Words)
	}
	for row := 0; nullText != "" && row < len(f.spans); row++ {
		if text.IsNull(row) || string(text.Bytes(row)) == nullText {
			f.spans[row] = needsCare
		}
	}
	for row := 0; nullText == "" && row < len(text.Nulls); row++ {
		if text.Nulls[row] {
			f.spans[row] = 0
		}
	}
	return size
}

// findPlain keeps the spans that surely need no quotes, looking at eight bytes at a time.
func (w *writer) findPlain(f *fieldText, spans []int64) (size int) {
	data, separators, quotes := f.data, lowBits*uint64(w.separator[0]), lowBits*uint64(w.quote)
	for row, span := range spans {
		length := column.SpanLength(span)
		if size, f.spans[row] = size+length, span; length == 0 {
			f.spans[row] = needsCare
		}
	}
	// Values that lie side by side, as a Lookup's do, can all be searched at once.
	if len(data) <= 2*size && !w.holdsSpecial(data) && bytes.IndexByte(data, utf8BOM[0]) < 0 {
		return size
	}
	for row, span := range spans {
		at, left := column.SpanStart(span), column.SpanLength(span)
		if left == 0 || at+left+wordSize > cap(data) || data[at] == utf8BOM[0] {
			f.spans[row] = needsCare
			continue
		}
		// Beyond this, a search for each byte with the processor's widest instructions is quicker.
		const long = 96
		if left > long {
			if w.holdsSpecial(data[at : at+left]) {
				f.spans[row] = needsCare
			}
			continue
		}
		var found uint64
		for ; left > 0; at, left = at+wordSize, left-wordSize {
			word := binary.LittleEndian.Uint64(data[at : at+wordSize])
			a, b := word^separators, word^quotes
			// The shift drops what is past the value's end.
			found |= ((a-lowBits)&^a | (b-lowBits)&^b | (word-lowBits*('\r'+1))&^word) << (uint(8*max(wordSize-left, 0)) % 64)
		}
		if found&highBits != 0 {
			f.spans[row] = needsCare
		}
	}
	return size
}

// holdsSpecial reports whether a value has a byte that makes it need quotes.
func (w *writer) holdsSpecial(value []byte) bool {
	return bytes.IndexByte(value, w.separator[0]) >= 0 || bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0 ||
		w.quote != 0 && bytes.IndexByte(value, w.quote) >= 0
}

// join appends records from some field of the first of the rows on. It returns where it stopped, or no rows.
func (w *writerWorker) join(dst []byte, rows []int32, field int) (_ []byte, _ []int32, next int) {
	texts, room, at := w.texts, dst[:cap(dst)], len(dst)
	if len(w.separator) > 1 || len(w.lineEnd) == 0 || w.quoting == QuoteAlways {
		return dst, rows, field
	}
	separator, lineEnd, endLength := w.separator[0], [2]byte([]byte(w.lineEnd+"\n")), len(w.lineEnd)
	for ; len(rows) > 0; rows, field = rows[1:], 0 {
		for row := rows[0]; field < len(texts); field++ {
			f := &texts[field]
			span := f.spans[row]
			start, length := column.SpanStart(span), column.SpanLength(span)
			if span == needsCare || at+length+overrun > len(room) {
				return room[:at], rows, field
			}
			if length <= overrun && start+overrun <= cap(f.data) {
				from, to := (*[overrun]byte)(f.data[start:start+overrun]), (*[overrun]byte)(room[at:])
				*(*[overrun / 2]byte)(to[:]) = [overrun / 2]byte(from[:])
				*(*[overrun / 2]byte)(to[overrun/2:]) = [overrun / 2]byte(from[overrun/2:])
			} else {
				copy(room[at:], f.data[start:start+length])
			}
			room[at+length], at = separator, at+length+1
		}
		*(*[2]byte)(room[at-1:]), at = lineEnd, at-1+endLength
	}
	return room[:at], nil, 0
}
