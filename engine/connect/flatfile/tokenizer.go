package flatfile

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
)

// syntax is how a file marks its fields and records.
type syntax struct {
	separator []byte
	// quote is 0 if fields cannot be quoted.
	quote byte
	// newline ends a record: LF, with any CR before it, or CR in a file that has no LF.
	newline byte
	// padded is set if the spaces around a field are not part of it. The separator then has none.
	padded bool
}

// block is whole records of a file.
type block struct {
	// data holds the records up to end, where the last byte is a newline. After
	// that come padding, so that a word can be loaded anywhere, and the fields
	// that had to be rewritten to undo doubled quotes.
	data []byte
	end  int
	// line is the number of the first line, and lines how many there are.
	line, lines int64
	// marks, once it is made, has a bit for each byte that is a newline or may start a separator.
	marks []uint64
}

// stride is how many bytes one word of marks stands for.
const wordSize, stride = 8, 64

// seal makes the records in data ready to tokenize.
func (b *block) seal(newline byte) {
	if len(b.data) == 0 || b.data[len(b.data)-1] != newline {
		b.data = append(b.data, newline)
	}
	b.end = len(b.data)
	b.lines = int64(bytes.Count(b.data, []byte{newline}))
	b.data, b.marks = append(b.data, make([]byte, stride)...), b.marks[:0]
}

// lineAt returns the number of the line that holds an offset.
func (b *block) lineAt(offset int, newline byte) int64 {
	return b.line + int64(bytes.Count(b.data[:offset], []byte{newline}))
}

// nullCell is the cell of an empty field without quotes. Any other is a column.Span of a block's data.
const nullCell = 0

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// differs has the high bit of each byte of a word set if that is not zero.
func differs(word uint64) uint64 { return (word&^highBits + ^uint64(highBits)) | word }

// mark finds all of a block's separators and newlines at once, with no branch that depends on the text.
func (s *syntax) mark(b *block) {
	separators, newlines := lowBits*uint64(s.separator[0]), lowBits*uint64(s.newline)
	marksOf := func(word uint64) uint64 {
		// The product gathers the eight high bits in the top byte.
		return ^(differs(word^separators) & differs(word^newlines)) & highBits * 0x0002040810204081 >> 56
	}
	marks := column.Resize(b.marks, (b.end+stride-1)/stride)
	for i := range marks {
		text, load := (*[stride]byte)(b.data[i*stride:]), binary.LittleEndian
		marks[i] = marksOf(load.Uint64(text[0:])) | marksOf(load.Uint64(text[8:]))<<8 | marksOf(load.Uint64(text[16:]))<<16 | marksOf(load.Uint64(text[24:]))<<24 |
			marksOf(load.Uint64(text[32:]))<<32 | marksOf(load.Uint64(text[40:]))<<40 | marksOf(load.Uint64(text[48:]))<<48 | marksOf(load.Uint64(text[56:]))<<56
	}
	b.marks = marks
}

// record appends the cells of the record at offset at, and returns where the
// next one starts. It is not sound if a quoted field does not end at its quote.
func (s *syntax) record(b *block, at int, cells []int64) (_ []int64, next int, sound bool) {
	if len(b.marks) == 0 {
		s.mark(b)
	}
	data, marks, quote, newline := b.data, b.marks, s.quote, s.newline
	// ahead has the marks from at on, within the stride that starts at base.
	base := at &^ (stride - 1)
	ahead := marks[uint(at)/stride] >> (uint(at) % stride) << (uint(at) % stride)
	most, simple := len(cells)+heading.MostColumns, len(s.separator) == 1 && !s.padded
	sound = true
	// This loop takes the fields up to the first that needs care, and calls nothing, so that it keeps all in registers.
	for room := cells[:cap(cells)]; simple && data[at] != quote && len(cells) < len(room); {
		for ahead == 0 {
			base += stride
			ahead = marks[uint(base)/stride]
		}
		end := base + bits.TrailingZeros64(ahead)
		cell := column.Span(at, end)
		if end == at {
			cell = nullCell
		}
		if room[len(cells)] = cell; data[end] != newline {
			cells, at, ahead = room[:len(cells)+1], end+1, ahead&(ahead-1)
		} else if end == at || data[end-1] != '\r' {
			return room[:len(cells)+1], end + 1, true
		} else if end > at+1 && data[end-2] != '\r' {
			room[len(cells)] = column.Span(at, end-1)
			return room[:len(cells)+1], end + 1, true
		} else {
			break
		}
	}
	for {
		var cell int64 = nullCell
		for s.padded && data[at] == ' ' {
			at++
		}
		if data[at] == quote && quote != 0 {
			var closed bool
			cell, at, closed = s.quoted(b, at)
			sound = sound && closed
		}
		start := at
		for at = b.nextMark(at); data[at] != newline && len(s.separator) > 1 && !bytes.HasPrefix(data[at:], s.separator); {
			at = b.nextMark(at + 1)
		}
		end, last := at, data[at] == newline
		for last && end > start && data[end-1] == '\r' {
			end--
		}
		for s.padded && end > start && data[end-1] == ' ' {
			end--
		}
		if end > start {
			sound = sound && cell == nullCell
			cell = column.Span(start, end)
		}
		// Past the limit, one cell stands for all the rest.
		if len(cells) <= most {
			cells = append(cells, cell)
		} else if cell != nullCell {
			cells[len(cells)-1] = cell
		}
		if last {
			return cells, at + 1, sound
		}
		at += len(s.separator)
	}
}

// nextMark returns the first marked offset from at on. The block's last newline is one.
func (b *block) nextMark(at int) int {
	for {
		if ahead := b.marks[uint(at)/stride] >> (uint(at) % stride); ahead != 0 {
			return at + bits.TrailingZeros64(ahead)
		}
		at = (at + stride) &^ (stride - 1)
	}
}

// quoted reads the field whose opening quote is at offset at, and returns the offset after its closing one.
func (s *syntax) quoted(b *block, at int) (cell int64, next int, closed bool) {
	closing, doubled := s.closingQuote(b.data[:b.end], at)
	switch {
	case closing < 0:
		return column.Span(at+1, b.end), b.end - 1, false
	case !doubled:
		return column.Span(at+1, closing), closing + 1, true
	}
	start := len(b.data)
	for rest := b.data[at+1 : closing]; len(rest) > 0; {
		i := bytes.IndexByte(rest, s.quote)
		if i < 0 {
			b.data = append(b.data, rest...)
			break
		}
		b.data, rest = append(b.data, rest[:i+1]...), rest[i+2:]
	}
	return column.Span(start, len(b.data)), closing + 1, true
}

// closingQuote returns the offset of the quote that closes the one at offset
// opening, or -1, and whether doubled quotes lie between.
func (s *syntax) closingQuote(data []byte, opening int) (closing int, doubled bool) {
	for at := opening + 1; ; at, doubled = at+2, true {
		// Most fields are too short for a call to pay.
		i := wordSize
		if at+wordSize <= len(data) {
			i = bits.TrailingZeros64(^differs(binary.LittleEndian.Uint64(data[at:])^lowBits*uint64(s.quote))&highBits) / 8
		}
		if i == wordSize {
			i = bytes.IndexByte(data[at:], s.quote)
		}
		if i < 0 {
			return -1, doubled
		}
		if at += i; at+1 == len(data) || data[at+1] != s.quote {
			return at, doubled
		}
	}
}
