package sqlserver

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"

	"sluice/engine/connect/sqldb"
)

// conn is one connection, used through the driver's own interface, so that no pool can reset its session.
type conn struct {
	raw     *link
	dialect dialect
	// fresh is set in a transaction until a script's batch has run there.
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

// serverError is an error in the server's own words.
type serverError struct{ all []mssql.Error }

func (e serverError) Error() string {
	// These only add that the statement has ended, or could not be described.
	echoes := []int32{3621, 11501, 11529}
	var messages []string
	for _, each := range e.all {
		if message := strings.TrimSuffix(each.Message, "."); (messages == nil || !slices.Contains(echoes, each.Number)) && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	const mostShown = 3
	return strings.Join(messages[:min(len(messages), mostShown)], ". ")
}

// isRefusal reports whether the server has refused something, and is ready for more.
func isRefusal(err error) bool {
	_, refused := errors.AsType[serverError](err)
	return refused
}

// hasNumber reports whether the server's first error is one of these.
func hasNumber(err error, numbers ...int32) bool {
	failure, ok := errors.AsType[serverError](err)
	return ok && slices.Contains(numbers, failure.all[0].Number)
}

// explain puts an error of the driver in plain words.
func (c *conn) explain(ctx context.Context, err error) error {
	const deadlockVictim, lockTimeout, fatalClass = 1205, 1222, 20
	failure, fromServer := errors.AsType[mssql.Error](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case !c.raw.IsValid() || failure.Class >= fatalClass:
		return sqldb.Lost(c.dialect.Place(), err)
	case !fromServer:
		return err
	}
	explained := serverError{failure.All}
	if explained.all == nil {
		explained.all = []mssql.Error{failure}
	}
	if hasNumber(explained, deadlockVictim) {
		return sqldb.Deadlocked(explained)
	}
	// Babelfish has no number for it.
	if c.waitsBounded && (hasNumber(explained, lockTimeout) || c.babelfish && strings.HasSuffix(failure.Message, "lock timeout")) {
		return c.explainWait(explained)
	}
	return explained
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

// each runs a batch and gives its results to see.
func (c *conn) each(ctx context.Context, sql string, see func(*rows) error) error {
	// The driver stops reading at an error that comes before any result, and the next batch would then wait for ever.
	sent, err := c.send(ctx, "SELECT 0; "+sql, nil)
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

// witness is a table that is made in the transaction, and so is gone if anything rolls that back.
const (
	witness      = "#sluice_transaction"
	witnessLives = "OBJECT_ID('tempdb.." + witness + "') IS NOT NULL"
)

func (c *conn) Begin(ctx context.Context, _ bool) error {
	if err := c.boundWaits(ctx); err != nil || c.begun {
		return err
	}
	// Beginning twice keeps a stray COMMIT in a user's SQL from committing, and
	// with implicit transactions, what follows a ROLLBACK there commits nothing either.
	found, err := c.all(ctx, `SET XACT_ABORT OFF; SET NOCOUNT OFF; BEGIN TRANSACTION; BEGIN TRANSACTION; SET IMPLICIT_TRANSACTIONS ON;
		CREATE TABLE `+witness+` (n int); SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)), @@VERSION, DB_NAME()`)
	if err != nil {
		return err
	}
	c.begun, c.fresh = true, true
	c.collation, c.babelfish, c.database = found[0].text(0), strings.HasPrefix(found[0].text(1), "Babelfish"), found[0].text(2)
	return nil
}

// whileOpen runs SQL if the transaction that was begun is still open.
func (c *conn) whileOpen(ctx context.Context, sql string) error {
	found, err := c.all(ctx, fmt.Sprintf("IF %s AND XACT_STATE() = 1 BEGIN %s; SELECT 1 END", witnessLives, sql))
	if err == nil && found == nil {
		return sqldb.ErrNoTransaction
	}
	return err
}

// resetOptions undoes what a user's SQL may have set that would change what our own does.
const resetOptions = "SET ROWCOUNT 0; SET XACT_ABORT OFF; SET NOCOUNT OFF"

func (c *conn) Commit(ctx context.Context) error {
	if !c.begun {
		return nil
	}
	// Asking first tells a connection that was lost before the commit from one that is lost during it.
	if err := c.whileOpen(ctx, "DROP TABLE "+witness); err != nil {
		return err
	}
	err := c.exec(ctx, "SET IMPLICIT_TRANSACTIONS OFF; WHILE @@TRANCOUNT > 0 COMMIT")
	if err != nil && !isRefusal(err) {
		return sqldb.Unanswered(errors.New("the connection was lost"))
	}
	c.begun = false
	return err
}

func (c *conn) Rollback(ctx context.Context) error {
	c.begun = false
	return c.exec(ctx, "SET IMPLICIT_TRANSACTIONS OFF; IF @@TRANCOUNT > 0 ROLLBACK")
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

// rowErrors are those that a row can cause.
var rowErrors = []int32{
	220, 232, 244, 248, 517, 8115, // overflows
	235, 241, 242, 245, 295, 6522, 8114, 8169, // conversions
	512, 536, 537, 3623, 8134, // a subquery with several rows, and arguments that a function refuses
	3609,                        // a trigger's ROLLBACK
	511, 1946, 2628, 4815, 8152, // sizes
	513, 515, 547, 550, 2601, 2627, 4457, 4819, 4869, 33504, // constraints, rules, partitioned views and row-level security
}

func belongsToRow(err error) bool {
	// Babelfish gives this number to any error that SQL Server has none for.
	const firstOfUsers, unmapped = 50000, 33557097
	failure, ok := errors.AsType[serverError](err)
	return ok && (hasNumber(err, rowErrors...) || failure.all[0].Number >= firstOfUsers && !hasNumber(err, unmapped))
}

func (c *conn) Attempt(ctx context.Context, work func() error) (refusal, err error) {
	if err := c.whileOpen(ctx, resetOptions+"; SAVE TRANSACTION attempt"); err != nil {
		return nil, err
	}
	if refusal = work(); !belongsToRow(refusal) {
		return nil, refusal
	}
	if err := c.whileOpen(ctx, "ROLLBACK TRANSACTION attempt"); err != nil {
		return nil, fmt.Errorf("%w; %w", refusal, err)
	}
	return refusal, nil
}
