package sqldb

import (
	"errors"
	"fmt"

	"sluice/engine/scope"
)

// Lost returns the error for a connection to a server that has broken. It does not wrap
// the cause, which may be io.EOF and would then pass for the end of a result.
func Lost(place string, cause error) error {
	return fmt.Errorf("the connection to %s was lost, so the server rolls back what was not committed: %s", place, cause.Error())
}

// Unanswered returns the error for a commit after which the connection broke.
func Unanswered(cause error) error {
	return fmt.Errorf("%w, so look in the database before running this again: %w", scope.ErrOutcomeUnknown, cause)
}

// Deadlocked returns the error for a transaction that the server ended to let another go on.
func Deadlocked(cause error) error {
	return fmt.Errorf("it was in a deadlock with another session, and is rolled back; run it again: %w", cause)
}

// ErrNoTransaction is the error for SQL that has ended the transaction which it was to run in.
var ErrNoTransaction = errors.New("the whole transaction was rolled back; SQL that is to undo only its own work must roll back to a savepoint")

// ErrOutsideTransaction is the error for SQL that needs to run before the transaction, where that serves other tasks too.
var ErrOutsideTransaction = errors.New("it cannot run inside a transaction; move its task out of the container or package that is one")
