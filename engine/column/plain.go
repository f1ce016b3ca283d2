package column

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"time"
)

// The readers here take the spellings that nearly all values have, quickly, and leave the rest to the parser.

// appendPlain appends the rows of a text vector to dst, from row from up to
// the first that is NULL or not in its type's plainest spelling. It returns that row.
func (p *parser) appendPlain(dst, src *Vector, from int) int {
	t, mark := dst.Type, cmp.Or(p.Mark, '.')
	precision := int(cmp.Or(t.Precision, narrowPrecision))
	// The other types have no room for the three decimals that are in dispute.
	if p.Disputed && p.Mark == 0 && (t.Kind == Float || t.Scale >= 3) {
		return from
	}
	if t.Kind == Float || t.Kind == DateTime {
		return appendPlainOthers(dst, src, from, mark)
	}
	if t.Kind != Int && t.Kind != Decimal && t.Kind != Date || t.Wide() {
		return from
	}
	words, row := dst.Words[:src.Len()], from
	for ; t.Kind == Date && row < len(words); row++ {
		var ok bool
		if words[row], ok = plainDate(src.Bytes(row)); !ok {
			break
		}
	}
	for t.Kind != Date && row < len(words) {
		if row = shortNumbers(words, src, row, mark, precision, int(t.Scale)); row == len(words) {
			break
		}
		var ok bool
		if words[row], ok = plainNumber(src.Bytes(row), mark, precision, int(t.Scale)); !ok {
			break
		}
		row++
	}
	dst.Words = words[:row]
	return row
}

// plainNumber reads the spelling that nearly every value has, digits with a
// minus and a mark at most, as an integer scaled by 10^scale. It declines all
// else, including what is in error, which readNumber then looks at.
func plainNumber(text []byte, mark byte, precision, scale int) (int64, bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	var value int64
	whole := len(text)
	for i, c := range text {
		switch {
		case c-'0' <= 9:
			value = value*10 + int64(c-'0')
		case c == mark && whole == len(text):
			whole = i
		default:
			return 0, false
		}
	}
	places := max(len(text)-whole-1, 0)
	if whole == 0 || whole > precision-scale || places > scale {
		return 0, false
	}
	value *= int64(powersOfTen[scale-places].low)
	if negative {
		value = -value
	}
	return value, true
}

// shortNumbers is plainNumber for the rows from some row on that fit a word, and have no sign and just scale digits
// after the mark. It takes all their digits at once, and returns the first row that is not so.
func shortNumbers(dst []int64, src *Vector, row int, mark byte, precision, scale int) int {
	shortest, longest := uint(1), uint(min(precision, 8))
	// The text is shifted to end in the word's top byte, where the mark then has a fixed place.
	var markMask, wholeMask uint64
	if scale > 0 {
		shortest, longest = uint(scale+2), uint(min(precision+1, 8))
		markMask = 0xff << 56 >> (8 * scale)
		wholeMask = markMask&-markMask - 1
	}
	if shortest > longest {
		return row
	}
	marked := markMask & (0x0101010101010101 * uint64(mark^'0'))
	data, spans := src.Data, src.Words[:len(dst)]
	for ; row < len(spans); row++ {
		start, length := SpanStart(spans[row]), uint(SpanLength(spans[row]))
		if length-shortest > longest-shortest || start+8 > len(data) {
			break
		}
		digits := (binary.LittleEndian.Uint64(data[start:])^asciiZeros)<<((64-8*length)%64) ^ marked
		if (digits+0x76767676_76767676|digits)&0x80808080_80808080|digits&markMask != 0 {
			break
		}
		digits = digits&^wholeMask | digits&wholeMask<<8
		digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff_00ff00ff
		digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff_0000ffff
		dst[row] = int64(digits * (10000<<32 + 1) >> 32)
	}
	return row
}

// plainDate reads exactly YYYY-MM-DD, and declines all else.
func plainDate(text []byte) (int64, bool) {
	if len(text) != 10 || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	digit := func(i int) uint32 { return uint32(text[i] - '0') }
	if max(digit(0), digit(1), digit(2), digit(3), digit(5), digit(6), digit(8), digit(9)) > 9 {
		return 0, false
	}
	return dayNumber(digit(0)*1000+digit(1)*100+digit(2)*10+digit(3), digit(5)*10+digit(6), digit(8)*10+digit(9))
}

// appendPlainOthers is appendPlain for floats and datetimes.
func appendPlainOthers(dst, src *Vector, row int, mark byte) int {
	words := dst.Words[:src.Len()]
	for ; row < len(words); row++ {
		var ok bool
		if dst.Type.Kind == Float {
			words[row], ok = plainFloat(src.Bytes(row), mark)
		} else {
			words[row], ok = plainDateTime(src.Bytes(row))
		}
		if !ok {
			break
		}
	}
	dst.Words = words[:row]
	return row
}

// plainFloat reads a plain number of so few digits that one division gives its nearest float.
func plainFloat(text []byte, mark byte) (int64, bool) {
	scale := 0
	if at := bytes.LastIndexByte(text, mark); at >= 0 {
		scale = len(text) - at - 1
	}
	digits, ok := plainNumber(text, mark, floatDigits, scale)
	if !ok || digits == 0 && text[0] == '-' {
		return 0, false
	}
	return int64(math.Float64bits(float64(digits) / math.Pow10(scale))), true
}

// plainDateTime reads exactly YYYY-MM-DD, perhaps with HH:MM:SS after a space or a T, and declines all else.
func plainDateTime(text []byte) (int64, bool) {
	days, ok := plainDate(text[:min(len(text), len(time.DateOnly))])
	if !ok || len(text) == len(time.DateOnly) {
		return days * TicksPerDay, ok
	}
	if len(text) != len(time.DateTime) || text[10] != ' ' && text[10] != 'T' || text[13] != ':' || text[16] != ':' {
		return 0, false
	}
	digit := func(i int) int64 { return int64(text[i] - '0') }
	hour := digit(11)*10 + digit(12)
	if hour > 23 || max(digit(14), digit(17)) > 5 || max(digit(12), digit(15), digit(18)) > 9 {
		return 0, false
	}
	return days*TicksPerDay + (hour*3600+digit(14)*600+digit(15)*60+digit(17)*10+digit(18))*TicksPerSecond, true
}
