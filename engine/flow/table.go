package flow

import (
	"context"
	"slices"
	"sync/atomic"

	"sluice/engine/column"
)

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

// FirstError returns the message of the first row of an error output.
func (t *Table) FirstError() string {
	return t.Rows.Vectors[len(t.Columns)-len(errorDetails)+slices.Index(errorDetails, "ErrorMessage")].String(0)
}

// ViewerRows is how many rows a data viewer keeps.
const ViewerRows = 1000

func viewInto(viewer *atomic.Pointer[Table]) InOrder {
	return func(_ context.Context, in *column.Batch, _ *Outlet) error {
		if seen := viewer.Load(); seen.Rows.Len() < ViewerRows {
			viewer.Store(seen.with(in, ViewerRows))
		}
		return nil
	}
}
