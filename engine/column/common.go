package column

// IntDigits is the most digits that an int has.
const IntDigits = 19

// Common returns the type that holds the values of both, if they are of one family:
// text, exact numbers, or dates with and without a time. Past 38 digits it keeps those after the mark.
func Common(a, b Type) (Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b:
		return a, true
	case b.Kind == Text && min(a.Length, b.Length) == 0:
		return Of(Text), true
	case b.Kind == Text:
		return Type{Length: max(a.Length, b.Length)}, true
	case a.Kind == Date && b.Kind == DateTime:
		return b, true
	case b.Kind != Decimal || a.Kind == Text:
		return Type{}, false
	case a.Kind == Int:
		a.Precision = IntDigits
	}
	scale := max(a.Scale, b.Scale)
	return Type{Kind: Decimal, Precision: min(MaxPrecision, max(a.Precision-a.Scale, b.Precision-b.Scale)+scale), Scale: scale}, true
}
