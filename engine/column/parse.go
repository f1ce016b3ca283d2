package column

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/google/uuid"
)

// parser turns text into values: exactly, or not at all.
type parser struct {
	Format
	// exact makes digits that a float would lose an error even in a fraction.
	exact bool
	// stored is set for a database's text, where a point never groups thousands.
	stored bool
	// round lets a number lose the digits that its type has no place for.
	round bool
	// rounded counts times.
	rounded, roundedNumbers int64
	scratch                 [48]byte
}

// append adds the value that text spells to v, or adds nothing and says why not.
func (p *parser) append(v *Vector, text []byte) error {
	if v.Type.Kind == Text {
		if err := checkLength(text, v.Type); err != nil {
			return err
		}
		v.AppendBytes(text)
		return nil
	}
	if text = bytes.TrimSpace(text); len(text) == 0 {
		// Only text can be empty, and many programs write a missing value as "".
		v.AppendNull()
		return nil
	}
	if v.Type.Kind == Bytes {
		value, err := hex.AppendDecode(p.scratch[:0], bytes.TrimPrefix(text, []byte("0x")))
		if err != nil {
			return errors.New("it is not pairs of hex digits such as 0x1f8b")
		}
		v.AppendBytes(value)
		return nil
	}
	word, high, err := p.words(text, v.Type)
	if err == nil {
		v.AppendWords(word, high)
	}
	return err
}

func (p *parser) words(text []byte, t Type) (word, high int64, err error) {
	var rounded bool
	switch t.Kind {
	case Int, Decimal, Float:
		return p.number(text, t)
	case Bool:
		word, err = readBool(text)
	case UUID:
		id, err := uuid.ParseBytes(text)
		if err != nil || len(text) == 38 && (text[0] != '{' || text[37] != '}') {
			return 0, 0, errors.New("it is not 32 hex digits such as 123e4567-e89b-12d3-a456-426614174000")
		}
		return int64(binary.BigEndian.Uint64(id[8:])), int64(binary.BigEndian.Uint64(id[:8])), nil
	case Time:
		word, rounded, err = readClock(text)
	default:
		var m moment
		if m, err = readMoment(text, p.Order); err == nil {
			rounded = m.rounded
			word, high, err = m.as(t.Kind)
		}
	}
	if rounded && err == nil {
		p.rounded++
	}
	return word, high, err
}

func (p *parser) number(text []byte, t Type) (word, high int64, err error) {
	n, err := readNumber(text, p.Mark, p.scratch[:])
	if errors.Is(err, errNotNumber) && p.Mark == 0 {
		// 1,234.5 can only be meant one way.
		n, err = readNumber(text, '.', p.scratch[:])
	}
	if err == nil && p.Disputed && p.mayGroupByPoint(text) {
		return 0, 0, errWhichMark
	}
	rounds := p.round && err == nil && t.Kind != Float && n.exponent+int(t.Scale) < 0
	if rounds {
		n = n.roundedTo(int(t.Scale))
	}
	switch {
	case err != nil:
		if special, ok := specialFloats[string(bytes.ToLower(text))]; ok && t.Kind == Float {
			return int64(math.Float64bits(special)), 0, nil
		}
		return 0, 0, err
	case t.Kind == Float:
		f, err := n.toFloat(p.exact || n.integer)
		return int64(math.Float64bits(f)), 0, err
	case t.Kind == Decimal:
		word, high, err = n.toDecimal(t)
	default:
		word, err = n.toInt()
	}
	if rounds && err == nil {
		p.roundedNumbers++
		return word, high, nil
	}
	// Where three decimals are not expected, 7.000 is as likely seven thousand as seven.
	if (err == nil || t.Kind == Int) && t.Scale < 3 && p.mayGroupByPoint(text) {
		return 0, 0, errWhichMark
	}
	return word, high, err
}

func (p *parser) mayGroupByPoint(text []byte) bool {
	return p.Mark == 0 && !p.stored && bytes.IndexByte(text, '.') >= 0 && readsWithMark(text, ',')
}

var specialFloats = map[string]float64{
	"nan": math.NaN(), "inf": math.Inf(1), "+inf": math.Inf(1), "-inf": math.Inf(-1),
	"infinity": math.Inf(1), "-infinity": math.Inf(-1),
}

func readBool(text []byte) (int64, error) {
	for i, word := range []string{"0", "1", "false", "true", "no", "yes", "n", "y", "f", "t"} {
		if bytes.EqualFold(text, []byte(word)) {
			return int64(i % 2), nil
		}
	}
	return 0, errors.New("it is not true, false, yes, no, 1 or 0")
}

func checkLength(text []byte, t Type) error {
	if t.Length > 0 && len(text) > int(t.Length) {
		if length := utf8.RuneCount(text); length > int(t.Length) {
			return fmt.Errorf("it has %d characters", length)
		}
	}
	return nil
}
