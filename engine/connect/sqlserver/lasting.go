package sqlserver

import (
	"context"
	"fmt"
	"strings"

	"sluice/engine/connect/sqldb"
)

// firstWords start a statement. Any other word at the start of a batch is a procedure to call.
var firstWords = append([]string{"select", "with", "(", "throw", "save", "grant", "revoke", "deny", "bulk", "enable", "disable"}, statementWords...)

// lastingWords reach outside the transaction.
var lastingWords = []string{
	"dbcc", "backup", "restore", "kill", "shutdown", "reconfigure", "checkpoint", "setuser", "distributed", "openquery", "openrowset", "opendatasource",
}

func (*conn) Lasting(_ context.Context, statement sqldb.Statement) (string, error) {
	tokens := statement.Tokens()
	if definesRoutine(tokens) {
		return "", nil
	}
	if !tokens[0].IsAny(firstWords...) {
		return fmt.Sprintf(sqldb.MayCommit, "a procedure call"), nil
	}
	if commitsFreely(tokens) {
		return fmt.Sprintf(sqldb.MayCommit, "a loop and an unmatched COMMIT"), nil
	}
	for i, token := range tokens {
		word, rest := strings.ToUpper(token.Text), tokens[i+1:]
		switch {
		case token.IsAny("exec", "execute") && (i == 0 || !tokens[i-1].IsAny("grant", "revoke", "deny")):
			return fmt.Sprintf(sqldb.MayCommit, word), nil
		case token.Is("rollback") && !isToSavepoint(tokens, i):
			return "has ROLLBACK, which would undo the work of earlier tasks too", nil
		case token.IsAny(lastingWords...):
			return fmt.Sprintf(sqldb.MayLast, word), nil
		case len(rest) > 0 && token.IsAny("create", "alter", "drop") && rest[0].IsAny("database", "fulltext", "endpoint", "server", "availability", "event", "resource"),
			len(rest) > 0 && token.Is("alter") && rest[0].Is("sequence"):
			return fmt.Sprintf(sqldb.MayLast, word+" "+strings.ToUpper(rest[0].Text)), nil
		case statement.Batch && i > 0 && tokens[i-1].IsAny("into", "insert", "update", "delete", "from", "merge") && isOnLinkedServer(tokens[i:]):
			return fmt.Sprintf(sqldb.MayLast, "a table on a linked server"), nil
		}
	}
	return "", nil
}

// isToSavepoint reports whether a ROLLBACK names a savepoint that the batch has set.
func isToSavepoint(tokens []sqldb.Token, rollback int) bool {
	for i := 0; i+2 < rollback && rollback+2 < len(tokens); i++ {
		if tokens[i].Is("save") && tokens[i+2].Text == tokens[rollback+2].Text {
			return true
		}
	}
	return false
}

// isOnLinkedServer reports whether the tokens start with a name of four parts.
func isOnLinkedServer(tokens []sqldb.Token) bool {
	return count(tokens[:nameLength(tokens)], ".") >= 3
}
