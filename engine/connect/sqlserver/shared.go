package sqlserver

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sluice/engine/connect/sqldb"
	"sluice/engine/scope"
)

// leftovers is what users' SQL has left in a session that serves several tasks.
type leftovers struct {
	// resets are the statements that put its settings back.
	resets []string
	// tables are the temporary tables that it may have made.
	tables []string
	// stages is how many of our own have been dropped.
	stages int
}

func (c *conn) Span(span sqldb.Span) { c.span = &span }

// boundWaits limits the wait for a lock that may be the same transaction's, in another database, where the server sees no deadlock.
func (c *conn) boundWaits(ctx context.Context) error {
	const mostWait = 30 * time.Second
	if c.span == nil || !c.span.Beside || c.waitsBounded {
		return nil
	}
	c.waitsBounded = true
	return c.exec(ctx, fmt.Sprintf("SET LOCK_TIMEOUT %d", mostWait.Milliseconds()))
}

// explainWait says what a wait that boundWaits has ended may have been for.
func (c *conn) explainWait(timeout error) error {
	const cause = "an earlier task may hold it through a connection to another database of this server"
	if c.span.Dry {
		return &scope.Skip{Reason: "it waited too long for a lock, and " + cause}
	}
	return fmt.Errorf("%w; %s, so use one connection for both", timeout, cause)
}

func (c *conn) Save(ctx context.Context, name string) error {
	if err := c.Begin(ctx, true); err != nil {
		return err
	}
	return c.whileOpen(ctx, "SAVE TRANSACTION "+name)
}

// Release has nothing to do, as T-SQL keeps a savepoint to the transaction's end.
func (*conn) Release(context.Context, string) error { return nil }

func (c *conn) Undo(ctx context.Context, name string) error {
	return c.whileOpen(ctx, "ROLLBACK TRANSACTION "+name)
}

// Check has nothing to do, as no constraint waits for the commit.
func (*conn) Check(context.Context) error { return nil }

// ownDepth makes the transaction as deep as Begin left it, whatever a user's SQL has begun or committed.
const ownDepth = "WHILE @@TRANCOUNT < 2 BEGIN TRANSACTION; WHILE @@TRANCOUNT > 2 COMMIT"

func (c *conn) Tidy(ctx context.Context, afresh bool) error {
	if !c.begun {
		return nil
	}
	var dropped []string
	for ; c.left.stages < c.stages; c.left.stages++ {
		dropped = append(dropped, stageName(c.left.stages+1))
	}
	if afresh {
		dropped, c.left.tables = append(dropped, c.left.tables...), nil
	}
	sql := resetOptions
	for _, table := range dropped {
		sql += fmt.Sprintf("; IF OBJECT_ID(%s) IS NOT NULL DROP TABLE %s", literal("tempdb.."+table), table)
	}
	resets := c.left.resets
	c.left.resets = nil
	for _, reset := range slices.Backward(resets) {
		if err := c.exec(ctx, reset); err != nil {
			return err
		}
	}
	return c.whileOpen(ctx, sql+"; "+ownDepth)
}

// noteLeftovers finds what a batch that is about to run will leave for Tidy.
func (c *conn) noteLeftovers(tokens []sqldb.Token) {
	for i, token := range tokens {
		reset := ""
		switch rest := tokens[i+1:]; {
		case strings.HasPrefix(token.Text, "#") && i > 0 && tokens[i-1].IsAny("table", "into") && !slices.Contains(c.left.tables, token.Text):
			c.left.tables = append(c.left.tables, token.Text)
		case token.Is("use") && token.Depth == 0:
			reset = "USE " + quote(c.database)
		case token.Is("identity_insert") && len(rest) > 1:
			if end := slices.IndexFunc(rest, func(t sqldb.Token) bool { return t.IsAny("on", "off") }); end > 0 && rest[end].Is("on") {
				table := ""
				for _, part := range rest[:end] {
					table += part.Text
				}
				reset = fmt.Sprintf("IF OBJECT_ID(%s) IS NOT NULL SET IDENTITY_INSERT %s OFF", literal(table), table)
			}
		}
		if reset != "" {
			c.left.resets = append(c.left.resets, reset)
		}
	}
}

var errCommitsFreely = fmt.Errorf("it may COMMIT more often than it begins a transaction, so %w", sqldb.ErrOutsideTransaction)

// guard readies a shared session for a user's batch. It begins the transaction once more for each COMMIT, so that none of them ends it.
func (c *conn) guard(ctx context.Context, statement sqldb.Statement) error {
	tokens := statement.Tokens()
	if c.span == nil || !statement.Batch || definesRoutine(tokens) {
		return nil
	}
	if commitsFreely(tokens) {
		return errCommitsFreely
	}
	c.noteLeftovers(tokens)
	if commits := count(tokens, "commit"); commits > 0 {
		return c.whileOpen(ctx, ownDepth+strings.Repeat("; BEGIN TRANSACTION", commits))
	}
	return nil
}
