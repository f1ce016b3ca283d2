package column

import (
	"encoding/binary"
	"math/big"
	"math/bits"
)

// Calculator divides decimals, reusing its memory for the few that need more than 128 bits on the way.
type Calculator struct{ x, y, product, divisor, quotient, rest big.Int }

// Ratio returns a * b * 10^shift / divisor, rounded half away from zero, and whether that lost nothing.
// It is not ok if it has more than 38 digits. The divisor is not zero.
func (c *Calculator) Ratio(a, b, divisor Int128, shift int) (ratio Int128, exact, ok bool) {
	negative := a.High^b.High^divisor.High < 0
	top, fits := a.size().times(b.size())
	bottom, scaled := divisor.size(), false
	switch {
	case shift >= 0 && shift <= MaxPrecision:
		top, scaled = top.times(powersOfTen[shift])
	case shift < 0 && -shift <= MaxPrecision:
		bottom, scaled = bottom.times(powersOfTen[-shift])
	}
	var size uint128
	if fits && scaled && bottom.high == 0 {
		size, exact = top.over(bottom.low)
	} else if size, exact, fits = c.longRatio(a.size(), b.size(), divisor.size(), shift); !fits {
		return Int128{}, false, false
	}
	return size.signed(negative), exact, size.below(powersOfTen[MaxPrecision])
}

// over returns u / divisor, with a half rounded up.
func (u uint128) over(divisor uint64) (quotient uint128, exact bool) {
	rest := u.high
	if rest >= divisor {
		quotient.high, rest = rest/divisor, rest%divisor
	}
	if quotient.low, rest = bits.Div64(rest, u.low, divisor); rest >= divisor-rest {
		var carry uint64
		quotient.low, carry = bits.Add64(quotient.low, 1, 0)
		quotient.high += carry
	}
	return quotient, rest == 0
}

func (c *Calculator) longRatio(a, b, divisor uint128, shift int) (size uint128, exact, ok bool) {
	c.product.Mul(a.into(&c.x), b.into(&c.y))
	divisor.into(&c.divisor)
	scaled := &c.product
	if shift < 0 {
		scaled, shift = &c.divisor, -shift
	}
	for ; shift > 0; shift -= MaxPrecision {
		scaled.Mul(c.x.Set(scaled), powersOfTen[min(shift, MaxPrecision)].into(&c.y))
	}
	c.quotient.QuoRem(&c.product, &c.divisor, &c.rest)
	if c.x.Lsh(&c.rest, 1).Cmp(&c.divisor) >= 0 {
		c.quotient.Add(&c.quotient, c.y.SetInt64(1))
	}
	if c.quotient.BitLen() > 128 {
		return size, false, false
	}
	var spelt [16]byte
	c.quotient.FillBytes(spelt[:])
	return uint128{binary.BigEndian.Uint64(spelt[:]), binary.BigEndian.Uint64(spelt[8:])}, c.rest.Sign() == 0, true
}

func (u uint128) into(n *big.Int) *big.Int {
	var spelt [16]byte
	binary.BigEndian.PutUint64(spelt[:], u.high)
	binary.BigEndian.PutUint64(spelt[8:], u.low)
	return n.SetBytes(spelt[:])
}
