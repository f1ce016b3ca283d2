package sqlite

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/connect/sqldb"
	"sluice/project/atomicfile"
)

// conn is one connection, used through the driver's own interface, which is faster than database/sql.
type conn struct {
	raw  *sqlite3.SQLiteConn
	path string
	// writes is set in a transaction that was begun in order to write.
	begun, writes bool
	// span is nil unless the transaction serves several tasks.
	span *sqldb.Span
	// nested counts the open transactions of a user's script.
	nested int
	// ownIndex is set while a merger's index exists, and ownIndexStands once that has been committed.
	ownIndex, ownIndexStands bool
	// prepared has the statements that are run again and again.
	prepared map[string]*sqlite3.SQLiteStmt
}

func (d dialect) Connect(context.Context) (sqldb.Conn, error) {
	if _, err := os.Stat(d.path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the database %s does not exist", d.path)
	}
	// mode=rw never creates a file, and falls back to reading one that is write-protected.
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(atomicfile.Resolve(d.path)), "/"), RawQuery: "mode=rw&_mutex=no&_foreign_keys=1&_sync=FULL"}
	c := &conn{path: d.path, prepared: map[string]*sqlite3.SQLiteStmt{}}
	raw, err := new(sqlite3.SQLiteDriver).Open(address.String())
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", d.path, c.explain(err))
	}
	c.raw = raw.(*sqlite3.SQLiteConn)
	return c, nil
}

// explain adds what to do about the errors whose own words do not say.
func (c *conn) explain(err error) error {
	var failure sqlite3.Error
	switch errors.As(err, &failure); failure.Code {
	case sqlite3.ErrBusy:
		return fmt.Errorf("%w: another program has been using %s for 5 seconds; try again when it is done", err, c.path)
	case sqlite3.ErrFull, sqlite3.ErrIoErr:
		return fmt.Errorf("%w; see that there is room for %s, and in the temporary folder", err, c.path)
	case sqlite3.ErrReadonly:
		if c.writes {
			return fmt.Errorf("%w; %s must be writable, and its folder too", err, c.path)
		}
	}
	return err
}

func (c *conn) exec(ctx context.Context, sql string) error {
	_, err := c.raw.ExecContext(ctx, sql, nil)
	return c.explain(err)
}

func (c *conn) Begin(ctx context.Context, writes bool) error {
	if c.begun {
		return nil
	}
	sql := "PRAGMA query_only = 1; BEGIN"
	if c.writes = writes; writes {
		// Taking the lock now fails at once, where taking it later could fail after much work.
		sql = "PRAGMA cache_size = -65536; BEGIN IMMEDIATE"
	}
	if err := c.exec(ctx, sql); err != nil {
		return fmt.Errorf("cannot use %s: %w", c.path, err)
	}
	c.begun = true
	return nil
}

func (c *conn) Commit(ctx context.Context) error {
	if !c.begun {
		return nil
	}
	// SQLite always answers.
	if err := c.exec(context.WithoutCancel(ctx), "COMMIT"); err != nil {
		return err
	}
	c.begun, c.ownIndexStands = false, c.ownIndex
	return nil
}

func (c *conn) Identity(context.Context) (string, error) { return atomicfile.Resolve(c.path), nil }

func (c *conn) Locate(_ context.Context, table string) (string, error) { return quote(table), nil }

// Close rolls back, as SQLite does for a connection that closes in a transaction.
func (c *conn) Close() {
	c.closePrepared()
	if c.ownIndexStands {
		_ = c.exec(context.Background(), "ROLLBACK")
		_ = c.exec(context.Background(), "DROP INDEX "+keyIndex)
	}
	_ = c.raw.Close()
}

func (c *conn) Attempt(ctx context.Context, work func() error) (refusal, err error) {
	// These two are too quick to be worth watching ctx for.
	quick := context.WithoutCancel(ctx)
	if err := c.exec(quick, "SAVEPOINT attempt"); err != nil {
		return nil, err
	}
	if refusal = work(); refusal == nil {
		return nil, c.exec(quick, "RELEASE attempt")
	}
	var failure sqlite3.Error
	belongsToRow := errors.As(refusal, &failure) && (failure.Code == sqlite3.ErrConstraint || failure.Code == sqlite3.ErrMismatch || failure.Code == sqlite3.ErrTooBig)
	// A table's ON CONFLICT ROLLBACK ends the whole transaction, and there is no going on.
	if !belongsToRow || c.raw.AutoCommit() {
		return nil, c.explain(refusal)
	}
	return refusal, c.exec(quick, "ROLLBACK TO attempt; RELEASE attempt")
}

// prepare returns a statement that lasts until Tidy or the end of the connection.
func (c *conn) prepare(sql string) (*sqlite3.SQLiteStmt, error) {
	if statement := c.prepared[sql]; statement != nil {
		return statement, nil
	}
	statement, err := c.raw.Prepare(sql)
	if err != nil {
		return nil, c.explain(err)
	}
	c.prepared[sql] = statement.(*sqlite3.SQLiteStmt)
	return c.prepared[sql], nil
}

// change runs a prepared statement to its end, and returns how many it changed itself.
func (c *conn) change(ctx context.Context, statement *sqlite3.SQLiteStmt, arguments []driver.NamedValue) (int64, error) {
	// Query binds all its values in one call into C, where Exec makes a call for each.
	if err := firstRow(ctx, statement, arguments, nil); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	counter, err := c.prepare("SELECT changes()")
	if err != nil {
		return 0, err
	}
	var count [1]driver.Value
	err = firstRow(context.WithoutCancel(ctx), counter, nil, count[:])
	changed, _ := count[0].(int64)
	return changed, err
}

func firstRow(ctx context.Context, statement *sqlite3.SQLiteStmt, arguments []driver.NamedValue, row []driver.Value) error {
	result, err := statement.QueryContext(ctx, arguments)
	if err != nil {
		return err
	}
	// A statement with RETURNING checks its foreign keys only as it closes.
	return cmp.Or(result.Next(row), result.Close())
}
