package sqlserver

import (
	"context"
	"errors"
	"slices"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"

	"sluice/engine/connect/sqldb"
)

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
