package spec

import (
	"slices"
	"strings"
)

// Severity says whether a problem stops a run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is a fault or a doubt, and its place. Parts of the place that do not apply are empty.
type Problem struct {
	Severity   Severity `json:"severity,omitempty"`
	Package    string   `json:"package,omitempty"`
	Task       string   `json:"task"`
	Component  string   `json:"component"`
	Connection string   `json:"connection,omitempty"`
	// Field is the key of the setting to change.
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
	// SQL is the statement that failed, and Row the values of the row at fault.
	SQL string `json:"sql,omitempty"`
	Row string `json:"row,omitempty"`
}

// Details returns the lines to show under the message.
func (p Problem) Details() (lines []string) {
	if p.SQL != "" {
		lines = strings.Split("SQL: "+strings.NewReplacer("\r\n", "\n     ", "\n", "\n     ").Replace(p.SQL), "\n")
	}
	if p.Row != "" {
		lines = append(lines, "Row: "+p.Row)
	}
	return lines
}

// Place returns where the problem is, as in "Load customers › Find country".
func (p Problem) Place() string {
	if p.Connection != "" {
		return "Connection " + p.Connection
	}
	parts := slices.DeleteFunc([]string{p.Task, p.Component}, func(s string) bool { return s == "" })
	if len(parts) == 0 {
		return p.Package
	}
	return strings.Join(parts, " › ")
}

// PlaceAmong is Place for a project of so many packages: with several, it names the package too.
func (p Problem) PlaceAmong(packages int) string {
	if packages > 1 && p.Task != "" {
		return p.Package + " › " + p.Place()
	}
	return p.Place()
}

func (p Problem) String() string {
	if place := p.Place(); place != "" {
		return place + ": " + p.Message
	}
	return p.Message
}

// FirstError returns the first of the problems that stops a run, or nil.
func FirstError(problems []Problem) *Problem {
	if i := slices.IndexFunc(problems, func(p Problem) bool { return p.Severity == Error }); i >= 0 {
		return &problems[i]
	}
	return nil
}

// HasErrors reports whether any of the problems stops a run.
func HasErrors(problems []Problem) bool { return FirstError(problems) != nil }
