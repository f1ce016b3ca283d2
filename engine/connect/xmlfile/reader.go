package xmlfile

import (
	"context"

	"sluice/engine/column"
	"sluice/engine/flow"
)

func (s *source) NewReader() flow.Reader {
	r := &reader{source: s, texts: column.NewBatch(s.columns.AsText()), converters: make([]column.Converter, len(s.columns))}
	r.batch.Vectors = make([]*column.Vector, len(s.columns))
	return r
}

type reader struct {
	*source
	texts *column.Batch
	// faults has each row's fault, or "".
	faults     []string
	converters []column.Converter
	batch      column.Batch
}

func (r *reader) Fetch(ctx context.Context) (bool, error) {
	r.texts.Reset()
	size := 0
	for r.faults = r.faults[:0]; r.failure == nil && len(r.faults) < r.env.BatchRows() && size < mostBatchBytes; {
		var row *element
		if row, r.failure = r.next(ctx); row == nil {
			break
		}
		for i, value := range row.values {
			if value.set {
				r.texts.Vectors[i].AppendBytes(value.text)
				size += len(value.text)
			} else {
				r.texts.Vectors[i].AppendNull()
			}
		}
		r.faults, r.texts.Origins = append(r.faults, row.fault), append(r.texts.Origins, column.NewOrigin(r.origins, row.line))
	}
	if len(r.faults) > 0 {
		return true, nil
	}
	return false, r.failure
}

func (r *reader) Decode(faults *column.Faults) (*column.Batch, error) {
	for row, fault := range r.faults {
		if fault != "" {
			faults.Add(row, "", column.BadRecord, fault)
		}
	}
	for i := range r.converters {
		r.converters[i].To, r.converters[i].Stored = r.columns[i], true
		r.batch.Vectors[i] = r.converters[i].Convert(r.texts.Vectors[i], faults)
	}
	r.batch.Origins = r.texts.Origins
	return &r.batch, nil
}

func (r *reader) Raw() *column.Batch { return r.texts }
