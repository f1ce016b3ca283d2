package sqlite

import (
	"context"
	"errors"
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

// countOrphans counts the rows that break a foreign key, in the tables that may defer one. The driver has no way to ask for SQLite's own count.
func (c *conn) countOrphans(ctx context.Context) (orphans int64, err error) {
	tables, err := c.all(ctx, `SELECT name FROM sqlite_schema WHERE type = 'table' AND sql LIKE '%deferred%'`)
	for _, table := range tables {
		// A key that refers to no unique index cannot be checked, and then its table cannot be written either.
		if found, err := c.all(ctx, "PRAGMA foreign_key_check("+quote(table[0].(string))+")"); err == nil {
			orphans += int64(len(found))
		}
	}
	return orphans, errors.Join(err, ctx.Err())
}

func (c *conn) Check(ctx context.Context) error {
	if !c.begun {
		return nil
	}
	orphans, err := c.countOrphans(ctx)
	if err == nil && orphans > c.orphans {
		return errors.New("FOREIGN KEY constraint failed")
	}
	c.orphans = orphans
	return err
}
