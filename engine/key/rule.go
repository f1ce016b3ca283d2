// Package key decides when two keys are equal, and indexes values by key.
// Everything that matches rows goes through it, so that no database's
// collation and no cache mode can change an answer.
package key

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"sluice/engine/column"
)

// Rule is how one part of a key compares.
type Rule struct {
	// Type is what both sides are converted to. A value that does not fit it equals nothing.
	Type       column.Type
	IgnoreCase bool
	Trim       bool
	// NullEqual makes NULL equal to NULL, where otherwise it equals nothing.
	NullEqual bool
}

// Exact reports whether values are equal only if they are the same.
func (r Rule) Exact() bool { return !r.IgnoreCase && !r.Trim }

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

// Keys is the keys of a batch, each reduced to bytes that are equal exactly when the keys are.
type Keys struct {
	// encoded is NULL where a key equals nothing.
	encoded *column.Vector
	hashes  []uint32
}

// Len is the number of keys.
func (k *Keys) Len() int { return len(k.hashes) }

// Void reports whether the row's key has a part that equals nothing.
func (k *Keys) Void(row int) bool { return k.encoded.IsNull(row) }

// Encoder turns key columns into Keys, reusing its memory from call to call.
type Encoder struct {
	rules      []Rule
	converters []column.Converter
	misfits    column.Faults
	parts      []*column.Vector
	encoded    column.Vector
	keys       Keys
	folder     cases.Caser
}

// NewEncoder returns an encoder for one goroutine.
func NewEncoder(rules []Rule) *Encoder {
	e := &Encoder{rules: rules, converters: make([]column.Converter, len(rules)), folder: cases.Fold()}
	for i, rule := range rules {
		e.converters[i].To.Type = rule.Type
	}
	return e
}

var hashSeed = maphash.MakeSeed()

// Encode returns the keys in the given columns of a batch, valid until the next call.
func (e *Encoder) Encode(batch *column.Batch, columns []int) *Keys {
	e.misfits.Reset()
	e.parts = e.parts[:0]
	for i, position := range columns {
		e.parts = append(e.parts, e.converters[i].Convert(batch.Vectors[position], &e.misfits))
	}
	e.keys.encoded = e.parts[0]
	if len(e.rules) > 1 || !e.rules[0].Type.Variable() || !e.rules[0].Exact() || e.rules[0].NullEqual {
		e.keys.encoded = e.join(batch.Len())
	}
	e.keys.hashes = column.Resize(e.keys.hashes, batch.Len())
	for row := range e.keys.hashes {
		e.keys.hashes[row] = uint32(maphash.Bytes(hashSeed, e.keys.encoded.Bytes(row)))
	}
	return &e.keys
}

// Parts returns the key columns of the last batch, in their rules' types.
func (e *Encoder) Parts() []*column.Vector { return e.parts }

func (e *Encoder) join(rows int) *column.Vector {
	out := &e.encoded
	out.Reset(column.Of(column.Bytes))
	out.Words = column.Resize(out.Words, rows)
	data := out.Data
	for row := range rows {
		start := len(data)
		for i, part := range e.parts {
			data = e.appendPart(data, &e.rules[i], part, row)
			switch null := part.IsNull(row); {
			case e.rules[i].NullEqual && null:
				data = append(data, 1)
			case e.rules[i].NullEqual:
				data = append(data, 0)
			case null:
				out.MarkNull(row)
			}
		}
		out.Words[row] = column.Span(start, len(data))
	}
	for _, misfit := range e.misfits.List {
		out.MarkNull(misfit.Row)
	}
	out.Data = data
	return out
}

func (e *Encoder) appendPart(dst []byte, rule *Rule, part *column.Vector, row int) []byte {
	if rule.Type.Variable() {
		value, start := part.Bytes(row), len(dst)
		if rule.Trim {
			value = bytes.TrimSpace(value)
		}
		if rule.IgnoreCase {
			dst = e.appendFolded(dst, value)
		} else {
			dst = append(dst, value...)
		}
		// The length keeps ("ab", "c") apart from ("a", "bc").
		return binary.LittleEndian.AppendUint32(dst, uint32(len(dst)-start))
	}
	word := uint64(part.Words[row])
	if rule.Type.Kind == column.Float && math.Float64frombits(word) == 0 {
		word = 0
	}
	dst = binary.LittleEndian.AppendUint64(dst, word)
	// Two times with offsets are equal if they are the same instant.
	if rule.Type.Wide() && rule.Type.Kind != column.DateTimeTZ {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(part.Highs[row]))
	}
	return dst
}

func (e *Encoder) appendFolded(dst, text []byte) []byte {
	for i, c := range text {
		switch {
		case c >= utf8.RuneSelf:
			return append(dst, e.folder.Bytes(text[i:])...)
		case c >= 'A' && c <= 'Z':
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}
