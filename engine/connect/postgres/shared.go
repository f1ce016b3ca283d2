package postgres

import (
	"context"

	"sluice/engine/connect/sqldb"
)

func (c *conn) Span(span sqldb.Span) { c.spans, c.dry = true, span.Dry }

// ownSettings are those under which values are read.
const ownSettings = "SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3"

// atSavepoint runs SQL after which the last attempt's savepoint must not be released: it is gone, or lies under a scope's.
func (c *conn) atSavepoint(ctx context.Context, sql string) error {
	c.saved = false
	return c.exec(ctx, sql)
}

func (c *conn) Save(ctx context.Context, name string) error {
	if err := c.Begin(ctx, true); err != nil {
		return err
	}
	if c.saved {
		return c.atSavepoint(ctx, "RELEASE attempt; SAVEPOINT "+name)
	}
	return c.exec(ctx, "SAVEPOINT "+name)
}

func (c *conn) Release(ctx context.Context, name string) error {
	return c.atSavepoint(ctx, "RELEASE "+name)
}

func (c *conn) Undo(ctx context.Context, name string) error {
	return c.atSavepoint(ctx, "ROLLBACK TO "+name+"; RELEASE "+name)
}

func (c *conn) Tidy(ctx context.Context, afresh bool) error {
	c.nested = 0
	if !c.begun() {
		return nil
	}
	sql := "CLOSE ALL; DEALLOCATE ALL; RESET SESSION AUTHORIZATION; RESET ROLE; RESET ALL; " + ownSettings
	if afresh {
		sql += "; DISCARD TEMP; SELECT pg_advisory_unlock_all()"
	}
	return c.exec(ctx, sql)
}

// Check makes the constraints immediate, which checks them. A dry run goes on, so it defers again those that start out so.
// ALL would also take in those that later tasks make. A name stands for all that have it in its schema.
func (c *conn) Check(ctx context.Context) error {
	if !c.begun() {
		return nil
	}
	if !c.dry {
		return c.exec(ctx, "SET CONSTRAINTS ALL IMMEDIATE")
	}
	found, err := c.all(ctx, `
		SELECT string_agg(name, ', '), string_agg(name, ', ') FILTER (WHERE deferred) FROM (
		  SELECT format('%s.%I', connamespace::regnamespace, conname) AS name, bool_or(condeferred) AS deferred FROM pg_constraint
		  WHERE has_schema_privilege(connamespace, 'USAGE') AND NOT pg_is_other_temp_schema(connamespace)
		  GROUP BY connamespace, conname HAVING bool_and(condeferrable)) AS named`)
	if err != nil || found[0][0] == "" {
		return err
	}
	sql := "SET CONSTRAINTS " + found[0][0] + " IMMEDIATE"
	if found[0][1] != "" {
		sql += "; SET CONSTRAINTS " + found[0][1] + " DEFERRED"
	}
	return c.exec(ctx, sql)
}
