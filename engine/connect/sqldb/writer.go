package sqldb

import (
	"context"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
)

const (
	countDeleted   = "deleted"
	countInserted  = "inserted"
	countUpdated   = "updated"
	countUnchanged = "unchanged"
	countNotFound  = "not found"
	countMerged    = "merged"
	// countDeclined is rows that a table's own conflict clause or trigger dropped without an error.
	countDeclined = "dropped by the table"
)

var countsOfMode = map[string][]string{
	Insert:  {countInserted},
	Replace: {countDeleted, countInserted},
	Update:  {countUpdated, countUnchanged, countNotFound},
	Upsert:  {countInserted, countUpdated, countUnchanged},
}

// writer is a running Database destination.
type writer struct {
	*destination
	env     *flow.Env
	session *session
	loader  Loader
	// sieve is nil if keys may repeat.
	sieve *sieve
}

func (d *destination) open(ctx context.Context, env *flow.Env) (flow.Step, error) {
	s, err := d.database.join(ctx, env)
	if err != nil {
		return nil, err
	}
	mode, table := d.settings.Mode, d.settings.Table
	env.Declare(countsOfMode[mode]...)
	w := &writer{destination: d, env: env, session: s}
	if w.sieve, _ = env.Survey.(*sieve); w.sieve == nil && d.unique != nil {
		w.sieve = d.unique.newSieve(d.settings.Duplicates)
	}
	if mode == Replace {
		deleted, err := s.Run(ctx, "DELETE FROM "+d.database.QuoteTable(table), nil, nil)
		if err != nil {
			return nil, fmt.Errorf("cannot delete the rows of %s: %w", table, err)
		}
		env.Count(countDeleted, deleted)
	}
	if d.settings.ByKey() {
		w.loader, err = s.Merger(ctx, Merge{Table: table, Columns: d.columns, Keys: d.keys, Inserts: mode == Upsert})
	} else {
		w.loader, err = s.Loader(ctx, table, d.columns)
	}
	return w, err
}

func (w *writer) Finish(ctx context.Context) error {
	if merger, ok := w.loader.(Merger); ok {
		return merger.Finish(ctx)
	}
	return nil
}

func (w *writer) NewWorker() flow.Worker {
	worker := &writeWorker{writer: w, chunk: w.loader.NewChunk(), vectors: make([]*column.Vector, len(w.columns))}
	for _, c := range w.columns {
		worker.converters = append(worker.converters, column.Converter{To: c})
	}
	return worker
}

type writeWorker struct {
	*writer
	converters   []column.Converter
	vectors      []*column.Vector
	chunk        Chunk
	faulty, good []int32
}

func (w *writeWorker) Process(in *column.Batch, out *flow.Outlet) error {
	for i, input := range w.inputs {
		w.vectors[i] = w.converters[i].Convert(in.Vectors[input], &out.Faults)
	}
	for _, position := range w.numberedKeys {
		for row, null := range in.Vectors[w.inputs[position]].Nulls {
			if null {
				out.Faults.Add(row, w.columns[position].Name, column.BadValue,
					"the key is NULL, so the table would number the row and every run would add it again; give it a key, or upsert on other key columns")
			}
		}
	}
	w.chunk.Encode(w.vectors, &out.Faults)
	w.faulty = out.Faults.Rows(w.faulty[:0])
	w.good = column.Except(w.good[:0], in.Len(), w.faulty)
	return nil
}

func (w *writeWorker) Apply(ctx context.Context, in *column.Batch, out *flow.Outlet) (err error) {
	sound := len(w.good)
	if w.sieve != nil {
		if w.good, err = w.sieve.sift(in, w.good, &out.Faults, w.env); err != nil {
			return err
		}
	}
	var total Tally
	add := func(t Tally) {
		total = Tally{total.Inserted + t.Inserted, total.Updated + t.Updated, total.Unchanged + t.Unchanged, total.NotFound + t.NotFound}
	}
	if err := (isolator[Tally]{w.session, w.chunk.Write, add, w.settings.OnError == flow.Fail}).apply(ctx, w.good, &out.Faults); err != nil {
		return err
	}
	dropped, err := out.SettleBy(in, func(code column.Code, onError string) string {
		if code == column.Duplicate {
			return flow.Fail
		}
		return onError
	})
	if err != nil {
		return err
	}
	merged := int64(sound - len(w.good))
	w.env.Count(countInserted, total.Inserted)
	w.env.Count(countUpdated, total.Updated)
	w.env.Count(countUnchanged, total.Unchanged)
	w.env.Count(countNotFound, total.NotFound)
	w.env.Count(countMerged, merged)
	w.env.Count(countDeclined, int64(in.Len()-len(dropped))-merged-total.Inserted-total.Updated-total.Unchanged-total.NotFound)
	return nil
}
