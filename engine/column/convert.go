package column

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Convertible reports whether any value of one type can be a value of the other.
func Convertible(from, to Type) bool {
	a, b := from.Kind, to.Kind
	return a == b || a == Text || b == Text || a.Dated() && b.Dated() ||
		(a.Numeric() || a == Bool) && (b.Numeric() || b == Bool)
}

// Converter converts vectors to a column's type, reusing its memory from call to call.
type Converter struct {
	To Column
	// Format is how numbers and dates are spelt in text that is converted. To's spelling fills what it leaves open.
	Format Format
	// Settable is set where a setting gives that format. Elsewhere text in doubt must get its type at the source.
	Settable bool
	// Stored is set if that text is a database's, where a point never groups thousands.
	Stored bool
	// Round makes a number with more digits after the mark than the type has round, half away from zero.
	Round   bool
	result  Vector
	parser  parser
	spelled []byte

	calculator Calculator
}

// Convert returns src as the column's type. A value that the type cannot hold
// exactly becomes NULL and a fault. The result may be, or borrow from, src,
// and is valid until the next call.
func (c *Converter) Convert(src *Vector, faults *Faults) *Vector {
	from, to := src.Type, c.To.Type
	if from == to {
		return src
	}
	dst := &c.result
	dst.Reset(to)
	dst.Words = slices.Grow(dst.Words, src.Len())
	if from.Kind == Text && to.Kind == Text {
		c.checkLengths(src, faults)
		return dst
	}
	if from.Kind == Date && to.Kind == DateTime {
		for _, days := range src.Words {
			dst.Words = append(dst.Words, days*TicksPerDay)
		}
		dst.Nulls = append(dst.Nulls, src.Nulls...)
		return dst
	}
	if to == Of(Text) {
		dst.spellAll(src)
		return dst
	}
	c.parser = parser{Format: c.Format.Or(c.To.Spelling), stored: c.Stored}
	if from.Kind != Text {
		c.parser = parser{Format: Format{Mark: '.'}, exact: true}
	}
	c.parser.round = c.Round
	for row := 0; row < src.Len(); row++ {
		if from.Kind == Text {
			row = c.parser.appendPlain(dst, src, row)
		} else if from.Kind.Numeric() && to.Kind.Numeric() {
			row = c.appendNumbers(dst, src, row)
		}
		if row == src.Len() {
			break
		}
		if src.IsNull(row) {
			dst.AppendNull()
		} else {
			c.parse(dst, c.spell(src, row), faults)
		}
	}
	faults.Rounded += c.parser.rounded
	faults.RoundedNumbers += c.parser.roundedNumbers
	return dst
}

// spell returns the text from which a value is parsed as another type. Going
// through text keeps one set of rules for what fits.
func (c *Converter) spell(src *Vector, row int) []byte {
	switch from, to := src.Type.Kind, c.To.Type.Kind; {
	case from == Text:
		return src.Bytes(row)
	case from == Bool && to != Text:
		c.spelled = strconv.AppendInt(c.spelled[:0], src.Words[row], 10)
	case from == Decimal && to == Bool && src.Type.Scale > 0:
		c.spelled = bytes.TrimSuffix(bytes.TrimRight(src.AppendText(c.spelled[:0], row), "0"), []byte("."))
	case from == Float && to == Decimal:
		c.spelled = appendFloat(c.spelled[:0], WithoutNoise(math.Float64frombits(uint64(src.Words[row])), c.To.Type.Scale))
	case from == Float && to == Int:
		c.spelled = appendWholeFloat(c.spelled[:0], math.Float64frombits(uint64(src.Words[row])))
	default:
		c.spelled = src.AppendText(c.spelled[:0], row)
	}
	return c.spelled
}

// appendWholeFloat gives a whole float all its digits, where the shortest spelling would end in zeros.
func appendWholeFloat(dst []byte, f float64) []byte {
	if f == math.Trunc(f) && math.Abs(f) < 1e21 {
		return strconv.AppendFloat(dst, f, 'f', 0, 64)
	}
	return appendFloat(dst, f)
}

func (c *Converter) parse(dst *Vector, text []byte, faults *Faults) {
	if err := c.parser.append(dst, text); err != nil {
		if !c.Settable && (errors.Is(err, errWhichMark) || errors.Is(err, errWhichOrder)) {
			err = fmt.Errorf("%w, and give the column its type in the source", err)
		}
		c.reject(dst, Quote(text), err, faults)
	}
}

func (c *Converter) reject(dst *Vector, value string, reason error, faults *Faults) {
	faults.Add(dst.Len(), c.To.Name, BadValue, misfit(value, c.To.Type, reason).Error())
	dst.AppendNull()
}

func misfit(value string, t Type, reason error) error {
	return fmt.Errorf("%s does not fit the type %s: %w", value, t, reason)
}

func (c *Converter) checkLengths(src *Vector, faults *Faults) {
	dst := &c.result
	dst.Borrow(src.Data)
	dst.Nulls = append(dst.Nulls, src.Nulls...)
	for row, span := range src.Words {
		if err := checkLength(src.Bytes(row), dst.Type); err != nil {
			c.reject(dst, Quote(src.Bytes(row)), err, faults)
		} else {
			dst.Words = append(dst.Words, span)
		}
	}
}

// AppendValue adds a value from a database driver to dst, which has the
// column's type: nil, int64, float64, string or []byte.
func (c *Converter) AppendValue(dst *Vector, value any, faults *Faults) {
	kind := dst.Type.Kind
	c.parser.Format, c.parser.exact, c.parser.stored = Format{Mark: '.'}, true, true
	switch value := value.(type) {
	case nil:
		dst.AppendNull()
		return
	case int64:
		if kind == Int {
			dst.AppendWords(value, 0)
			return
		}
		c.spelled = strconv.AppendInt(c.spelled[:0], value, 10)
	case float64:
		switch kind {
		case Float:
			dst.AppendWords(int64(math.Float64bits(value)), 0)
			return
		case Int:
			c.spelled = appendWholeFloat(c.spelled[:0], value)
		default:
			c.spelled = appendFloat(c.spelled[:0], value)
		}
	case string:
		c.parser.Format, c.parser.exact = c.Format, false
		c.spelled = append(c.spelled[:0], value...)
		if kind == Bytes {
			dst.AppendBytes(c.spelled)
			return
		}
		if !utf8.ValidString(value) {
			c.reject(dst, Quote(c.spelled), errors.New("it is not valid UTF-8"), faults)
			return
		}
	case []byte:
		if kind == Bytes {
			dst.AppendBytes(value)
		} else {
			c.reject(dst, fmt.Sprintf("a binary value of %d bytes", len(value)), errors.New("it needs the type bytes"), faults)
		}
		return
	default:
		c.reject(dst, fmt.Sprint(value), fmt.Errorf("the driver gave it as %T", value), faults)
		return
	}
	c.parse(dst, c.spelled, faults)
	faults.Rounded, c.parser.rounded = faults.Rounded+c.parser.rounded, 0
}

// ParseValue returns a vector whose one row is the value that text spells.
func ParseValue(text string, t Type) (*Vector, error) {
	v := &Vector{Type: t}
	if err := new(parser).append(v, []byte(text)); err != nil {
		return nil, misfit(Quote([]byte(text)), t, err)
	}
	return v, nil
}
