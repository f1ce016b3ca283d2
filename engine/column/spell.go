package column

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/google/uuid"
)

// AppendText appends the standard spelling of a row that is not NULL: point
// decimals, ISO dates, true and false, and bytes as 0x and hex digits.
func (v *Vector) AppendText(dst []byte, row int) []byte {
	word := v.Words[row]
	switch v.Type.Kind {
	case Text:
		return append(dst, v.Bytes(row)...)
	case Int:
		return appendScaled(dst, word, 0)
	case Decimal:
		high := word >> 63
		if v.Type.Wide() {
			high = v.Highs[row]
		}
		return appendDecimal(dst, uint128{uint64(high), uint64(word)}, int(v.Type.Scale))
	case Float:
		return appendFloat(dst, math.Float64frombits(uint64(word)))
	case Bool:
		return strconv.AppendBool(dst, word != 0)
	case Date:
		return appendDate(dst, word)
	case Time:
		return appendClock(dst, word)
	case DateTime:
		return appendDateTime(dst, word)
	case DateTimeTZ:
		offset := v.Highs[row]
		return appendOffset(appendDateTime(dst, word+offset*TicksPerMinute), offset)
	case UUID:
		var id uuid.UUID
		binary.BigEndian.PutUint64(id[:8], uint64(v.Highs[row]))
		binary.BigEndian.PutUint64(id[8:], uint64(word))
		return append(dst, id.String()...)
	}
	return hex.AppendEncode(append(dst, "0x"...), v.Bytes(row))
}

// spellAll makes v, which is empty, the text of every row of src. The commonest kinds have loops of their own.
func (v *Vector) spellAll(src *Vector) {
	kind, scale := src.Type.Kind, int(src.Type.Scale)
	words, data := Resize(v.Words, src.Len()), v.Data
	switch {
	case kind == Int || kind == Decimal && !src.Type.Wide():
		for row, word := range src.Words {
			start := len(data)
			if uint64(word) < eightDigits && scale == 0 {
				data = appendDigits(data, digitsOf(uint32(word)), 1)
			} else {
				data = appendScaled(data, word, scale)
			}
			words[row] = Span(start, len(data))
		}
	case kind == Date:
		for row, word := range src.Words {
			start := len(data)
			data = appendDate(data, word)
			words[row] = Span(start, len(data))
		}
	case kind == Decimal:
		for row, word := range src.Words {
			start := len(data)
			data = appendDecimal(data, uint128{uint64(src.Highs[row]), uint64(word)}, scale)
			words[row] = Span(start, len(data))
		}
	default:
		for row := range words {
			start := len(data)
			data = src.AppendText(data, row)
			words[row] = Span(start, len(data))
		}
	}
	v.Words, v.Data, v.Nulls = words, data, append(v.Nulls, src.Nulls...)
	for row, null := range src.Nulls {
		if null {
			words[row] = 0
		}
	}
}

const (
	eightDigits = 100_000_000
	asciiZeros  = 0x30303030_30303030
)

// fourDigits has the digits of each number, a byte each, the first in the lowest.
var fourDigits = func() (table [10000]uint32) {
	for n := range uint32(len(table)) {
		table[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return table
}()

// digitsOf is fourDigits for eight.
func digitsOf(n uint32) uint64 { return uint64(fourDigits[n/10000]) | uint64(fourDigits[n%10000])<<32 }

// appendDigits appends what digitsOf gives, without the zeros that come before the last width.
func appendDigits(dst []byte, digits uint64, width int) []byte {
	zeros := uint(bits.TrailingZeros64(digits|1<<(uint(64-8*width)%64))) / 8
	dst = binary.LittleEndian.AppendUint64(dst, (digits|asciiZeros)>>(8*zeros%64))
	return dst[:len(dst)-int(zeros)]
}

// appendUint appends n with at least width digits, where width is 1 or more.
func appendUint(dst []byte, n uint64, width int) []byte {
	if n >= eightDigits || width > 8 {
		dst = appendUint(dst, n/eightDigits, max(width-8, 1))
		n, width = n%eightDigits, 8
	}
	return appendDigits(dst, digitsOf(uint32(n)), width)
}

// appendScaled appends an int, or a decimal that fits one word.
func appendScaled(dst []byte, value int64, scale int) []byte {
	size := uint64(value)
	if value < 0 {
		dst, size = append(dst, '-'), -size
	}
	if size < eightDigits && scale > 0 && scale < 8 {
		// The digits after the mark are written twice, the second time a place further on.
		digits := digitsOf(uint32(size))
		dst = appendDigits(dst, digits, scale+1)
		dst = binary.LittleEndian.AppendUint64(dst[:len(dst)-scale], (digits|asciiZeros)>>(uint(64-8*scale)%64)<<8|'.')
		return dst[:len(dst)-7+scale]
	}
	if dst = appendUint(dst, size, scale+1); scale > 0 {
		dst = slices.Insert(dst, len(dst)-scale, '.')
	}
	return dst
}

func appendDecimal(dst []byte, value uint128, scale int) []byte {
	if int64(value.high) == int64(value.low)>>63 {
		return appendScaled(dst, int64(value.low), scale)
	}
	if int64(value.high) < 0 {
		dst, value = append(dst, '-'), value.negated()
	}
	const lowDigits = 19
	top, bottom := bits.Div64(value.high, value.low, powersOfTen[lowDigits].low)
	if top > 0 {
		dst = appendUint(appendUint(dst, top, max(scale+1-lowDigits, 1)), bottom, lowDigits)
	} else {
		dst = appendUint(dst, bottom, scale+1)
	}
	if scale > 0 {
		dst = slices.Insert(dst, len(dst)-scale, '.')
	}
	return dst
}

// appendFloat appends the fewest digits that read back as f.
func appendFloat(dst []byte, f float64) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-7 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}

func appendDate(dst []byte, days int64) []byte {
	year, month, day := civilDate(days)
	const dashes = '-'<<32 | '-'<<56
	rest := fourDigits[month*100+day] | asciiZeros>>32
	dst = binary.LittleEndian.AppendUint64(dst, uint64(fourDigits[year]|asciiZeros>>32)|uint64(uint16(rest))<<40|dashes)
	return binary.LittleEndian.AppendUint16(dst, uint16(rest>>16))
}

func appendClock(dst []byte, ticks int64) []byte {
	seconds, fraction := uint64(ticks/TicksPerSecond), uint64(ticks%TicksPerSecond)
	const colons = ':'<<16 | ':'<<40
	two := func(n uint64) uint64 { return uint64(fourDigits[n] >> 16) }
	dst = binary.LittleEndian.AppendUint64(dst, two(seconds/3600%100)|two(seconds/60%60)<<24|two(seconds%60)<<48|asciiZeros|colons)
	if fraction == 0 {
		return dst
	}
	dst = appendUint(append(dst, '.'), fraction, tickDigits)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

func appendDateTime(dst []byte, ticks int64) []byte {
	return appendClock(append(appendDate(dst, ticks/TicksPerDay), ' '), ticks%TicksPerDay)
}

func appendOffset(dst []byte, minutes int64) []byte {
	sign := byte('+')
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	dst = appendUint(append(dst, sign), uint64(minutes/60), 2)
	return appendUint(append(dst, ':'), uint64(minutes%60), 2)
}
