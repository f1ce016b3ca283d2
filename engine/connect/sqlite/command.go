package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

type command struct {
	conn      *conn
	statement *sqlite3.SQLiteStmt
	// markers are what each value is bound as.
	markers []sqldb.Stored
}

func (c *conn) Command(ctx context.Context, statement sqldb.Statement, inputs column.Schema) (sqldb.Command, error) {
	// This comes first because some pragmas take effect as they are prepared, and a COMMIT would end the flow's transaction.
	if !changesRows(statement.Tokens()) {
		return nil, errors.New("on SQLite it must be an INSERT, UPDATE or DELETE")
	}
	prepared, err := c.prepare(statement.SQL)
	if err != nil {
		return nil, err
	}
	if prepared.NumInput() != statement.Markers {
		return nil, errors.New("it has a named parameter; write ? in its place")
	}
	return command{c, prepared, c.markersOf(ctx, statement, inputs)}, nil
}

func (command) Markers() column.Schema { return nil }

func (c command) NewCalls() sqldb.Calls {
	return &calls{command: c, Fitted: sqldb.NewFitted(c.markers, false)}
}

type calls struct {
	command
	*sqldb.Fitted
	arguments []driver.NamedValue
}

func (c *calls) Run(ctx context.Context, rows []int32) (called sqldb.Called, err error) {
	for _, row := range rows {
		c.arguments = bind(c.arguments[:0], c.Vectors, int(row))
		changed, err := c.conn.change(ctx, c.statement, c.arguments)
		if err != nil {
			return called, err
		}
		called.Affected += changed
	}
	return called, nil
}
