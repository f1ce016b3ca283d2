package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/flow"
)

// cursor reads a query's result in batches.
type cursor struct {
	rows    driver.Rows
	columns column.Schema
	// fields has each column's position in the result.
	fields    []int
	batchRows int
	origins   int
	fetched   int64
	ended     bool
}

// newCursor returns a cursor for a result that has just these columns.
func newCursor(rows driver.Rows, columns column.Schema, batchRows, origins int) *cursor {
	c := &cursor{rows: rows, columns: columns, batchRows: batchRows, origins: origins}
	for i := range columns {
		c.fields = append(c.fields, i)
	}
	return c
}

// restart moves on to another result with the same columns.
func (c *cursor) restart(rows driver.Rows) { c.rows, c.ended = rows, false }

func (c *cursor) Close() { _ = c.rows.Close() }

func (c *cursor) NewReader() flow.Reader { return c.newReader() }

func (c *cursor) newReader() *reader {
	r := &reader{cursor: c, batch: column.NewBatch(c.columns), converters: make([]column.Converter, len(c.columns))}
	for i := range r.converters {
		r.converters[i].To = c.columns[i]
	}
	return r
}

// reader takes the driver's values in its turn, and converts them beside other readers.
type reader struct {
	*cursor
	// values has the rows one after another, width values each.
	values     []driver.Value
	width      int
	batch      *column.Batch
	converters []column.Converter
}

// batchBytes ends a batch early when its values are large.
const batchBytes = 4 << 20

func (r *reader) Fetch(context.Context) (bool, error) {
	r.batch.Reset()
	if r.ended {
		return false, nil
	}
	r.values, r.width = r.values[:0], len(r.rows.Columns())
	for size := 0; r.batch.Len() < r.batchRows && size < batchBytes; {
		r.values = slices.Grow(r.values, r.width)
		row := r.values[len(r.values):][:r.width]
		if err := r.rows.Next(row); errors.Is(err, io.EOF) {
			r.ended = true
			break
		} else if err != nil {
			return false, fmt.Errorf("the database failed at row %d: %w", r.fetched+1, err)
		}
		for _, value := range row {
			switch value := value.(type) {
			case string:
				size += len(value)
			case []byte:
				size += len(value)
			}
		}
		r.fetched++
		r.values, r.batch.Origins = r.values[:len(r.values)+r.width], append(r.batch.Origins, column.NewOrigin(r.origins, r.fetched))
	}
	return r.batch.Len() > 0, nil
}

func (r *reader) Decode(faults *column.Faults) (*column.Batch, error) {
	for i, v := range r.batch.Vectors {
		for row := range r.batch.Len() {
			r.converters[i].AppendValue(v, r.values[row*r.width+r.fields[i]], faults)
		}
	}
	return r.batch, nil
}

func (r *reader) Raw() *column.Batch {
	raw := column.NewBatch(r.columns.AsText())
	raw.Origins = r.batch.Origins
	var converter column.Converter
	for i, v := range raw.Vectors {
		for row := range raw.Len() {
			value := r.values[row*r.width+r.fields[i]]
			switch typed := value.(type) {
			case []byte:
				value = fmt.Sprintf("0x%x", typed)
			case string:
				value = strings.ToValidUTF8(typed, "\ufffd")
			}
			converter.AppendValue(v, value, new(column.Faults))
		}
	}
	return raw
}

// each reads the rest of the result in this goroutine.
func (r *reader) each(ctx context.Context, see func(*column.Batch, *column.Faults) error) error {
	var faults column.Faults
	for {
		if more, err := r.Fetch(ctx); !more {
			return err
		}
		faults.Reset()
		batch, _ := r.Decode(&faults)
		if err := see(batch, &faults); err != nil {
			return err
		}
	}
}
