package column

import "bytes"

// Evidence gathers what a column's values show about its Format.
type Evidence struct {
	// Format has the parts that some value has proved.
	Format
	// Doubtful is set once a value was seen that reads differently in two formats.
	Doubtful bool
	// Seen is set once any value was seen.
	Seen bool
}

// Settled reports whether the part of the format that the kind needs is known.
func (e *Evidence) Settled(kind Kind) bool {
	return kind.Numeric() && e.Mark != 0 || kind.Dated() && e.Order != AnyOrder || !kind.Numeric() && !kind.Dated()
}

// Observe looks through texts that are to become values of the kind, until one settles the format.
func (e *Evidence) Observe(texts *Vector, kind Kind) {
	for row := 0; row < texts.Len() && !e.Settled(kind); row++ {
		text := bytes.TrimSpace(texts.Bytes(row))
		if e.Seen = e.Seen || len(text) > 0; kind.Numeric() {
			e.observeNumber(text)
		} else {
			e.observeDate(text)
		}
	}
}

func (e *Evidence) observeNumber(text []byte) {
	if bytes.IndexByte(text, '.') < 0 && bytes.IndexByte(text, ',') < 0 {
		return
	}
	switch point, comma := readsWithMark(text, '.'), readsWithMark(text, ','); {
	case point && comma:
		e.Doubtful = true
	case point:
		e.Mark = '.'
	case comma:
		e.Mark = ','
	}
}

func (e *Evidence) observeDate(text []byte) {
	if len(text) > 4 && allDigits(text[:4]) {
		return
	}
	asDayFirst, dayErr := readMoment(text, DayFirst)
	asMonthFirst, monthErr := readMoment(text, MonthFirst)
	switch {
	case dayErr == nil && monthErr == nil:
		e.Doubtful = e.Doubtful || asDayFirst != asMonthFirst
	case dayErr == nil:
		e.Order = DayFirst
	case monthErr == nil:
		e.Order = MonthFirst
	}
}
