package column

import (
	"cmp"
	"slices"
)

// Code sorts row errors into kinds that a flow can branch on.
type Code string

// The codes of row errors.
const (
	BadValue  Code = "bad-value"
	BadRecord Code = "bad-record"
	NoMatch   Code = "no-match"
	Ambiguous Code = "ambiguous-match"
	Refused   Code = "refused"
	Duplicate Code = "duplicate-key"
)

// Fault is an error that belongs to one row of a batch.
type Fault struct {
	Row int
	// Column is empty if the whole row is at fault.
	Column  string
	Code    Code
	Message string
}

// Faults collects what went wrong in a batch.
type Faults struct {
	List []Fault
	// Rounded counts the values whose fraction of a second was rounded.
	Rounded int64
	// RoundedNumbers counts the numbers that were rounded because that was asked for.
	RoundedNumbers int64
}

// Add records a fault.
func (f *Faults) Add(row int, column string, code Code, message string) {
	f.List = append(f.List, Fault{row, column, code, message})
}

// Reset forgets everything, keeping the memory.
func (f *Faults) Reset() { *f = Faults{List: f.List[:0]} }

// Sort orders the faults by row, and within a row as they were added.
func (f *Faults) Sort() {
	slices.SortStableFunc(f.List, func(a, b Fault) int { return cmp.Compare(a.Row, b.Row) })
}

// Rows appends to dst the rows that have a fault, each once and in rising order.
func (f *Faults) Rows(dst []int32) []int32 {
	f.Sort()
	for _, fault := range f.List {
		dst = append(dst, int32(fault.Row))
	}
	return slices.Compact(dst)
}
