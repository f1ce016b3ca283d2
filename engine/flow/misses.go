package flow

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Misses says why rows found no match. It is never changed once handed out.
type Misses struct {
	Rows int64 `json:"rows"`
	// Causes come largest first.
	Causes []Cause `json:"causes"`
	// Estimated is set if their rows are scaled up from a sample.
	Estimated bool `json:"estimated,omitempty"`
	// Note says, in a sentence or two, what was sampled. It is empty if nothing was.
	Note string `json:"note,omitempty"`
}

// Cause is the misses that have one reason.
type Cause struct {
	Cause string `json:"cause"`
	Rows  int64  `json:"rows"`
	// Text follows their number, and agrees with it, as in "differ only in case".
	Text string `json:"text"`
	// Examples has the most frequent key, or for absent ones the few most frequent.
	Examples []Example `json:"examples"`
	Fix      *Fix      `json:"fix,omitempty"`
}

// Example is a key that missed. Text is in quotes, with what is invisible escaped.
type Example struct {
	Key string `json:"key"`
	// Rows is 0 if a sample has too few of them to tell.
	Rows int64 `json:"rows,omitempty"`
	// Near is the reference's nearest key or range, if there is one.
	Near string `json:"near,omitempty"`
}

// Fix is the key rules that would make some misses match.
type Fix struct {
	// Label names it, as in "Ignore case".
	Label string    `json:"label"`
	Rules []KeyRule `json:"rules"`
	// Warning, if set, says which reference keys it would make equal.
	Warning string `json:"warning,omitempty"`
}

// Settings names the settings to turn on, as in "ignoreCase and trim".
func (f *Fix) Settings() string {
	var names []string
	for _, rule := range f.Rules {
		if !slices.Contains(names, rule.Setting) {
			names = append(names, rule.Setting)
		}
	}
	return english.WordSeries(names, "and")
}

// KeyRule is one setting of the key in some position.
type KeyRule struct {
	Key     int    `json:"key"`
	Setting string `json:"setting"`
}

// ExampleText returns the examples in a line, as in `"Oslo" / "OSLO"` or `"X1" (12 rows), "X2" (3 rows)`.
func (c Cause) ExampleText() string {
	parts, separator := make([]string, len(c.Examples)), ", "
	for i, example := range c.Examples {
		// A key of several parts has commas of its own.
		if strings.Contains(example.Key, ", ") {
			separator = "; "
		}
		switch parts[i] = example.Key; {
		case example.Near != "":
			parts[i] += " / " + example.Near
		case example.Rows > 1 && example.Rows < c.Rows:
			parts[i] += " (" + RowCount(example.Rows) + ")"
		}
	}
	return strings.Join(parts, separator)
}
