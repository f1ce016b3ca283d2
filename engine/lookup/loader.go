package lookup

import (
	"encoding/binary"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/key"
)

// loader turns batches of the reference into keys and rows.
type loader struct {
	*plan
	encoder *key.Encoder
	// parts are the positions of the key's.
	parts   []int
	keys    *key.Keys
	rows    column.Vector
	scratch []byte
	// place says where a row is, if the plan is positional.
	place func(column.Origin) string
}

func (l *plan) newLoader(place func(column.Origin) string) *loader {
	return &loader{plan: l, encoder: key.NewEncoder(l.rules), parts: column.FirstPositions(len(l.rules)), place: place}
}

// prepare fills keys and rows.
func (ld *loader) prepare(batch *column.Batch, faults *column.Faults) error {
	ld.keys = ld.encoder.Encode(batch, ld.parts)
	returned := batch.Vectors[len(ld.parts):][:len(ld.places)]
	ld.rows.Reset(column.Of(column.Bytes))
	ld.rows.Words = column.Resize(ld.rows.Words, batch.Len())
	data := ld.rows.Data
	for i := range batch.Len() {
		start := len(data)
		data = ld.appendExtras(key.AppendRecord(append(data, tagRow), returned, i), batch, i)
		ld.rows.Words[i] = column.Span(start, len(data))
	}
	ld.rows.Data = data
	faults.Sort()
	for _, fault := range faults.List {
		if err := ld.noteFault(batch, fault); err != nil {
			return err
		}
	}
	return nil
}

func (ld *loader) appendExtras(dst []byte, batch *column.Batch, i int) []byte {
	extras := batch.Vectors[len(ld.parts)+len(ld.places):]
	if ld.descending != nil {
		ld.scratch = ld.scratch[:0]
		for position, descending := range ld.descending {
			start := len(ld.scratch)
			if ld.scratch = key.AppendOrdered(ld.scratch, extras[position], i); descending {
				key.Reverse(ld.scratch[start:])
			}
		}
		dst = key.AppendSized(dst, ld.scratch)
	}
	if ends, r := extras[len(ld.descending):], &ld.settings.Range; ld.span != nil {
		if dst = ld.appendEnd(dst, ends[0], i, !r.IncludeFrom.On(), nil); !ld.span.asOf {
			dst = ld.appendEnd(dst, ends[1], i, r.IncludeTo.On(), openEnd)
		}
	}
	if ld.loose {
		ld.scratch = key.AppendRecord(ld.scratch[:0], batch.Vectors[:len(ld.parts)], i)
		dst = key.AppendSized(dst, ld.scratch)
	}
	if ld.positional {
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(batch.Origins[i].Line())), uint64(batch.Origins[i].Source()))
	}
	return dst
}

// appendEnd appends one end of a range. Every range includes its start and not its end, so an end of the other kind moves to just after its value.
func (ld *loader) appendEnd(dst []byte, v *column.Vector, i int, after bool, open []byte) []byte {
	if v.IsNull(i) {
		return key.AppendSized(dst, open)
	}
	if ld.scratch = key.AppendOrdered(ld.scratch[:0], v, i); after {
		ld.scratch = append(ld.scratch, 0)
	}
	return key.AppendSized(dst, ld.scratch)
}

// noteFault makes a bad value count only when its row is matched.
func (ld *loader) noteFault(batch *column.Batch, fault column.Fault) error {
	place := ld.dataset.Label()
	if ld.positional {
		place = ld.place(batch.Origins[fault.Row])
	}
	if fault.Column == "" {
		// Its key is unknown, so leaving it out could turn any match into a miss.
		return fmt.Errorf("%s: %s", place, fault.Message)
	}
	message := fmt.Sprintf("%s, column %s: %s", place, fault.Column, fault.Message)
	for position, c := range ld.read {
		if c.Name != fault.Column || !batch.Vectors[position].IsNull(fault.Row) {
			continue
		}
		start := len(ld.rows.Data)
		switch {
		case position < len(ld.parts):
			ld.keys.MakeVoid(fault.Row)
			continue
		case position < len(ld.parts)+len(ld.places):
			ld.rows.Data = ld.appendExtras(appendMessage(ld.rows.Data, tagBad, message), batch, fault.Row)
		default:
			ld.rows.Data = appendMessage(ld.rows.Data, tagSpoilt, message)
		}
		if ld.rows.Bytes(fault.Row)[0] != tagSpoilt {
			ld.rows.Words[fault.Row] = column.Span(start, len(ld.rows.Data))
		}
	}
	return nil
}

// hasKeyFault reports whether a fault is in a part of the key.
func (l *plan) hasKeyFault(fault column.Fault) bool {
	return slices.ContainsFunc(l.keyColumns(), func(c column.Column) bool { return c.Name == fault.Column })
}
