package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

func (c *conn) Query(ctx context.Context, statement sqldb.Statement, arguments []*column.Vector) (sqldb.Rows, error) {
	return c.query(ctx, statement.SQL, arguments)
}

func (c *conn) query(ctx context.Context, sql string, arguments []*column.Vector) (driver.Rows, error) {
	return c.rawRows(c.raw.QueryContext(ctx, sql, bind(nil, arguments, 0)))
}

// rows is a result whose values are as stored.
type rows struct {
	*sqlite3.SQLiteRows
	declared []string
	// scales has the scale of each decimal column, by position.
	scales []decimalColumn
}

type decimalColumn struct {
	position int
	scale    uint8
}

func (c *conn) rawRows(result driver.Rows, err error) (driver.Rows, error) {
	if err != nil {
		return nil, c.explain(err)
	}
	r := &rows{SQLiteRows: result.(*sqlite3.SQLiteRows)}
	// The driver turns values into times and booleans by these names, giving year 1
	// for what it cannot parse. The slice is the one it consults, so clearing it stops that.
	declared := r.DeclTypes()
	r.declared = append(r.declared, declared...)
	for i, name := range declared {
		if t, _ := typeOf(name); t.Kind == column.Decimal {
			r.scales = append(r.scales, decimalColumn{i, t.Scale})
		} else {
			declared[i] = ""
		}
	}
	return r, nil
}

func (r *rows) Next(values []driver.Value) error {
	if err := r.SQLiteRows.Next(values); err != nil {
		return err
	}
	for _, decimal := range r.scales {
		if f, ok := values[decimal.position].(float64); ok {
			if clean := column.WithoutNoise(f, decimal.scale); clean != f {
				values[decimal.position] = clean
			}
		}
	}
	return nil
}

// all returns every row of a small result.
func (c *conn) all(ctx context.Context, sql string, arguments ...driver.NamedValue) ([][]driver.Value, error) {
	result, err := c.rawRows(c.raw.QueryContext(ctx, sql, arguments))
	if err != nil {
		return nil, err
	}
	defer func() { _ = result.Close() }()
	var all [][]driver.Value
	for {
		row := make([]driver.Value, len(result.Columns()))
		if err := result.Next(row); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, c.explain(err)
		}
		all = append(all, row)
	}
}
