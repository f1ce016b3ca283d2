package column

import (
	"bytes"
	"slices"
)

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

// Telling reports whether any value was seen whose reading depends on the format.
func (e *Evidence) Telling() bool { return e.Doubtful || e.Format != Format{} }

// Observe looks through texts that are to become values of the kind, until one settles the format.
func (e *Evidence) Observe(texts *Vector, kind Kind) {
	for row := 0; row < texts.Len() && !e.Settled(kind); row++ {
		e.ObserveValue(texts.Bytes(row), kind)
	}
}

// ObserveValue looks at one text that is to become a value of a kind that is not settled.
func (e *Evidence) ObserveValue(text []byte, kind Kind) {
	text = bytes.TrimSpace(text)
	if e.Seen = e.Seen || len(text) > 0; kind.Numeric() {
		e.observeNumber(text)
	} else {
		e.observeDate(text)
	}
}

// ObserveText looks at one text that may later become a number or a date, or neither.
func (e *Evidence) ObserveText(text []byte) {
	// Spellings that differ by format all have a digit this early, and most other text has none.
	if text = bytes.TrimSpace(text); e.Format != (Format{}) || !bytes.ContainsAny(text[:min(len(text), 5)], "0123456789") {
		return
	}
	if e.observeNumber(text); e.Mark == 0 {
		e.observeDate(text)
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

// Consensus returns the parts of a format that some column proves and none contradicts.
func Consensus(evidence []Evidence) Format {
	var marks []byte
	var orders []DateOrder
	for _, e := range evidence {
		marks, orders = append(marks, e.Mark), append(orders, e.Order)
	}
	return Format{Mark: agreed(marks), Order: agreed(orders)}
}

func agreed[T comparable](votes []T) (none T) {
	if votes = slices.Compact(slices.DeleteFunc(votes, func(vote T) bool { return vote == none })); len(votes) == 1 {
		return votes[0]
	}
	return none
}

// Spellings returns the format of each column of text: as it is set, or else as its own values prove. Another
// column's decimal commas may be a list in a note, so they prove nothing, but they put a point in dispute.
func Spellings(set Format, evidence []Evidence) []Format {
	spellings, commas := make([]Format, len(evidence)), slices.ContainsFunc(evidence, hasCommas)
	for i, e := range evidence {
		spellings[i] = set.Or(e.Format)
		spellings[i].Disputed = commas && set.Mark == 0 && e.Format == Format{}
	}
	return spellings
}
