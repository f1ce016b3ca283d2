package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

type command struct {
	conn      *conn
	statement *sqlite3.SQLiteStmt
	arguments []driver.NamedValue
}

func (c *conn) Command(_ context.Context, statement sqldb.Statement) (sqldb.Command, error) {
	// This comes first because some pragmas take effect as they are prepared, and a COMMIT would end the flow's transaction.
	if !changesRows(slices.Collect(lexer.Tokens(statement.SQL))) {
		return nil, errors.New("on SQLite it must be an INSERT, UPDATE or DELETE")
	}
	prepared, err := c.prepare(statement.SQL)
	if err != nil {
		return nil, err
	}
	if prepared.NumInput() != statement.Markers {
		return nil, errors.New("it has a named parameter; write ? in its place")
	}
	return &command{conn: c, statement: prepared}, nil
}

func (c *command) Run(ctx context.Context, arguments []*column.Vector, row int) (int64, error) {
	c.arguments = bind(c.arguments[:0], arguments, row)
	return c.conn.change(ctx, c.statement, c.arguments)
}
