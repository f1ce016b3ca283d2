package sqldb

import (
	"context"
	"errors"
	"fmt"

	"sluice/engine/scope"
	"sluice/engine/spec"
)

// mayRun returns a *scope.Skip if the scope is a dry run's, and the statement might do what that could not undo.
func mayRun(ctx context.Context, in *scope.Scope, conn Conn, statement Statement) error {
	if !in.IsDry() || statement.SQL == "" {
		return nil
	}
	reason, err := conn.Lasting(ctx, statement)
	if err != nil || reason == "" {
		return err
	}
	return &scope.Skip{Reason: fmt.Sprintf("the SQL on line %d %s", statement.Line, reason)}
}

// describe is inspect for a catalog. What a dry run skips stays unknown, so that it is no problem of the package's.
func describe(ctx context.Context, d *Database, look func(Conn) (spec.Shape, error)) (spec.Shape, error) {
	shape, err := inspect(ctx, d, look)
	if skip, skipped := errors.AsType[*scope.Skip](err); skipped {
		scope.From(ctx).Decline(skip)
		err = spec.ErrUnknown
	}
	return shape, err
}

// The reasons that Conn.Lasting gives on more than one database. Each takes the words that were found.
const (
	MayCommit = "has %s, which may commit"
	MayLast   = "has %s, which a rollback may not undo"
)
