package column

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"unicode/utf8"
)

type uint128 struct{ high, low uint64 }

func (u uint128) negated() uint128 {
	low, borrow := bits.Sub64(0, u.low, 0)
	return uint128{-u.high - borrow, low}
}

// shifted returns u*10 + digit.
func (u uint128) shifted(digit uint64) uint128 {
	high, low := bits.Mul64(u.low, 10)
	low, carry := bits.Add64(low, digit, 0)
	return uint128{u.high*10 + high + carry, low}
}

var powersOfTen = func() (powers [MaxPrecision + 1]uint128) {
	powers[0].low = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1].shifted(0)
	}
	return powers
}()

var (
	errNotNumber = errors.New("it is not a number")
	errTooLarge  = errors.New("it is too large")
	errFraction  = errors.New("it has a fraction")
	errInexact   = errors.New("a float cannot hold all its digits")
	errWhichMark = errors.New("its mark may set off decimals or thousands; set the connection's decimal mark")
)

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

// number is a value as written: its digits, without leading or trailing zeros, times 10^exponent.
type number struct {
	negative bool
	digits   []byte
	exponent int
	// integer is set if it was written with neither a mark nor an exponent.
	integer bool
}

// readNumber reads any spelling of a number. Thousands may be grouped by
// spaces or apostrophes, and once the mark is known, by the other mark.
func readNumber(text []byte, mark byte, scratch []byte) (number, error) {
	n := number{digits: scratch[:0], integer: true}
	text, n.negative = cutSign(text)
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(string(text[at+1:]), 10, 16)
		if err != nil {
			return n, errNotNumber
		}
		text, n.exponent, n.integer = text[:at], int(exponent), false
	}
	whole, fraction, marked := bytes.Cut(text, []byte{cmp.Or(mark, '.')})
	var grouped bool
	if n.digits, grouped = appendUngrouped(n.digits, whole, mark); !grouped || !allDigits(fraction) || len(whole)+len(fraction) == 0 {
		if mark == 0 && readsWithMark(text, ',') {
			return n, errWhichMark
		}
		return n, errNotNumber
	}
	n.integer = n.integer && !marked
	n.digits = append(n.digits, fraction...)
	significant := bytes.TrimRight(n.digits, "0")
	n.exponent += len(n.digits) - len(significant) - len(fraction)
	if n.digits = bytes.TrimLeft(significant, "0"); len(n.digits) == 0 {
		n.exponent = 0
	}
	return n, nil
}

func readsWithMark(text []byte, mark byte) bool {
	_, err := readNumber(text, mark, nil)
	return err == nil
}

// cutSign removes a sign, which accounts write as brackets or after the digits.
func cutSign(text []byte) (rest []byte, negative bool) {
	for _, minus := range [][2]string{{"-", ""}, {"−", ""}, {"(", ")"}, {"", "-"}} {
		if rest, ok := bytes.CutPrefix(text, []byte(minus[0])); ok {
			if rest, ok = bytes.CutSuffix(rest, []byte(minus[1])); ok {
				return rest, true
			}
		}
	}
	return bytes.TrimPrefix(text, []byte("+")), false
}

// appendUngrouped appends the digits before the mark. Groups must have three
// digits, or two between commas as in India, so that 1,5 is never 15 and 10.10.10.100 is no number.
func appendUngrouped(dst, whole []byte, mark byte) ([]byte, bool) {
	run, groups := 0, 0
	for len(whole) > 0 {
		r, size := utf8.DecodeRune(whole)
		whole = whole[size:]
		switch {
		case r >= '0' && r <= '9':
			dst, run = append(dst, byte(r)), run+1
		case !isGroupMark(r, mark), run == 0, run > 3, groups > 0 && run < 3 && (run < 2 || r != ','), groups == 0 && dst[0] == '0':
			return dst, false
		default:
			run, groups = 0, groups+1
		}
	}
	return dst, groups == 0 || run == 3
}

