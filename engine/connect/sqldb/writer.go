package sqldb

import (
	"context"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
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
	// taken is the input rows since the last commit, and written how many of them changed the table.
	taken, written int64
}

func (d *destination) open(ctx context.Context, env *flow.Env) (flow.Step, error) {
	s, err := d.database.join(ctx, env, true)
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
		if err := w.deleteAll(ctx); err != nil {
			return nil, fmt.Errorf("cannot delete the rows of %s: %w", table, err)
		}
	}
	target := Target{
		Table: table, Columns: d.columns, Inserts: mode != Update, Round: d.settings.RoundDecimals.On(), Remark: env.Logf,
		WriteOptions: WriteOptions{d.settings.KeepIdentity.On(), d.settings.TableLock.On(), d.settings.Direct.On()},
	}
	if d.settings.ByKey() {
		target.Keys = d.keys
	}
	w.loader, err = s.Loader(ctx, target)
	return w, err
}

func (w *writer) deleteAll(ctx context.Context) error {
	table, err := w.session.Locate(ctx, w.settings.Table)
	if err != nil {
		return err
	}
	ran, err := w.session.Run(ctx, w.database.Split("DELETE FROM " + table)[0], nil, func(Rows) error { return nil })
	w.env.Count(countDeleted, ran.Changed)
	return err
}

func (w *writer) Finish(ctx context.Context) error { return w.loader.Finish(ctx) }

func (w *writer) NewWorker() flow.Worker {
	worker := &writeWorker{writer: w, chunk: w.loader.NewChunk(), vectors: make([]*column.Vector, len(w.columns))}
	for _, c := range w.columns {
		worker.converters = append(worker.converters, column.Converter{To: c, Round: w.settings.RoundDecimals.On()})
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
	total, err := w.write(ctx, in.Len(), out)
	if err != nil {
		return flow.WithEvidence(among(w.env, in, err), w.outline(), "")
	}
	dropped, err := out.SettleBy(in, action)
	if err != nil {
		return flow.WithEvidence(err, w.outline(), "")
	}
	var merged int64
	if w.settings.Duplicates != flow.Fail {
		merged = int64(sound - len(w.good))
	}
	w.env.Count(countInserted, total.Inserted)
	w.env.Count(countUpdated, total.Updated)
	w.env.Count(countUnchanged, total.Unchanged)
	w.env.Count(countNotFound, total.NotFound)
	w.env.Count(countMerged, merged)
	w.env.Count(countDeclined, int64(in.Len()-len(dropped))-merged-total.Inserted-total.Updated-total.Unchanged-total.NotFound)
	return nil
}

// action makes a key that arrives twice fail the data flow, whatever onError says.
func action(code column.Code, onError string) string {
	if code == column.Duplicate {
		return flow.Fail
	}
	return onError
}

// write writes the good rows of a batch, and commits wherever among them that is due.
func (w *writeWorker) write(ctx context.Context, count int, out *flow.Outlet) (total Tally, err error) {
	faults := &out.Faults
	add := func(t Tally) {
		total.add(t)
		w.written += t.Inserted + t.Updated
	}
	writes := isolator[Tally]{w.session, w.chunk.Write, add, w.settings.OnError == flow.Fail && !w.env.SparesRows()}
	every, good := w.settings.CommitEvery.Int(), w.good
	end := 0
	for every > 0 && !out.Doomed() && every-w.taken <= int64(count-end) {
		end += int(every - w.taken)
		due, _ := slices.BinarySearch(good, int32(end))
		if err := writes.apply(ctx, good[:due], faults); err != nil {
			return total, err
		}
		if slices.ContainsFunc(faults.List, func(f column.Fault) bool { return f.Row < end && action(f.Code, w.settings.OnError) == flow.Fail }) {
			return total, nil
		}
		if err := w.commit(ctx); err != nil {
			return total, err
		}
		good = good[due:]
	}
	w.taken += int64(count - end)
	err = writes.apply(ctx, good, faults)
	return total, err
}

func (w *writer) commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := w.env.Scope().CommitEarly(ctx, spec.Physical(w.database.Place()), w.written); err != nil {
		return err
	}
	w.taken, w.written = 0, 0
	return w.session.Begin(ctx, true)
}
