package sqlserver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sluice/engine/connect/sqldb"
)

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
