package column

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// exactFloats is the size up to which a float holds every whole number.
const exactFloats = 1 << 53

// appendNumbers appends the rows of a numeric vector to another, from
// row from up to the first that does not plainly fit. It returns that row. NULLs pass as zeros.
func (c *Converter) appendNumbers(dst, src *Vector, from int) int {
	to, row := dst.Type, from
	if dst.Words = dst.Words[:src.Len()]; to.Wide() {
		dst.Highs = slices.Grow(dst.Highs, src.Len()-len(dst.Highs))[:src.Len()]
	}
	switch shift := int(to.Scale) - int(src.Type.Scale); {
	case to.Kind == Float:
		row = toFloats(dst.Words, src, row)
	case src.Type.Kind == Float:
		row = c.fromFloats(dst, src, row)
	case src.Type.Wide() || max(shift, -shift) > narrowPrecision:
		row = c.rescaleWide(dst, src, row, shift)
	default:
		row = c.rescaleWords(dst, src, row, shift)
	}
	for i := from; i < min(row, len(src.Nulls)); i++ {
		if src.Nulls[i] {
			dst.MarkNull(i)
		}
	}
	dst.Words, dst.Highs = dst.Words[:row], dst.Highs[:min(row, len(dst.Highs))]
	return row
}

func toFloats(dst []int64, src *Vector, row int) int {
	for ; row < len(dst); row++ {
		digits := src.Int128(row)
		if !digits.Fits(floatDigits) {
			break
		}
		dst[row] = int64(math.Float64bits(src.NearestFloat(row)))
	}
	return row
}

// NearestFloat returns the float that is nearest to a row that is an int or a decimal.
func (v *Vector) NearestFloat(row int) float64 {
	// One division of two numbers that floats hold exactly rounds correctly.
	const exactPowers = 22
	if digits := v.Int128(row); digits.IsWord() && uint64(digits.Word+exactFloats) <= 2*exactFloats && v.Type.Scale <= exactPowers {
		return float64(digits.Word) / math.Pow10(int(v.Type.Scale))
	}
	var spelt [64]byte
	f, _ := strconv.ParseFloat(string(v.AppendText(spelt[:0], row)), 64)
	return f
}

// RoundScaled returns f times a power of ten as a whole number, rounded half away from zero.
// It goes by how f is written: 1.005 is a tie, though its float is a little less.
func RoundScaled(f, unit float64) float64 {
	size := math.Floor(math.Abs(f) * unit)
	if math.Abs(f) >= (size+0.5)/unit {
		size++
	}
	return math.Copysign(size, f)
}

func (c *Converter) fromFloats(dst, src *Vector, row int) int {
	// A float that is nearer than this to a decimal may be that decimal with noise, which its digits must tell.
	const largest, near = 1e13, 1e-13
	for unit := math.Pow10(int(dst.Type.Scale)); row < len(src.Words) && dst.Type.Scale <= narrowPrecision; row++ {
		f := math.Float64frombits(uint64(src.Words[row]))
		scaled := RoundScaled(f, unit)
		digits, miss := Int128Of(int64(scaled)), math.Abs(scaled/unit-f)
		if !(math.Abs(scaled) < largest) || miss != 0 && (!c.Round || miss < near*math.Abs(f)) || !dst.Type.holds(digits) {
			break
		}
		if dst.SetInt128(row, digits); miss != 0 {
			c.parser.roundedNumbers++
		}
	}
	return row
}

func (t Type) holds(digits Int128) bool {
	if t.Kind == Int {
		return digits.IsWord()
	}
	return digits.Fits(int(t.Precision))
}

func (c *Converter) rescaleWords(dst, src *Vector, row, shift int) int {
	unit := PowerOfTen(max(shift, -shift)).Word
	// Nothing needs checking where the new type has as many whole digits as the old.
	roomy := src.Type.Kind == Decimal && int(dst.Type.Precision) > int(src.Type.Precision)+shift
	for ; row < len(src.Words); row++ {
		word, rest := src.Words[row], int64(0)
		digits := MulWords(word, unit)
		if shift < 0 {
			word, rest = word/unit, word%unit
			digits = Int128Of(word + 2*rest/unit)
		}
		if rest != 0 && !c.Round || !roomy && !dst.Type.holds(digits) {
			break
		}
		if dst.SetInt128(row, digits); rest != 0 {
			c.parser.roundedNumbers++
		}
	}
	return row
}

func (c *Converter) rescaleWide(dst, src *Vector, row, shift int) int {
	for one := Int128Of(1); row < len(src.Words); row++ {
		digits, exact, ok := src.Int128(row), true, true
		if shift > 0 {
			digits, ok = digits.Mul(PowerOfTen(shift))
		} else if shift < 0 {
			digits, exact, ok = c.calculator.Ratio(digits, one, one, shift)
		}
		if !ok || !exact && !c.Round || !dst.Type.holds(digits) {
			break
		}
		if dst.SetInt128(row, digits); !exact {
			c.parser.roundedNumbers++
		}
	}
	return row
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
