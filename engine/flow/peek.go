package flow

import (
	"context"
	"errors"

	"sluice/engine/column"
	"sluice/engine/scope"
)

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
