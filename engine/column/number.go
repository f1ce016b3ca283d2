package column

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"
)

var (
	errNotNumber = errors.New("it is not a number")
	errTooLarge  = errors.New("it is too large")
	errFraction  = errors.New("it has a fraction")
	errInexact   = errors.New("a float cannot hold all its digits")
	errWhichMark = errors.New("its mark may set off decimals or thousands; set the connection's decimal mark")
)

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
