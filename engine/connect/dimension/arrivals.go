package dimension

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/key"
)

// arrivals is one batch of the input as the table would hold it, for one goroutine.
type arrivals struct {
	*comparer
	fitter *sqldb.Fitted
	// given has the input's vector for each column that the fitter fits, and fits their positions.
	given []*column.Vector
	fits  []int
	// fitted has the keys, the attributes and the effective date, by position among the plan's columns.
	fitted []*column.Vector
	// keyVectors and ends are the key and the effective date as they are spelt.
	keyVectors, ends []*column.Vector
	own              []column.Vector
	converters       []column.Converter
	zeros            []int32
}

func (t *table) newArrivals() *arrivals {
	count := len(t.columns)
	a := &arrivals{comparer: t.newComparer(), fits: column.FirstPositions(len(t.inputs))}
	a.fitted, a.own, a.converters = make([]*column.Vector, count), make([]column.Vector, count), make([]column.Converter, count)
	if t.effective >= 0 {
		a.fits = append(a.fits, present(t.start, t.end)...)
	}
	var stored []sqldb.Stored
	for _, position := range a.fits {
		s := t.stored[position].Stored
		s.Spelling = t.input[t.inputFor(position)].Spelling
		stored = append(stored, s)
	}
	a.fitter = sqldb.NewFitted(stored, t.settings.RoundDecimals.On())
	return a
}

// inputFor returns the input column that fills one of the table's.
func (t *table) inputFor(position int) int {
	if position < len(t.inputs) {
		return t.inputs[position]
	}
	return t.effective
}

// fit takes a batch, and adds a fault for each value that cannot be written.
func (a *arrivals) fit(in *column.Batch, faults *column.Faults) {
	a.given = a.given[:0]
	for _, position := range a.fits {
		input, refusal := a.inputFor(position), ""
		if position >= len(a.inputs) {
			refusal = "the effective date is NULL"
		}
		if slices.Contains(a.keys, position) {
			refusal = "the business key is NULL, so the row belongs to no member"
		}
		a.given = append(a.given, in.Vectors[input])
		for row, null := range in.Vectors[input].Nulls {
			if null && refusal != "" {
				faults.Add(row, a.input[input].Name, column.BadValue, refusal)
			}
		}
	}
	a.fitter.Encode(a.given, faults)
	for i, position := range a.fits {
		a.fitted[position] = a.fitter.Vectors[i]
	}
	a.zeros = append(a.zeros[:0], make([]int32, in.Len())...)
	for position, date := range a.dates {
		a.own[position].Gather(date, a.zeros)
		a.fitted[position] = &a.own[position]
	}
	if a.end >= 0 && a.effective >= 0 {
		for row := range in.Len() {
			if ends := a.fitted[a.end]; ticksAt(ends, row) >= a.openFrom {
				faults.Add(row, a.input[a.effective].Name, column.BadValue, a.pastOpenEnd(ends, row))
			}
		}
	}
}

// isRespelt reports whether the database must be asked how it would store some column.
func (t *table) isRespelt() bool {
	return slices.ContainsFunc(t.stored[:len(t.inputs)], func(f sqldb.Foreseen) bool { return f.Respell != nil })
}

// respell has the database spell those columns, and adds a fault for each value that it refuses.
func (a *arrivals) respell(ctx context.Context, editor *sqldb.Editor, in *column.Batch, faults *column.Faults) error {
	for position, stored := range a.stored[:len(a.inputs)] {
		if stored.Respell == nil {
			continue
		}
		given, own, known := a.fitted[position], &a.own[position], len(faults.List)
		own.Reset(given.Type)
		own.AppendRows(given, given.Len())
		var rows []int32
		var spelt [][]byte
		if err := editor.Isolate(ctx, in, column.Except(nil, in.Len(), faults.Rows(nil)), faults, false, func(ctx context.Context, some []int32) (err error) {
			rows = some
			spelt, err = stored.Respell(ctx, given, rows)
			return err
		}, func() {
			for i, row := range rows {
				if start := len(own.Data); !own.IsNull(int(row)) {
					own.Data = append(own.Data, spelt[i]...)
					own.Words[row] = column.Span(start, len(own.Data))
				}
			}
		}); err != nil {
			return err
		}
		for i := range faults.List[known:] {
			faults.List[known+i].Column = stored.Name
		}
		a.fitted[position] = own
	}
	return nil
}

// encode readies the fitted values for comparing and writing.
func (a *arrivals) encode(in *column.Batch) {
	a.take(a.fitted, in.Origins)
	a.keyVectors, a.ends = a.keyVectors[:0], a.ends[:0]
	for _, position := range a.keys {
		a.keyVectors = append(a.keyVectors, a.spell(position, a.fitted[position], &a.converters[position]))
	}
	if a.end >= 0 {
		a.ends = append(a.ends, a.spell(a.end, a.fitted[a.end], &a.converters[a.end]))
	}
}

// appendValues appends the record of some columns of a row.
func (a *arrivals) appendValues(dst []byte, positions []int, row int32) []byte {
	for _, position := range positions {
		dst = key.AppendRecord(dst, a.fitted[position:position+1], int(row))
	}
	return dst
}
