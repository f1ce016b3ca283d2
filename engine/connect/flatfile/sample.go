package flatfile

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
)

// reading is the start of a file, read with one separator.
type reading struct {
	syntax
	records [][]string
	// ends has the offset after each record.
	ends  []int
	sound []bool
	// spacing has, for each record, how many more of its fields have spaces around them than do not.
	spacing []int
	found   heading.Found
	// agreeing is the share of rows that are sound and as wide as the header.
	agreeing float64
}

// sample reads the first records, which cut divides into cells.
func (t *table) sample(s syntax, cut func(b *block, at int) (cells []int64, next int, sound bool)) *reading {
	r := &reading{syntax: s}
	length := len(t.pending)
	if whole, open := r.wholeRecords(t.pending); !t.ended || open >= 0 {
		length = whole
	}
	b := &block{data: slices.Clone(t.pending[:length])}
	b.seal(r.newline)
	for at := 0; at < length && len(r.records) < heading.SampleRows; {
		cells, next, ok := cut(b, at)
		texts := column.Vector{Words: cells, Data: b.data}
		record := make([]string, len(cells))
		for i := range record {
			record[i] = strings.TrimSpace(string(texts.Bytes(i)))
		}
		r.spacing = append(r.spacing, r.spacingOf(b, cells))
		r.records, r.ends, r.sound, at = append(r.records, record), append(r.ends, min(next, length)), append(r.sound, ok), next
	}
	return r
}

// spacingOf leaves out fields that are empty or quoted, and a first one without spaces, which show nothing.
func (s *syntax) spacingOf(b *block, cells []int64) (spacing int) {
	for i, cell := range cells {
		start, length := column.SpanStart(cell), column.SpanLength(cell)
		switch {
		case length == 0, start >= b.end, start > 0 && b.data[start-1] == s.quote:
		case b.data[start] == ' ', b.data[start+length-1] == ' ':
			spacing++
		case i > 0:
			spacing--
		}
	}
	return spacing
}

// looksPadded reports whether most fields have spaces around them, in the header and in the rows.
// Only a header can show that the spaces are layout, and not part of the values.
func (r *reading) looksPadded() bool {
	if r.width() < 2 || r.spacing[r.found.Row] <= 0 {
		return false
	}
	total := 0
	for _, spacing := range r.spacing[r.found.Row+1:] {
		total += spacing
	}
	return total > 0 || r.found.Row == len(r.records)-1
}

func (t *table) readWith(separator string) *reading {
	s, delimited := t.file.settings, t.syntax
	mayPad := s.Spaces != KeepSpaces && !strings.Contains(separator, " ")
	delimited.separator, delimited.padded = []byte(separator), mayPad && s.Spaces == TrimSpaces
	r := t.readAs(delimited)
	if delimited.padded = true; mayPad && s.Header.On() && r.looksPadded() {
		return t.readAs(delimited)
	}
	return r
}

func (t *table) readAs(delimited syntax) *reading {
	r := t.sample(delimited, func(b *block, at int) ([]int64, int, bool) { return delimited.record(b, at, nil) })
	if s := t.file.settings; s.Header.On() {
		r.found = heading.Find(r.records, t.file.request.Expected, s.SkipLines == "")
	} else {
		r.found = heading.Find(r.records, nil, false)
	}
	rows := 0
	for i := r.found.Row; i < len(r.records); i++ {
		if !heading.Blank(r.records[i]) {
			if rows++; r.sound[i] && len(r.records[i]) == r.width() {
				r.agreeing++
			}
		}
	}
	r.agreeing /= float64(max(rows, 1))
	return r
}

func (r *reading) width() int {
	if r.found.Row == len(r.records) {
		return 0
	}
	return len(r.records[r.found.Row])
}

// compareReadings prefers the reading that finds the expected columns, then
// one that splits the header at all, then one whose rows agree with it. A space
// that follows every separator is padding, or else part of the separator.
func compareReadings(a, b *reading) int {
	return cmp.Or(cmp.Compare(a.found.Matched, b.found.Matched), cmp.Compare(min(a.width(), 2), min(b.width(), 2)),
		cmp.Compare(a.agreeing, b.agreeing), cmp.Compare(a.width(), b.width()), cmp.Compare(a.separatorBytes(), b.separatorBytes()))
}

// separatorBytes is how much of the header its separators take.
func (r *reading) separatorBytes() int {
	each := len(r.separator)
	if r.padded {
		each++
	}
	return max(r.width()-1, 0) * each
}
