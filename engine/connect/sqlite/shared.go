package sqlite

import (
	"context"
	"fmt"

	"sluice/engine/connect/sqldb"
)

func (c *conn) Span(span sqldb.Span) {
	if c.span = &span; span.Dry {
		// Should any SQL get as far as a commit, SQLite makes that a rollback.
		c.raw.RegisterCommitHook(func() int { return 1 })
	}
}

func (c *conn) Save(ctx context.Context, name string) error {
	// Outside a transaction a savepoint would start one, and releasing it would commit.
	if c.begun && c.raw.AutoCommit() {
		return sqldb.ErrNoTransaction
	}
	if err := c.Begin(ctx, true); err != nil {
		return err
	}
	return c.exec(context.WithoutCancel(ctx), "SAVEPOINT "+name)
}

func (c *conn) Release(ctx context.Context, name string) error {
	return c.exec(context.WithoutCancel(ctx), "RELEASE "+name)
}

func (c *conn) Undo(ctx context.Context, name string) error {
	if c.raw.AutoCommit() {
		return sqldb.ErrNoTransaction
	}
	return c.exec(ctx, "ROLLBACK TO "+name+"; RELEASE "+name)
}

func (c *conn) closePrepared() {
	for _, statement := range c.prepared {
		_ = statement.Close()
	}
	clear(c.prepared)
}

func (c *conn) Tidy(ctx context.Context, afresh bool) error {
	c.closePrepared()
	if c.nested = 0; !afresh {
		return nil
	}
	// A merger that failed after a commit in name only has left its index, and its table with the temporary ones.
	sql := ""
	if c.ownIndex {
		c.ownIndex, sql = false, "DROP INDEX IF EXISTS "+keyIndex+";"
	}
	temporary, err := c.all(ctx, `SELECT type, name FROM sqlite_temp_schema WHERE type != 'index' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY rowid DESC`)
	for _, row := range temporary {
		sql += fmt.Sprintf("DROP %s IF EXISTS temp.%s;", row[0], quote(row[1].(string)))
	}
	if err != nil || sql == "" {
		return err
	}
	return c.exec(ctx, sql)
}
