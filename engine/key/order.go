package key

import (
	"bytes"
	"encoding/binary"
	"math"

	"sluice/engine/column"
)

const sign = 1 << 63

// AppendOrdered appends bytes that sort as the value does: NULL first, text by code point, a time with an offset by
// its instant. They start with 0 for NULL and otherwise 1, and none is the start of another, so they may be joined.
func AppendOrdered(dst []byte, v *column.Vector, row int) []byte {
	if v.IsNull(row) {
		return append(dst, 0)
	}
	if v.Type.Variable() {
		return AppendOrderedBytes(dst, v.Bytes(row))
	}
	var high int64
	if v.Type.Wide() {
		high = v.Highs[row]
	}
	first, second := Ordinal(v.Type, v.Words[row], high)
	dst = binary.BigEndian.AppendUint64(append(dst, 1), first)
	if v.Type.Wide() && v.Type.Kind != column.DateTimeTZ {
		dst = binary.BigEndian.AppendUint64(dst, second)
	}
	return dst
}

// AppendOrderedBytes is AppendOrdered for a text or bytes value that is not NULL.
func AppendOrderedBytes(dst, value []byte) []byte {
	dst = append(dst, 1)
	for zero := bytes.IndexByte(value, 0); zero >= 0; zero = bytes.IndexByte(value, 0) {
		dst, value = append(append(dst, value[:zero+1]...), 0xff), value[zero+1:]
	}
	return append(append(dst, value...), 0, 0)
}

// Ordinal returns two numbers that sort as a value of fixed size does.
func Ordinal(t column.Type, word, high int64) (first, second uint64) {
	switch {
	case t.Kind == column.Float && math.Float64frombits(uint64(word)) < 0:
		return ^uint64(word), 0
	case t.Kind == column.Float:
		return plainFloat(uint64(word)) | sign, 0
	case t.Kind == column.UUID:
		return uint64(high), uint64(word)
	case t.Kind == column.Decimal && t.Wide():
		return uint64(high) ^ sign, uint64(word)
	}
	return uint64(word) ^ sign, 0
}

// Orderer is AppendOrdered for text that may differ in some ways. The zero value is ready, for one goroutine.
type Orderer struct {
	normalizer Normalizer
	spelling   []byte
}

// Append appends bytes that sort as the value does, given some leeway, which must be none unless it is text.
func (o *Orderer) Append(dst []byte, v *column.Vector, row int, leeway Leeway) []byte {
	if leeway == 0 || v.IsNull(row) {
		return AppendOrdered(dst, v, row)
	}
	o.spelling = o.normalizer.Append(o.spelling[:0], v.Bytes(row), leeway)
	return AppendOrderedBytes(dst, o.spelling)
}

// ReadOrdered returns the value, not NULL, that AppendOrdered has put at the start of some bytes. A time with an offset is in UTC.
func ReadOrdered(ordered []byte, t column.Type) *column.Vector {
	v, data := &column.Vector{Type: t}, ordered[1:]
	if t.Variable() {
		value, _, _ := bytes.Cut(data, []byte{0, 0})
		v.AppendBytes(bytes.ReplaceAll(value, []byte{0, 0xff}, []byte{0}))
		return v
	}
	switch word := binary.BigEndian.Uint64(data); {
	case t.Kind == column.Float && word&sign == 0:
		v.AppendWords(int64(^word), 0)
	case t.Kind == column.UUID:
		v.AppendWords(int64(binary.BigEndian.Uint64(data[8:])), int64(word))
	case t.Kind == column.Decimal && t.Wide():
		v.AppendWords(int64(binary.BigEndian.Uint64(data[8:])), int64(word^sign))
	default:
		v.AppendWords(int64(word^sign), 0)
	}
	return v
}

// Reverse makes what AppendOrdered has appended sort the other way.
func Reverse(ordered []byte) {
	for i := range ordered {
		ordered[i] ^= 0xff
	}
}

// OrderingType returns the type in which values of several types are compared for order. Unlike
// CommonType it must hold them all, as 1.5 lies between two ints. Text takes a type that is like the others.
func OrderingType(types ...column.Type) (column.Type, bool) {
	// Text may have more decimals, or a time of day, that the others lack.
	const scaleForText = 12
	var widest column.Type
	var scale uint8
	hasText, alike := false, true
	for _, t := range types {
		if t.Kind == column.Text {
			hasText = true
			continue
		}
		if !column.Convertible(widest, t) {
			return column.Type{}, false
		}
		alike = alike && (widest.Kind == column.Text || widest == t)
		if scale = max(scale, t.Scale); widest.Kind == column.Text || breadth[t.Kind] > breadth[widest.Kind] {
			widest = t
		}
	}
	switch {
	case hasText && widest.Kind == column.Date:
		return column.Of(column.DateTime), true
	case hasText && (widest.Kind == column.Int || widest.Kind == column.Decimal):
		return column.Type{Kind: column.Decimal, Precision: column.MaxPrecision, Scale: max(scale, scaleForText)}, true
	case widest.Kind == column.Decimal && !alike:
		widest.Precision, widest.Scale = column.MaxPrecision, scale
	}
	return widest, true
}

var breadth = map[column.Kind]int{column.Int: 1, column.Decimal: 2, column.Float: 3, column.DateTime: 1, column.DateTimeTZ: 2}
