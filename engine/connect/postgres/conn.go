package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"sluice/engine/connect/sqldb"
)

// conn is one connection, used through the driver's lowest level, which moves values as bytes.
type conn struct {
	raw   *pgconn.PgConn
	place string
	// writes is set in a transaction that may write, and fresh until a script's statement has run there.
	writes, fresh bool
	// saved is set while the last attempt's savepoint is yet to be released.
	saved bool
	// spans is set if the transaction serves several tasks, and dry if those are a dry run's.
	spans, dry bool
	// nested counts the open transactions of a user's script.
	nested int
}

func (d dialect) Connect(ctx context.Context) (sqldb.Conn, error) {
	raw, err := d.dial(ctx)
	if err != nil {
		return nil, err
	}
	return &conn{raw: raw, place: d.Place()}, nil
}

// serverError is an error in the server's own words.
type serverError struct{ *pgconn.PgError }

func (e serverError) Error() string {
	const generatedAlways, endsTransaction = "428C9", "2D000"
	message := e.Message
	if e.Code == endsTransaction {
		return message + "; a procedure that commits or rolls back can only come first in an Execute SQL task"
	}
	if e.Code == generatedAlways && strings.Contains(e.Hint, "OVERRIDING") {
		return message + "; the table numbers it itself, which takes keepIdentity in a destination, or OVERRIDING SYSTEM VALUE in SQL"
	}
	for _, more := range []string{e.Detail, e.Hint} {
		if more != "" {
			message += " (" + strings.TrimSuffix(more, ".") + ")"
		}
	}
	return message
}

// hasState reports whether the server's code for an error starts with one of these.
func hasState(err error, codes ...string) bool {
	failure, ok := errors.AsType[serverError](err)
	return ok && slices.ContainsFunc(codes, func(code string) bool { return strings.HasPrefix(failure.Code, code) })
}

// explain puts an error of the driver in plain words.
func (c *conn) explain(ctx context.Context, err error) error {
	failure, fromServer := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case c.raw.IsClosed():
		return sqldb.Lost(c.place, err)
	case !fromServer:
		return err
	case failure.Code == "40P01":
		return sqldb.Deadlocked(errors.New(failure.Message))
	}
	return serverError{failure}
}

func (c *conn) exec(ctx context.Context, sql string) error {
	return c.explain(ctx, c.raw.Exec(ctx, sql).Close())
}

// all returns every row of a small result as text, with "" for NULL.
func (c *conn) all(ctx context.Context, sql string, arguments ...string) ([][]string, error) {
	values := make([][]byte, len(arguments))
	for i, argument := range arguments {
		values[i] = []byte(argument)
	}
	result := c.raw.ExecParams(ctx, sql, values, nil, nil, nil).Read()
	all := make([][]string, len(result.Rows))
	for i, row := range result.Rows {
		for _, value := range row {
			all[i] = append(all[i], string(value))
		}
	}
	return all, c.explain(ctx, result.Err)
}

func (c *conn) begun() bool { return c.raw.TxStatus() != 'I' }

func (c *conn) Begin(ctx context.Context, writes bool) error {
	if c.begun() {
		return nil
	}
	// With one snapshot, a Lookup finds the same rows whenever it asks.
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	if writes {
		begin = "BEGIN"
	}
	c.writes, c.fresh, c.saved = writes, true, false
	return c.exec(ctx, begin+"; "+ownSettings)
}

func (c *conn) Commit(ctx context.Context) error {
	if !c.begun() {
		return nil
	}
	if c.raw.IsClosed() || c.raw.TxStatus() == 'E' {
		return errors.New("the transaction has already failed")
	}
	err := c.raw.Exec(ctx, "COMMIT").Close()
	if err != nil && c.raw.IsClosed() {
		return sqldb.Unanswered(err)
	}
	return c.explain(ctx, err)
}

func (c *conn) Rollback(ctx context.Context) error { return c.exec(ctx, "ROLLBACK") }

// Close waits a little for the server to let go, so that whatever comes next does not meet the connection's locks.
func (c *conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	if c.writes && c.begun() && !c.raw.IsClosed() {
		_ = c.Rollback(ctx)
	}
	_ = c.raw.Close(ctx)
	select {
	case <-c.raw.CleanupDone():
	case <-ctx.Done():
	}
}

func (c *conn) Identity(ctx context.Context) (string, error) {
	found, err := c.all(ctx, "SELECT concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), current_database())")
	if err != nil {
		return "", err
	}
	return found[0][0], nil
}

// rowStates are the classes of errors that a row can cause: a subquery with several rows, a bad
// value, a constraint, a view's check option, a routine's own, and a value too large for an index.
var rowStates = []string{"21", "22", "23", "44", "P0", "54000"}

// belongsToRow also takes in whatever a trigger or procedure raises, under any code, and a row that a policy refuses.
func belongsToRow(err error) bool {
	failure, ok := errors.AsType[serverError](err)
	return ok && (hasState(err, rowStates...) || failure.Routine == "exec_stmt_raise" || failure.Routine == "ExecWithCheckOptions")
}

func (c *conn) Attempt(ctx context.Context, work func() error) (refusal, err error) {
	return c.attempt(ctx, belongsToRow, work)
}

// attempt calls work under a savepoint, and undoes it if its error is a refusal.
func (c *conn) attempt(ctx context.Context, isRefusal func(error) bool, work func() error) (refusal, err error) {
	// Releasing the last savepoint only now saves a round trip.
	sql := "SAVEPOINT attempt"
	if c.saved {
		sql = "RELEASE attempt; " + sql
	}
	if err := c.exec(ctx, sql); err != nil {
		return nil, err
	}
	c.saved = true
	if refusal = work(); !isRefusal(refusal) {
		return nil, refusal
	}
	if err := c.exec(ctx, "ROLLBACK TO attempt"); err != nil {
		return nil, fmt.Errorf("%w, and then: %w", refusal, err)
	}
	return refusal, nil
}

// pipeline sends a batch at once, and returns how many rows each statement changed.
func (c *conn) pipeline(ctx context.Context, batch *pgconn.Batch) (changed []int64, err error) {
	results := c.raw.ExecBatch(ctx, batch)
	for results.NextResult() {
		tag, _ := results.ResultReader().Close()
		changed = append(changed, changedBy(tag))
	}
	return changed, c.explain(ctx, results.Close())
}

func changedBy(tag pgconn.CommandTag) int64 {
	if tag.Select() || strings.HasPrefix(tag.String(), "FETCH") {
		return 0
	}
	return tag.RowsAffected()
}
