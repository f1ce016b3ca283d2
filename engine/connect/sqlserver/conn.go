package sqlserver

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"

	"sluice/engine/connect/sqldb"
)

// conn is one connection, used through the driver's own interface, so that no pool can reset its session.
type conn struct {
	raw     *link
	dialect dialect
	// begun is set in a transaction, and fresh until a script's batch has run there.
	begun, fresh bool
	// stages counts the temporary tables that it has made.
	stages int
	// span is nil unless the transaction serves several tasks.
	span         *sqldb.Span
	left         leftovers
	waitsBounded bool
	// database is the one that it began in, and collation that database's own.
	database, collation string
	// babelfish is set for that stand-in for SQL Server, which differs in a few ways.
	babelfish bool
	// codePages has that of each collation that has been asked about.
	codePages map[string]int
}

func (d dialect) Connect(ctx context.Context) (sqldb.Conn, error) { return d.connect(ctx) }

func (d dialect) connect(ctx context.Context) (*conn, error) {
	raw, err := d.dial(ctx)
	if err != nil {
		return nil, err
	}
	return &conn{raw: raw, dialect: d, codePages: map[string]int{}}, nil
}

func (c *conn) statement(ctx context.Context, sql string) (*mssql.Stmt, error) {
	if !c.raw.IsValid() {
		return nil, c.explain(ctx, driver.ErrBadConn)
	}
	// Without the line break, the driver would take a single word for a procedure to call.
	statement, err := c.raw.PrepareContext(ctx, sql+"\n")
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	return statement.(*mssql.Stmt), nil
}

func (c *conn) exec(ctx context.Context, sql string) error {
	statement, err := c.statement(ctx, sql)
	if err != nil {
		return err
	}
	defer c.raw.watch(ctx)()
	_, err = statement.ExecContext(ctx, nil)
	return c.explain(ctx, err)
}

func (c *conn) send(ctx context.Context, sql string, values []driver.NamedValue) (results, error) {
	statement, err := c.statement(ctx, sql)
	if err != nil {
		return nil, err
	}
	answered := c.raw.watch(ctx)
	sent, err := statement.QueryContext(ctx, values)
	if err != nil {
		answered()
		return nil, c.explain(ctx, err)
	}
	return watchedResults{sent.(results), answered}, nil
}

// rest reads a batch's results after the current one to the very end, as the server goes on after most errors.
func (c *conn) rest(ctx context.Context, sent results, see func(*rows) error) (first error) {
	for sent.NextResultSet() == nil {
		r := c.current(ctx, sent)
		err := see(r)
		first = cmp.Or(first, err, r.skip())
	}
	return first
}

// leadResult starts a batch, as the driver stops reading at an error that comes before any result, and the next batch would then wait for ever.
const leadResult = "SELECT 0; "

// each runs a batch and gives its results to see.
func (c *conn) each(ctx context.Context, sql string, see func(*rows) error) error {
	sent, err := c.send(ctx, leadResult+sql, nil)
	if err != nil {
		return err
	}
	r := c.current(ctx, sent)
	return cmp.Or(r.skip(), c.rest(ctx, sent, see), r.Close())
}

// ours names the first column of results that are asked for among those that a user's triggers and procedures may send.
const ours = "sluice_result"

// all returns the rows of a batch's results. If any is marked as ours, the others are left out.
func (c *conn) all(ctx context.Context, sql string) (records []record, err error) {
	marked := strings.Contains(sql, " AS "+ours)
	err = c.each(ctx, sql, func(r *rows) error {
		if marked && r.fields[0].name != ours {
			return nil
		}
		more, err := r.all()
		records = append(records, more...)
		return err
	})
	return records, err
}

// Close waits a little for the server to let go, so that whatever comes next does not meet the connection's locks.
func (c *conn) Close() {
	if c.begun && c.raw.IsValid() {
		ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
		defer cancel()
		_ = c.Rollback(ctx)
	}
	_ = c.raw.Close()
}

func (c *conn) Identity(ctx context.Context) (string, error) {
	// tempdb is made anew whenever the server starts, which tells apart servers that have one name.
	found, err := c.all(ctx, "SELECT @@SERVERNAME, DB_NAME(), (SELECT create_date FROM sys.databases WHERE name = 'tempdb')")
	return fmt.Sprint(found), err
}
