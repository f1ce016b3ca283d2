package column

import (
	"bytes"
	"cmp"
	"errors"
)

// Suggester finds the type that holds every value of a text column and loses
// nothing of what they say: codes with leading zeros or a plus stay text.
type Suggester struct {
	seen bool
	// ruledOut has the kinds that some value did not fit.
	ruledOut      [Bytes + 1]bool
	whole, places int
	hasFraction   bool
	scratch       Vector
}

// Observe looks at more of the column's values, spelt in the given format.
func (s *Suggester) Observe(texts *Vector, format Format) {
	for row := range texts.Len() {
		text := bytes.TrimSpace(texts.Bytes(row))
		if len(text) == 0 {
			continue
		}
		s.seen = true
		s.observeNumber(text, format.Mark)
		s.observeMoment(text, format.Order)
		s.ruledOut[Bool] = s.ruledOut[Bool] || !bytes.EqualFold(text, []byte("true")) && !bytes.EqualFold(text, []byte("false"))
		for _, kind := range []Kind{Time, UUID} {
			s.scratch.Reset(Of(kind))
			s.ruledOut[kind] = s.ruledOut[kind] || kind == UUID && len(text) < 36 || new(parser).append(&s.scratch, text) != nil
		}
	}
}

// ObserveCodes is a quick Observe that sees only what a number would lose without an error.
func (s *Suggester) ObserveCodes(texts *Vector) {
	for row := 0; row < texts.Len() && !s.ruledOut[Decimal]; row++ {
		if text := texts.Bytes(row); len(text) > 1 && (text[0] < '1' || text[0] > '9') {
			s.ruledOut[Decimal] = startsAsCode(bytes.TrimSpace(text))
		}
	}
}

// startsAsCode reports whether text has a plus or a leading zero.
func startsAsCode(text []byte) bool {
	unsigned, _ := cutSign(text)
	return bytes.HasPrefix(text, []byte("+")) || len(unsigned) > 1 && unsigned[0] == '0' && unsigned[1]-'0' <= 9
}

func (s *Suggester) observeNumber(text []byte, mark byte) {
	if s.ruledOut[Decimal] {
		return
	}
	n, err := readNumber(text, mark, nil)
	unsigned, _ := cutSign(text)
	_, fraction, marked := bytes.Cut(unsigned, []byte{cmp.Or(mark, '.')})
	// Phone numbers and codes such as 12E4 or (12) read as numbers too. With a fraction, brackets and spaces are an amount's.
	if err != nil || startsAsCode(text) || bytes.ContainsAny(unsigned, "eE") || !marked && bytes.ContainsAny(bytes.TrimPrefix(text, []byte("-")), "-( ") {
		s.ruledOut[Decimal] = true
		return
	}
	s.hasFraction = s.hasFraction || marked
	s.whole, s.places = max(s.whole, len(n.digits)+n.exponent), max(s.places, len(fraction))
}

func (s *Suggester) observeMoment(text []byte, order DateOrder) {
	if s.ruledOut[DateTime] && s.ruledOut[DateTimeTZ] {
		return
	}
	m, err := readMoment(text, order)
	if errors.Is(err, errWhichOrder) {
		// It is a date either way, and reading it will ask for the order.
		m, err = readMoment(text, DayFirst)
	}
	// Eight digits are as likely a code.
	bad := err != nil || m.rounded || allDigits(text)
	s.ruledOut[Date] = s.ruledOut[Date] || bad || m.hasClock
	s.ruledOut[DateTime] = s.ruledOut[DateTime] || bad || m.hasZone
	s.ruledOut[DateTimeTZ] = s.ruledOut[DateTimeTZ] || bad || !m.hasZone
}

// Type returns the suggestion. Decimals get room for larger values than were seen.
func (s *Suggester) Type() Type {
	switch digits := s.whole + s.places; {
	case !s.seen:
		return Of(Text)
	case s.ruledOut[Decimal] || digits > MaxPrecision:
	case !s.hasFraction && digits <= narrowPrecision:
		return Of(Int)
	case digits <= floatDigits-3:
		return Type{Kind: Decimal, Precision: floatDigits, Scale: uint8(s.places)}
	default:
		return Type{Kind: Decimal, Precision: MaxPrecision, Scale: uint8(s.places)}
	}
	for _, kind := range []Kind{Bool, Date, DateTime, DateTimeTZ, Time, UUID} {
		if !s.ruledOut[kind] {
			return Of(kind)
		}
	}
	return Of(Text)
}
