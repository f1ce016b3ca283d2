package column

import (
	"bytes"
	"slices"
)

// Witness gathers what a column of a file shows, whether or not it is read. No type vouches for
// its values, and 1,25 may be a list, so it can put another column's format in doubt but not prove it.
type Witness struct {
	shown Evidence
	// numbers and others count the values that read as numbers, and those that do not.
	numbers, others int
	// Unproved is the mark in numbers that read both ways: the comma of 1,234, or else the point of 1.234.
	Unproved byte
}

// Observe looks at one value for the part of the format that the kind needs.
func (w *Witness) Observe(text []byte, kind Kind) {
	text = bytes.TrimSpace(text)
	switch {
	case len(text) == 0:
	case kind.Dated():
		if w.shown.Order == AnyOrder && len(text) >= len("1/2/2026") && text[0]-'0' <= 9 {
			w.shown.observeDate(text)
		}
	case allDigits(text):
		w.numbers++
	case text[0]|0x20-'a' < 26 || !isNumber(text):
		w.others++
	default:
		if w.numbers++; w.shown.Mark != 0 {
			return
		}
		w.shown.observeNumber(text)
		if bytes.IndexByte(text, ',') >= 0 {
			w.Unproved = ','
		} else if w.Unproved == 0 && bytes.IndexByte(text, '.') >= 0 {
			w.Unproved = '.'
		}
	}
}

// isNumber reports whether text reads as a number with either mark.
func isNumber(text []byte) bool {
	var scratch [48]byte
	if _, err := readNumber(text, '.', scratch[:]); err == nil {
		return true
	}
	return bytes.ContainsAny(text, ",.") && readsWithMark(text, ',')
}

// HoldsNumbers reports whether most of the values are numbers.
func (w *Witness) HoldsNumbers() bool { return w.numbers > w.others }

// Format returns what the values show. A number here and there in a column of notes shows nothing.
func (w *Witness) Format() Format {
	if w.HoldsNumbers() {
		return w.shown.Format
	}
	return Format{Order: w.shown.Order}
}

// Formats returns each typed column's format: what its own values prove, or else what the other typed columns agree on.
// That is left open where any column of the file speaks against it, so that choosing columns never changes a value.
func Formats(evidence []Evidence, witnesses []Witness) []Format {
	others := Consensus(evidence)
	commas := slices.ContainsFunc(evidence, hasCommas)
	for i := range witnesses {
		shown := witnesses[i].Format()
		if commas = commas || shown.Mark == ','; shown.Order != AnyOrder && shown.Order != others.Order {
			others.Order = AnyOrder
		}
	}
	if commas && others.Mark != ',' {
		others.Mark = 0
	}
	formats := make([]Format, len(evidence))
	for i, e := range evidence {
		formats[i] = e.Or(others)
		formats[i].Disputed = commas && formats[i].Mark == 0
	}
	return formats
}

func hasCommas(e Evidence) bool { return e.Mark == ',' }
