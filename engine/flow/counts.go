package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Count is a number that a component reports, such as rows inserted.
type Count struct {
	Name  string `json:"name"`
	Value int64  `json:"value"`
}

// Counts are all the numbers of one component.
type Counts []Count

// Of returns the count with that name, or 0.
func (counts Counts) Of(name string) int64 {
	if i := counts.find(name); i >= 0 {
		return counts[i].Value
	}
	return 0
}

func (counts Counts) find(name string) int {
	return slices.IndexFunc(counts, func(c Count) bool { return c.Name == name })
}

// String returns the counts as in "5 inserted, 1 updated".
func (counts Counts) String() string {
	parts := make([]string, len(counts))
	for i, c := range counts {
		name := c.Name
		if c.Value == 1 {
			name = singular.Replace(name)
		}
		parts[i] = humanize.Comma(c.Value) + " " + name
	}
	return strings.Join(parts, ", ")
}

// The counts that the executor keeps for every component.
const (
	countRounded        = "times rounded"
	countRoundedNumbers = "numbers rounded"
	countIgnored        = "errors ignored"
	countRejected       = "rejected"
)

var singular = strings.NewReplacer("rows", "row", "queries", "query", "errors", "error", "times", "time", "numbers", "number", "statements", "statement")

// RowCount returns a number of rows for people, as in "1 row" and "5,000 rows".
func RowCount(rows int64) string { return Counts{{"rows", rows}}.String() }

// Percent returns a share for people. It is 0% or 100% only if it is exactly that.
func Percent(part, whole int64) string {
	if part <= 0 || part >= whole {
		return fmt.Sprintf("%d%%", 100*min(max(part, 0), 1))
	}
	return fmt.Sprintf("%.0f%%", min(max(100*float64(part)/float64(whole), 1), 99))
}
