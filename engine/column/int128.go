package column

import (
	"cmp"
	"math/bits"
)

// Int128 is the digits of a decimal of any precision, as a whole number.
type Int128 struct{ Word, High int64 }

// Int128Of widens a word.
func Int128Of(word int64) Int128 { return Int128{word, word >> 63} }

// PowerOfTen returns 10^n, for n up to MaxPrecision.
func PowerOfTen(n int) Int128 { return powersOfTen[n].signed(false) }

// Int128 returns the digits of a row that is an int or a decimal.
func (v *Vector) Int128(row int) Int128 {
	if v.Type.Precision > narrowPrecision {
		return Int128{v.Words[row], v.Highs[row]}
	}
	return Int128Of(v.Words[row])
}

// SetInt128 changes a row of an int or a decimal to a value that fits it.
func (v *Vector) SetInt128(row int, value Int128) {
	if v.Words[row] = value.Word; v.Type.Precision > narrowPrecision {
		v.Highs[row] = value.High
	}
}

// IsWord reports whether Word alone holds the value.
func (a Int128) IsWord() bool { return a.High == a.Word>>63 }

// Neg returns -a.
func (a Int128) Neg() Int128 { return uint128{uint64(a.High), uint64(a.Word)}.signed(true) }

// Add returns a + b. Where two values of 38 digits wrap around, the sum has more than 38, which Fits shows.
func (a Int128) Add(b Int128) Int128 {
	low, carry := bits.Add64(uint64(a.Word), uint64(b.Word), 0)
	return Int128{int64(low), a.High + b.High + int64(carry)}
}

// Cmp returns -1, 0 or 1 as a is below, equal to or above b.
func (a Int128) Cmp(b Int128) int {
	if a.High != b.High {
		return cmp.Compare(a.High, b.High)
	}
	return cmp.Compare(uint64(a.Word), uint64(b.Word))
}

// Fits reports whether the value has at most so many digits.
func (a Int128) Fits(precision int) bool { return a.size().below(powersOfTen[precision]) }

// Mul returns a * b, or false if that has more than 38 digits.
func (a Int128) Mul(b Int128) (Int128, bool) {
	if a.IsWord() && b.IsWord() {
		return MulWords(a.Word, b.Word), true
	}
	product, ok := a.size().times(b.size())
	return product.signed(a.High^b.High < 0), ok && product.below(powersOfTen[MaxPrecision])
}

// MulWords returns a * b, which never has more than 38 digits.
func MulWords(a, b int64) Int128 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return Int128{int64(low), int64(high) - a>>63&b - b>>63&a}
}

func (a Int128) size() uint128 {
	u := uint128{uint64(a.High), uint64(a.Word)}
	if a.High < 0 {
		return u.negated()
	}
	return u
}

func (u uint128) signed(negative bool) Int128 {
	if negative {
		u = u.negated()
	}
	return Int128{int64(u.low), int64(u.high)}
}

func (u uint128) below(v uint128) bool { return u.high < v.high || u.high == v.high && u.low < v.low }

func (u uint128) times(v uint128) (uint128, bool) {
	if v.high != 0 {
		u, v = v, u
	}
	high, low := bits.Mul64(u.low, v.low)
	over, middle := bits.Mul64(u.high, v.low)
	high, carry := bits.Add64(high, middle, 0)
	return uint128{high, low}, v.high|over|carry == 0
}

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
