package sqlserver

import (
	"context"
	"fmt"

	mssql "github.com/microsoft/go-mssqldb"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// stageTable is a temporary table with no constraints, whose column n has each row's number in its batch.
type stageTable struct {
	conn   *conn
	name   string
	fields []field
}

func stagedName(i int) string { return fmt.Sprintf("c%d", i) }

func stageName(number int) string { return fmt.Sprintf("#sluice_stage%d", number) }

func (c *conn) newStageTable(ctx context.Context, fields []field) (*stageTable, error) {
	c.stages++
	t := &stageTable{c, stageName(c.stages), fields}
	return t, c.exec(ctx, t.create())
}

func (t *stageTable) create() string {
	columns := "n int NOT NULL"
	for i, f := range t.fields {
		columns += fmt.Sprintf(", %s %s NULL", stagedName(i), f.declareStaged())
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)", t.name, columns)
}

// fill replaces the table's rows with some of a batch's, which fit the fields.
func (t *stageTable) fill(ctx context.Context, vectors []*column.Vector, rows []int32) error {
	if err := t.conn.exec(ctx, "TRUNCATE TABLE "+t.name); err != nil {
		return err
	}
	names := []string{"n"}
	for i := range t.fields {
		names = append(names, stagedName(i))
	}
	_, err := t.conn.bulkCopy(ctx, t.name, names, mssql.BulkOptions{KeepNulls: true, Tablock: true}, rows, func(values []any, row int) {
		values[0] = int64(row)
		for i, v := range vectors {
			values[i+1] = t.fields[i].bulkValue(v, row)
		}
	})
	return err
}

// bulkCopy sends rows, for each of which set fills in the values, and returns how many the table took.
func (c *conn) bulkCopy(ctx context.Context, table string, columns []string, options mssql.BulkOptions, rows []int32, set func(values []any, row int)) (int64, error) {
	defer c.raw.watch(ctx)()
	bulk := c.raw.CreateBulkContext(ctx, table, columns)
	bulk.Options = options
	values := make([]any, len(columns))
	for i, row := range rows {
		set(values, int(row))
		err := bulk.AddRow(values)
		if err = c.explain(ctx, err); i == 0 && isRefusal(err) {
			return 0, err
		} else if err != nil {
			// There is no way to call off a copy that has started, so nothing more can be said on this connection.
			c.raw.cut()
			return 0, sqldb.Lost(c.dialect.Place(), err)
		}
	}
	copied, err := bulk.Done()
	return copied, c.explain(ctx, err)
}
