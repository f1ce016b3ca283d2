package sqlite

import (
	"context"
	"fmt"
	"strings"

	"sluice/engine/connect/sqldb"
)

// runsOutside reports whether a statement cannot run in a transaction, or may do nothing there.
func runsOutside(tokens []sqldb.Token) bool {
	return tokens[0].IsAny("vacuum", "pragma", "attach", "detach")
}

// transactionalPragmas only read, or change what a rollback restores.
var transactionalPragmas = []string{
	"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo", "foreign_key_list",
	"foreign_key_check", "integrity_check", "quick_check", "user_version", "application_id", "optimize",
}

// needsOwnConnection reports whether a statement would fail, do nothing or change other tasks' work in a transaction that they share.
func needsOwnConnection(tokens []sqldb.Token) bool {
	if name := tokens[1:]; tokens[0].Is("pragma") && len(name) > 0 {
		if len(name) > 2 && name[1].Is(".") {
			name = name[2:]
		}
		return !name[0].IsAny(transactionalPragmas...)
	}
	// A pragma may take effect as it is prepared, even to be explained.
	return runsOutside(tokens) || tokens[0].Is("explain") && len(tokens) > 1 && needsOwnConnection(tokens[1:])
}

func (*conn) Lasting(_ context.Context, statement sqldb.Statement) (string, error) {
	if tokens := statement.Tokens(); needsOwnConnection(tokens) {
		return fmt.Sprintf(sqldb.MayLast, strings.ToUpper(tokens[0].Text)), nil
	}
	return "", nil
}
