package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"slices"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

func (c *conn) Run(ctx context.Context, sql string, arguments []*column.Vector, see func(driver.Rows) error) (int64, error) {
	tokens := slices.Collect(lexer.Tokens(sql))
	starts := func(words ...string) bool { return slices.ContainsFunc(words, tokens[0].Is) }
	// These cannot run in a transaction, or do nothing there, so they run before it if they come first.
	if !starts("vacuum", "pragma", "attach", "detach") {
		if err := c.Begin(ctx, true); err != nil {
			return 0, err
		}
	}
	// A script's own transaction nests in the scope's, which alone commits.
	switch {
	case starts("begin"):
		return 0, c.exec(ctx, "SAVEPOINT script")
	case starts("commit", "end"):
		return 0, c.endNested(ctx, "RELEASE script")
	case starts("rollback") && !slices.ContainsFunc(tokens, func(t sqldb.Token) bool { return t.Is("to") }):
		return 0, c.endNested(ctx, "ROLLBACK TO script; RELEASE script")
	}
	if err := c.runToEnd(ctx, sql, arguments, see); err != nil || !changesRows(tokens) {
		return 0, err
	}
	counted, err := c.all(ctx, "SELECT changes()")
	if err != nil {
		return 0, err
	}
	return counted[0][0].(int64), nil
}

func (c *conn) endNested(ctx context.Context, sql string) error {
	err := c.exec(ctx, sql)
	if err != nil && ctx.Err() == nil {
		return errors.New("there is no BEGIN before it; Sluice commits the script itself")
	}
	return err
}

// changesRows reports whether a statement sets SQLite's count of changes, which others leave as it was.
func changesRows(tokens []sqldb.Token) bool {
	for i, token := range tokens {
		switch {
		case token.Depth > 0:
		case slices.ContainsFunc([]string{"insert", "update", "delete", "replace"}, token.Is):
			return true
		case token.Is("select") || i == 0 && !token.Is("with"):
			return false
		}
	}
	return false
}

func (c *conn) runToEnd(ctx context.Context, sql string, arguments []*column.Vector, see func(driver.Rows) error) error {
	result, err := c.Query(ctx, sql, arguments)
	if err != nil {
		return err
	}
	if len(result.Columns()) > 0 {
		err = see(result)
	} else if err = result.Next(nil); errors.Is(err, io.EOF) {
		err = nil
	}
	// A statement with RETURNING has made all its changes by its first row, but checks some only as it ends.
	return c.explain(errors.Join(err, result.Close()))
}