func isGroupMark(r rune, mark byte) bool {
	switch r {
	case ' ', '\u00a0', '\u202f', '\u2009', '\'', '’':
		return true
	}
	return r == ',' && mark == '.' || r == '.' && mark == ','
}

func allDigits(text []byte) bool {
	for _, c := range text {
		if c-'0' > 9 {
			return false
		}
	}
	return true
}

// scaled returns the size of n times 10^scale, which must be whole and within precision digits.
func (n number) scaled(precision, scale int) (uint128, error) {
	var value uint128
	zeros := n.exponent + scale
	switch {
	case len(n.digits) == 0:
		return value, nil
	case zeros < 0 && scale == 0:
		return value, errFraction
	case zeros < 0:
		return value, fmt.Errorf("it has %d digits after the mark", -n.exponent)
	case len(n.digits)+zeros > precision:
		return value, errTooLarge
	}
	for _, digit := range n.digits {
		value = value.shifted(uint64(digit - '0'))
	}
	for range zeros {
		value = value.shifted(0)
	}
	return value, nil
}

// roundedTo drops the digits past a scale, of which there are some, half away from zero.
func (n number) roundedTo(scale int) number {
	kept := len(n.digits) + n.exponent + scale
	up := kept >= 0 && n.digits[kept] >= '5'
	n.digits, n.exponent = n.digits[:max(kept, 0)], -scale
	if !up {
		return n
	}
	n.digits = bytes.TrimRight(n.digits, "9")
	n.exponent += kept - len(n.digits)
	if len(n.digits) == 0 {
		n.digits = append(n.digits, '0')
	}
	n.digits[len(n.digits)-1]++
	return n
}

func (n number) toDecimal(t Type) (word, high int64, err error) {
	value, err := n.scaled(int(t.Precision), int(t.Scale))
	if n.negative {
		value = value.negated()
	}
	return int64(value.low), int64(value.high), err
}

func (n number) toInt() (int64, error) {
	value, err := n.scaled(narrowPrecision+1, 0)
	switch {
	case err != nil:
		return 0, err
	case n.negative && value.low <= 1<<63:
		return -int64(value.low), nil
	case value.low <= math.MaxInt64:
		return int64(value.low), nil
	}
	return 0, errTooLarge
}

// floatDigits is how many digits always survive a trip through a float.
const floatDigits = 15

// toFloat returns the nearest float. If exact is set, that must read back as the same digits.
func (n number) toFloat(exact bool) (float64, error) {
	spelling := append(append(make([]byte, 0, 64), '0'), n.digits...)
	spelling = strconv.AppendInt(append(spelling, 'e'), int64(n.exponent), 10)
	f, err := strconv.ParseFloat(string(spelling), 64)
	switch {
	case err != nil:
		return 0, errTooLarge
	case f == 0 && len(n.digits) > 0:
		return 0, errInexact
	case exact && len(n.digits) > floatDigits:
		if back, _ := readNumber(appendFloat(nil, f), '.', nil); !bytes.Equal(back.digits, n.digits) {
			return 0, errInexact
		}
	}
	if n.negative {
		f = -f
	}
	return f, nil
}

// WithoutNoise undoes what binary arithmetic does to a decimal of some scale:
// 0.1 + 0.2 is 0.3 to the 15 digits that a float holds. Any other f is returned as it is.
func WithoutNoise(f float64, scale uint8) float64 {
	// Only a value whose scale ends well inside those digits can be told from one that has more.
	const largest = 1e13
	unit := math.Pow10(int(scale))
	nearest := math.Round(f*unit) / unit
	if nearest != f && math.Abs(f*unit) < largest && sameDigits(nearest, f) {
		return nearest
	}
	return f
}

func sameDigits(a, b float64) bool {
	var x, y [32]byte
	return bytes.Equal(strconv.AppendFloat(x[:0], a, 'e', floatDigits-1, 64), strconv.AppendFloat(y[:0], b, 'e', floatDigits-1, 64))
}
