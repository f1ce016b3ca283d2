package heading

import (
	"regexp"
	"slices"
)

// belowTitle returns the first row that has more cells than all above it, if something besides that shows
// those to be a title. Otherwise it returns first, and as its rival any row that may as well be the header.
func belowTitle(rows [][]string, first int) (header, rival int) {
	// More lines of several cells than this may be a table of their own.
	const mostTitleLines = 3
	widest, above := filled(rows[first]), 0
	// A header often leaves its first column unnamed, and a title seldom starts further in.
	startsLeft := rows[first][0] != ""
	for i := first + 1; i < min(len(rows), mostTitleRows); i++ {
		row, setApart := rows[i], Blank(rows[i-1])
		if !setApart {
			above++
		}
		if filled(row) < widest || filled(row) == widest && (!setApart || above > 1 || widest == 1) {
			continue
		}
		below := slices.DeleteFunc(slices.Clone(rows[i+1:]), Blank)
		wordy := !slices.ContainsFunc(row, figure.MatchString)
		heads := wordy && headsFigures(row, below)
		if filled(row) == widest {
			if heads && len(below) > 1 {
				rival = i
			}
			continue
		}
		tabular := len(below) > 0 && !slices.ContainsFunc(below, func(other []string) bool { return len(other) != len(row) })
		// Under a title of one cell: figures only start below this row, or the title was saved as wide as it.
		lone := widest == 1 && startsLeft
		contrasts := slices.ContainsFunc(below, func(other []string) bool { return slices.ContainsFunc(other, figure.MatchString) })
		sparse := widest <= max(2, filled(row)/2)
		switch {
		case setApart && (lone && tabular || wordy && len(rows[first]) < len(row) || wordy && lone), lone && wordy && (contrasts || len(rows[first]) == len(row)):
			return i, 0
		case wordy && !setApart && headsGroups(rows[i-1], row, below), heads && setApart && above <= mostTitleLines:
			return i, 0
		case lone && wordy && tabular, tabular && (heads && setApart || startsLeft && above == 1 && (heads || setApart && sparse)):
			return first, i
		case !wordy:
			return first, rival
		}
		widest = filled(row)
	}
	return first, rival
}

// headsFigures reports whether some cell of a row stands over figures and nothing else.
func headsFigures(row []string, below [][]string) bool {
	for i, name := range row {
		hasValue := func(other []string) bool { return i < len(other) && other[i] != "" }
		hasWord := func(other []string) bool { return hasValue(other) && !figure.MatchString(other[i]) }
		if name != "" && slices.ContainsFunc(below, hasValue) && !slices.ContainsFunc(below, hasWord) {
			return true
		}
	}
	return false
}

// headsGroups reports whether upper only names groups of the columns that lower names. Where
// upper has a gap, lower then has a word over nothing but figures, which no row of data would.
func headsGroups(upper, lower []string, below [][]string) bool {
	if len(below) < 2 || len(upper) != len(lower) || filled(lower) < len(lower) {
		return false
	}
	for i := range upper {
		if upper[i] == "" && !slices.ContainsFunc(below, func(row []string) bool { return i >= len(row) || !figure.MatchString(row[i]) }) {
			return true
		}
	}
	return false
}

// figure matches a number, date or time.
var figure = regexp.MustCompile(`^[-+(]?\d[\d\s.,:/T+-]*\)?$`)
