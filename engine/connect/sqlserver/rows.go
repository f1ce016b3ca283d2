package sqlserver

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"math"
	"strings"
)

// results is the driver's view of what a batch sends back.
type results interface {
	driver.RowsNextResultSet
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypeLength
	driver.RowsColumnTypePrecisionScale
}

// rows is one result of a batch.
type rows struct {
	results results
	fields  []field
	explain func(error) error
	// finish, if set, is called at the result's end.
	finish func() error
	// abandon, if set, is called on closing it before that.
	abandon func()
	ended   bool
}

// current returns the result that the batch has come to.
func (c *conn) current(ctx context.Context, from results) *rows {
	r := &rows{results: from, explain: func(err error) error { return c.explain(ctx, err) }}
	for i, name := range from.Columns() {
		t := sqlType{name: strings.ToLower(from.ColumnTypeDatabaseTypeName(i)), length: unlimited}
		if t.hasLength() {
			length, _ := from.ColumnTypeLength(i)
			t = sized(t.name, int(min(length, math.MaxInt32)), mostBytes)
		} else if t.is("decimal", "time", "datetime2", "datetimeoffset") {
			precision, scale, _ := from.ColumnTypePrecisionScale(i)
			t.precision, t.scale = int(precision), int(scale)
		}
		r.fields = append(r.fields, field{name: name, sqlType: t})
	}
	return r
}

func (r *rows) Columns() []string { return namesIn(r.fields) }

func (r *rows) Close() error {
	if r.abandon != nil && !r.ended {
		r.abandon()
	}
	return r.explain(r.results.Close())
}

func (r *rows) Next(values []driver.Value) error {
	if r.ended {
		return io.EOF
	}
	err := r.results.Next(values)
	// A connection that breaks may give an error that wraps io.EOF.
	if r.ended = err == io.EOF; r.ended { //nolint:errorlint // See above.
		if r.finish != nil {
			if err := r.finish(); err != nil {
				return err
			}
		}
		return io.EOF
	}
	if err != nil {
		return r.explain(err)
	}
	for i, value := range values {
		values[i] = r.fields[i].engineValue(value)
	}
	return nil
}

// record is a row of a small result.
type record []driver.Value

func (r record) text(i int) string {
	text, _ := r[i].(string)
	return text
}

func (r record) number(i int) int {
	number, _ := r[i].(int64)
	return int(number)
}

func (r record) is(i int) bool { return r[i] == "true" || r[i] == int64(1) }

// all reads the rest of the result.
func (r *rows) all() (records []record, err error) {
	for {
		values := make(record, len(r.fields))
		if err := r.Next(values); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		records = append(records, values)
	}
}

// skip passes over the rest of the result, even after an error of the server's, and returns the first.
func (r *rows) skip() (first error) {
	values := make(record, len(r.fields))
	for {
		err := r.Next(values)
		if errors.Is(err, io.EOF) {
			return first
		}
		if err != nil && !isRefusal(err) {
			return errors.Join(first, err)
		} else if first == nil {
			first = err
		}
	}
}
