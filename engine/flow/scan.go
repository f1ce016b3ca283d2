package flow

import (
	"cmp"
	"context"
	"errors"

	"sluice/engine/column"
	"sluice/engine/scope"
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

// Table is rows kept for people to look at. It is never changed once handed out.
type Table struct {
	Columns column.Schema
	Rows    *column.Batch
}

// with returns a new table that has more rows, up to limit in all.
func (t *Table) with(more *column.Batch, limit int) *Table {
	rows := column.NewBatch(t.Columns)
	rows.AppendRows(t.Rows, t.Rows.Len())
	rows.AppendRows(more, min(more.Len(), limit-rows.Len()))
	return &Table{t.Columns, rows}
}

func emptyTable(columns column.Schema) *Table { return &Table{columns, column.NewBatch(columns)} }

// Preview is the first rows of a dataset.
type Preview struct {
	Table
	// More is set if the dataset goes on.
	More bool
	// Errors describes the faults in these rows, where the values are NULL.
	Errors []error
}

var errEnough = errors.New("enough rows were read")

// Browse calls read with an Env that belongs to no run and can change nothing.
func Browse(read func(env *Env) error) error {
	var readOnly scope.Scope
	defer readOnly.Close()
	env := &Env{run: newShared(Setting{Tuning: Tuning{Workers: 1}, Scope: &readOnly}, nil), node: &Node{}}
	return Guard(func() error { return read(env) })
}

// Peek reads up to limit rows of a dataset.
func Peek(ctx context.Context, dataset Dataset, columns column.Schema, limit int) (*Preview, error) {
	preview := &Preview{Table: *emptyTable(columns)}
	err := Browse(func(env *Env) error {
		env.run.BatchRows = limit + 1
		source, err := dataset.Read(ctx, env, columns)
		if err != nil {
			return err
		}
		return env.Drain(ctx, source, InOrder(func(_ context.Context, in *column.Batch, out *Outlet) error {
			room := limit - preview.Rows.Len()
			out.Faults.Sort()
			for _, fault := range out.Faults.List {
				if fault.Row < room {
					preview.Errors = append(preview.Errors, env.RowError(fault, in.Origins[fault.Row]))
				}
			}
			preview.Rows.AppendRows(in, min(in.Len(), room))
			if preview.More = in.Len() > room; preview.More {
				return errEnough
			}
			return nil
		}))
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return preview, nil
}
