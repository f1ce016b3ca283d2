package excel

import (
	"bytes"
	"context"
	"slices"

	"sluice/engine/column"
)

// needsFormats reports whether a row has a number or date that was typed as text, in a format that the connection leaves open.
func (s *source) needsFormats(r *row) bool {
	return slices.ContainsFunc(s.unsettled, func(i int) bool {
		c := r.cellAt(s.positions[i])
		var shown column.Evidence
		if c.kind == textCell {
			shown.ObserveValue(r.text(c), s.columns[i].Type.Kind)
		}
		return shown.Telling()
	})
}

// settleFormats finds how the text cells spell numbers and dates, as in a flat file. It reads the sheet a second time,
// which most workbooks are spared, since true numbers and dates read the same in any format.
func (s *source) settleFormats(ctx context.Context) error {
	t, err := s.dataset.tableIn(s.archive, s.area)
	if err != nil {
		return err
	}
	evidence := slices.Repeat([]column.Evidence{{Format: s.dataset.textFormat()}}, len(s.columns))
	witnesses := make([]column.Witness, len(s.names))
	for r := new(row); len(s.unsettled) > 0 && ctx.Err() == nil; {
		// Damage is left for the real reading, which passes on the rows before it.
		if more, _ := t.next(r); !more {
			break
		}
		for _, c := range r.cells {
			if i := c.column - s.left; c.kind == textCell && i >= 0 && i < len(witnesses) {
				witnesses[i].Observe(r.text(c), column.Decimal)
				witnesses[i].Observe(r.text(c), column.Date)
			}
		}
		s.unsettled = slices.DeleteFunc(s.unsettled, func(i int) bool {
			kind := s.columns[i].Type.Kind
			if c := r.cellAt(s.positions[i]); c.kind == textCell {
				evidence[i].ObserveValue(r.text(c), kind)
			}
			return evidence[i].Settled(kind)
		})
	}
	s.formats, s.unsettled = column.Formats(evidence, witnesses), nil
	return ctx.Err()
}

// beyondDispute gives a true number with three places a fourth, so that its point cannot be taken to group thousands.
func beyondDispute(number []byte) []byte {
	mantissa, _, _ := bytes.Cut(number, []byte("e"))
	if _, fraction, _ := bytes.Cut(mantissa, []byte(".")); len(fraction) != 3 {
		return number
	}
	return slices.Concat(mantissa, []byte("0"), number[len(mantissa):])
}
