package key

import (
	"encoding/binary"
	"math"
	"slices"

	"sluice/engine/column"
)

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

// MakeVoid makes the row's key equal nothing. Its NULL must stand for a value that could not be read.
func (k *Keys) MakeVoid(row int) { k.encoded.MarkNull(row) }

// Bytes returns the row's key, which is not void. Split takes it apart.
func (k *Keys) Bytes(row int) []byte { return k.encoded.Bytes(row) }

// Encoder turns key columns into Keys, reusing its memory from call to call.
type Encoder struct {
	rules      []Rule
	converters []column.Converter
	misfits    column.Faults
	parts      []*column.Vector
	encoded    column.Vector
	keys       Keys
	normalizer Normalizer
}

// NewEncoder returns an encoder for one goroutine.
func NewEncoder(rules []Rule) *Encoder {
	e := &Encoder{rules: rules, converters: make([]column.Converter, len(rules))}
	for i, rule := range rules {
		e.converters[i].To = column.Column{Type: rule.Type, Spelling: rule.Spelling}
	}
	return e
}

// isBare reports whether keys are just their one part's text or bytes.
func isBare(rules []Rule) bool {
	return len(rules) == 1 && rules[0].Type.Variable() && rules[0].Exact() && !rules[0].NullEqual
}

// Encode returns the keys in the given columns of a batch, valid until the next call. With no rules, all are equal.
func (e *Encoder) Encode(batch *column.Batch, columns []int) *Keys {
	e.misfits.Reset()
	e.parts = e.parts[:0]
	for i, position := range columns {
		e.parts = append(e.parts, e.converters[i].Convert(batch.Vectors[position], &e.misfits))
	}
	if isBare(e.rules) {
		e.keys.encoded = e.parts[0]
	} else {
		e.keys.encoded = e.join(batch.Len())
	}
	e.keys.hashes = column.Resize(e.keys.hashes, batch.Len())
	for row := range e.keys.hashes {
		e.keys.hashes[row] = Hash(e.keys.encoded.Bytes(row))
	}
	return &e.keys
}

// Misfits lists the values of the last batch that their rule's type cannot hold.
func (e *Encoder) Misfits() []column.Fault { return e.misfits.List }

// Parts returns the key columns of the last batch, in their rules' types.
func (e *Encoder) Parts() []*column.Vector { return e.parts }

func (e *Encoder) join(rows int) *column.Vector {
	out := &e.encoded
	out.Reset(column.Of(column.Bytes))
	out.Words = column.Resize(out.Words, rows)
	if !slices.ContainsFunc(e.rules, func(r Rule) bool {
		return r.Type.Variable() || r.hasHigh() || r.Type.Kind == column.Float
	}) {
		e.joinWords()
	} else {
		e.joinRows()
	}
	for _, misfit := range e.misfits.List {
		out.MarkNull(misfit.Row)
	}
	return out
}

func (e *Encoder) joinRows() {
	out := &e.encoded
	data := out.Data
	for row := range out.Words {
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
	out.Data = data
}

// joinWords is joinRows for parts that are all just their words, which can go a column at a time.
func (e *Encoder) joinWords() {
	out, size := &e.encoded, 0
	for _, rule := range e.rules {
		if size += 8; rule.NullEqual {
			size++
		}
	}
	out.Data = column.Resize(out.Data, size*out.Len())
	clear(out.Data)
	for row := range out.Words {
		out.Words[row] = column.Span(row*size, (row+1)*size)
	}
	at := 0
	for i, part := range e.parts {
		for row, word := range part.Words {
			binary.LittleEndian.PutUint64(out.Data[row*size+at:], uint64(word))
		}
		for row, null := range part.Nulls {
			if null && e.rules[i].NullEqual {
				out.Data[row*size+at+8] = 1
			} else if null {
				out.MarkNull(row)
			}
		}
		if at += 8; e.rules[i].NullEqual {
			at++
		}
	}
}

func (e *Encoder) appendPart(dst []byte, rule *Rule, part *column.Vector, row int) []byte {
	if rule.Type.Variable() {
		start := len(dst)
		dst = e.normalizer.Append(dst, part.Bytes(row), rule.Leeway)
		// The length keeps ("ab", "c") apart from ("a", "bc").
		return binary.LittleEndian.AppendUint32(dst, uint32(len(dst)-start))
	}
	word := uint64(part.Words[row])
	if rule.Type.Kind == column.Float {
		word = plainFloat(word)
	}
	dst = binary.LittleEndian.AppendUint64(dst, word)
	if rule.hasHigh() {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(part.Highs[row]))
	}
	return dst
}

// plainFloat returns the same bits for floats that are one value: the two zeros, or any two NaNs.
func plainFloat(word uint64) uint64 {
	switch f := math.Float64frombits(word); {
	case f == 0:
		return 0
	case math.IsNaN(f):
		return math.Float64bits(math.NaN())
	}
	return word
}

// Split fills parts with a key's own, which are equal just when their values are. NULL is nil, and text is as its rule leaves it.
func Split(rules []Rule, key []byte, parts [][]byte) {
	if isBare(rules) {
		if parts[0] = key; key == nil {
			parts[0] = []byte{}
		}
		return
	}
	for i := len(rules) - 1; i >= 0; i-- {
		size, null := 8, false
		if rules[i].NullEqual {
			key, null = key[:len(key)-1], key[len(key)-1] == 1
		}
		if rules[i].Type.Variable() {
			key, size = key[:len(key)-4], int(binary.LittleEndian.Uint32(key[len(key)-4:]))
		} else if rules[i].hasHigh() {
			size = 16
		}
		if key, parts[i] = key[:len(key)-size], key[len(key)-size:]; null {
			parts[i] = nil
		}
	}
}
