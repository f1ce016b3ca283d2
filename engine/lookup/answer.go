package lookup

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/key"
)

// An answer is what the index holds for a key: a tag byte, and then
const (
	// the record of the returned columns,
	tagValues byte = iota
	// the message for a returned value that is at fault,
	tagBad
	// the length of one answer, that answer and another that disagrees with it,
	tagAmbiguous
	// or nothing, for a key that the reference is known to lack.
	tagAbsent
)

// merged returns the answer for a key that has both, where added is not
// ambiguous. Of several that disagree it keeps the two lowest, so that the
// message does not depend on the order in which the rows were read.
func merged(held, added []byte) []byte {
	answers := append(disagreeing(held), added)
	slices.SortFunc(answers, bytes.Compare)
	if answers = slices.CompactFunc(answers, bytes.Equal); len(answers) == 1 {
		return held
	}
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte{tagAmbiguous}, uint32(len(answers[0]))), answers[0], answers[1])
}

func disagreeing(answer []byte) [][]byte {
	if answer[0] != tagAmbiguous {
		return [][]byte{answer}
	}
	length, both := binary.LittleEndian.Uint32(answer[1:]), answer[5:]
	return [][]byte{both[:length], both[length:]}
}

// describeAnswer says what an answer that is not ambiguous would return.
func (l *plan) describeAnswer(answer []byte) string {
	if answer[0] == tagBad {
		return "a value at fault"
	}
	returned := column.NewBatch(l.returned())
	key.ReadRecord(answer[1:], returned.Vectors)
	every := make([]int, len(returned.Vectors))
	for i := range every {
		every[i] = i
	}
	return returned.DescribeAt(0, every, l.returned().Names())
}

// loader puts batches of reference rows into an index.
type loader struct {
	plan       *plan
	encoder    *key.Encoder
	keyColumns []int
	keys       *key.Keys
	answers    column.Vector
	entries    []key.Entry
	// place says where a reference row is. It is nil where that depends on how the row was fetched.
	place func(column.Origin) string
}

func (l *plan) newLoader() *loader {
	ld := &loader{plan: l, encoder: key.NewEncoder(l.rules)}
	for i := range l.rules {
		ld.keyColumns = append(ld.keyColumns, i)
	}
	return ld
}

// prepare does the part of loading that needs no index.
func (ld *loader) prepare(batch *column.Batch, faults *column.Faults) error {
	// A key at fault is NULL, and so matches nothing.
	ld.keys = ld.encoder.Encode(batch, ld.keyColumns)
	returned := batch.Vectors[len(ld.keyColumns):]
	ld.answers.Reset(column.Of(column.Bytes))
	ld.answers.Words = column.Resize(ld.answers.Words, batch.Len())
	data := ld.answers.Data
	for row := range batch.Len() {
		start := len(data)
		data = key.AppendRecord(append(data, tagValues), returned, row)
		ld.answers.Words[row] = column.Span(start, len(data))
	}
	faults.Sort()
	for _, fault := range faults.List {
		place := ld.plan.dataset.Label()
		if ld.place != nil {
			place = ld.place(batch.Origins[fault.Row])
		}
		if fault.Column == "" {
			// Its key is unknown, so leaving it out could turn any match into a miss.
			return fmt.Errorf("%s: %s", place, fault.Message)
		}
		if i := slices.Index(ld.plan.returned().Names(), fault.Column); i >= 0 && returned[i].IsNull(fault.Row) {
			start := len(data)
			data = fmt.Appendf(append(data, tagBad), "%s, column %s: %s", place, fault.Column, fault.Message)
			ld.answers.Words[fault.Row] = column.Span(start, len(data))
		}
	}
	ld.answers.Data = data
	return nil
}

// addTo puts the prepared rows into an index.
func (ld *loader) addTo(index *key.Index) error {
	for row := range ld.keys.Len() {
		if row%key.FindTogether == 0 {
			// This only brings the slots into the processor's cache.
			ld.entries = index.FindMany(ld.keys, row, ld.entries)
		}
		if ld.keys.Void(row) {
			continue
		}
		answer := ld.answers.Bytes(row)
		if entry := index.Find(ld.keys, row); entry != 0 {
			held := index.Value(entry)
			if answer = merged(held, answer); bytes.Equal(answer, held) {
				continue
			}
		}
		if err := index.Put(ld.keys, row, answer); err != nil {
			return fmt.Errorf("%w; return fewer columns or use a partial cache", err)
		}
	}
	return nil
}
