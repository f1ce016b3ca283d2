package postgres

import (
	"context"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// Foresee implements sqldb.Foreseer.
func (c *conn) Foresee(ctx context.Context, table string, columns column.Schema) (sight sqldb.Foresight, err error) {
	t, err := c.describeTable(ctx, table)
	if err != nil {
		return sight, err
	}
	fields, err := t.pick(columns)
	if err != nil {
		return sight, err
	}
	for _, f := range fields {
		foreseen := sqldb.Foreseen{Stored: f.Stored, DropsOffset: true}
		foreseen.RefuseNUL()
		if f.oid == oidChar {
			foreseen.Padding = " "
		} else if f.wire == oidText && f.oid != oidText {
			foreseen.Respell = c.respeller(f)
		}
		sight.Columns = append(sight.Columns, foreseen)
	}
	picky, err := c.all(ctx, `
		SELECT 1 FROM pg_class WHERE oid = $1 AND (relkind <> 'r' OR relchecks > 0 OR relhastriggers OR relhasrules OR relrowsecurity)
		UNION SELECT 1 FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = $1 AND (typtype = 'd' OR attgenerated <> '')`, t.oid)
	sight.Picky = len(picky) > 0
	return sight, err
}

// respeller has the server cast text to the field's type and back.
func (c *conn) respeller(f field) func(context.Context, *column.Vector, []int32) ([][]byte, error) {
	// A size would make the cast cut a bit string that storing refuses.
	cast := f.Declared
	if f.cast == `"bit"` || f.cast == "bit varying" || f.cast[len(f.cast)-1] == ']' {
		cast = f.cast
	}
	sql := fmt.Sprintf("SELECT unnest($1::text[])::%s", cast)
	return func(ctx context.Context, values *column.Vector, rows []int32) (spelt [][]byte, err error) {
		result := c.raw.ExecParams(ctx, sql, [][]byte{appendArray(nil, oidText, values, rows)}, nil, binaryFormat, nil).Read()
		for _, row := range result.Rows {
			spelt = append(spelt, row[0])
		}
		return spelt, c.explain(ctx, result.Err)
	}
}
