package flow

import (
	"cmp"
	"context"

	"sluice/engine/column"
)

// Scan reads columns of a dataset through a step, on all cores. It is for a
// component that needs rows besides its input. The faults in each batch are
// in the outlet, unsettled.
func (e *Env) Scan(ctx context.Context, dataset Dataset, columns column.Schema, step Step) error {
	source, err := dataset.Read(ctx, e, columns)
	if err != nil {
		return err
	}
	return e.Drain(ctx, source, step)
}

// Drain is Scan for a source that is already open, which it closes.
func (e *Env) Drain(ctx context.Context, source Source, step Step) error {
	defer source.Close()
	h := entry{hop: &hop{env: e, step: step}}
	return convey(ctx, source, e.run.Workers, func(reader Reader) carrier {
		l := h.newLane()
		return func(t trip) error {
			l.out.reset(t)
			batch, err := reader.Decode(&l.out.Faults)
			if err != nil && batch.Len() == 0 {
				return err
			}
			return cmp.Or(l.work(ctx, t, batch), err)
		}
	})
}
