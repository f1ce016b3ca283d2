// Package heading finds the header among the first rows of a table that people
// have saved, with its title, blank rows and unnamed columns, and names the columns.
package heading

import (
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
)

// SampleRows is how many of a table's first rows to give Find.
const SampleRows = 100

// MostColumns is the most that a table may have, as in Excel.
const MostColumns = 16384

// mostTitleRows is how far down a header is looked for.
const mostTitleRows = 30

// Found is where the header is.
type Found struct {
	// Row is the header's position, or the number of rows if all are blank.
	Row int
	// Matched is how many of the expected names it has.
	Matched int
	// Rival, unless it is 0, is a later row that may as well be the header, with this one a title.
	Rival int
}

// Find returns the header among rows of trimmed cells. It is the first row
// that is not blank, unless titles are allowed and a later row either has more
// of the expected names or plainly heads a table under a title.
func Find(rows [][]string, expected []string, allowTitles bool) Found {
	first := slices.IndexFunc(rows, func(row []string) bool { return !Blank(row) })
	if first < 0 {
		return Found{Row: len(rows)}
	}
	found := Found{Row: first, Matched: column.CountNames(rows[first], expected)}
	if !allowTitles {
		return found
	}
	for i := first + 1; i < min(len(rows), mostTitleRows) && found.Matched < len(expected); i++ {
		if matched := column.CountNames(rows[i], expected); matched > found.Matched {
			found = Found{Row: i, Matched: matched}
		}
	}
	if found.Matched == 0 {
		found.Row, found.Rival = belowTitle(rows, first)
	}
	return found
}

func filled(row []string) int {
	count := 0
	for _, cell := range row {
		if cell != "" {
			count++
		}
	}
	return count
}

// Blank reports whether a row has nothing in it.
func Blank(row []string) bool { return filled(row) == 0 }

// Names returns a distinct name for each column, and how many cells a row may
// have. That is more than the names where the header, or every row, ends in
// cells that are empty all the way down.
func Names(header []string, rows [][]string) (names []string, width int) {
	rows = slices.DeleteFunc(slices.Clone(rows), Blank)
	// used is how many columns it takes to hold every value.
	used := 0
	for _, row := range rows {
		for i, cell := range row {
			if cell != "" {
				used = max(used, i+1)
			}
		}
	}
	width = len(header)
	if len(rows) > 1 && used <= width && !slices.ContainsFunc(rows, func(row []string) bool { return len(row) != width+1 }) {
		width++
	}
	for last := len(header) - 1; header[last] == "" && used <= last; last-- {
		header = header[:last]
	}
	return distinct(header), width
}

// distinct names the unnamed by position and numbers the repeated, as column.UnusedName would, in one pass.
func distinct(header []string) (names []string) {
	given, lastNumber := map[string]bool{}, map[string]int{}
	for _, name := range header {
		given[strings.ToLower(name)] = true
	}
	for i, name := range header {
		if name == "" {
			// The name that it would get may be a later column's own.
			for name = numbered(i); given[strings.ToLower(name)]; {
				name += " 2"
			}
		}
		base, key := name, strings.ToLower(name)
		number := lastNumber[key] + 1
		for ; number > 1; number++ {
			if name = fmt.Sprintf("%s %d", base, number); !given[strings.ToLower(name)] {
				break
			}
		}
		names, lastNumber[key] = append(names, name), number
	}
	return names
}

// Unnamed names the columns of a table without a header: by the expected
// names if those are complete and as many, and otherwise Column1, Column2, ….
func Unnamed(width int, expected []string, complete bool) []string {
	names := make([]string, width)
	for i := range names {
		names[i] = numbered(i)
	}
	if complete && len(expected) == width && column.CountNames(names, expected) == 0 {
		return expected
	}
	return names
}

func numbered(position int) string { return fmt.Sprintf("Column%d", position+1) }
