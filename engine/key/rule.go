// Package key decides when two keys are equal and how values sort, and keeps values by key, in memory
// or on disk. Everything that matches or orders rows goes through it, so that no database's
// collation and no cache mode can change an answer.
package key

import (
	"encoding/binary"

	"sluice/engine/column"
)

// Rule is how one part of a key compares.
type Rule struct {
	// Type is what both sides are converted to. A value that does not fit it equals nothing.
	Type column.Type
	// Spelling is that of a side which is text, where Type is not.
	Spelling column.Format
	// Leeway applies only to text.
	Leeway Leeway
	// NullEqual makes NULL equal to NULL, where otherwise it equals nothing.
	NullEqual bool
}

// Exact reports whether values are equal only if they are the same.
func (r Rule) Exact() bool { return r.Leeway == 0 }

// CommonType returns the type in which two key columns compare by value. As
// conversion is exact or fails, either side's type would give the same
// matches; it takes the stricter one.
func CommonType(a, b column.Type) (column.Type, bool) {
	if !column.Convertible(a, b) {
		return column.Type{}, false
	}
	if strictness[b.Kind] > strictness[a.Kind] {
		a = b
	}
	a.Length = 0
	return a, true
}

var strictness = map[column.Kind]int{
	column.Text: -4, column.Float: -3, column.Decimal: -2, column.Int: -1,
	column.DateTime: -2, column.DateTimeTZ: -1,
}

// hasHigh reports whether a value takes two words. Two times with offsets are equal if they are the same instant.
func (r *Rule) hasHigh() bool { return r.Type.Wide() && r.Type.Kind != column.DateTimeTZ }

// Describe returns a part that Split has given, for a message.
func (r *Rule) Describe(part []byte) string {
	v := column.Vector{Type: r.Type}
	switch {
	case part == nil:
		v.AppendNull()
	case r.Type.Variable():
		v.AppendBytes(part)
	case r.hasHigh():
		v.AppendWords(int64(binary.LittleEndian.Uint64(part)), int64(binary.LittleEndian.Uint64(part[8:])))
	default:
		v.AppendWords(int64(binary.LittleEndian.Uint64(part)), 0)
	}
	return v.Describe(0)
}
