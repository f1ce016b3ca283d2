package sqldb

import (
	"slices"
)

// Acts implements flow.Acting. Functions do not count, since a session that only reads refuses their writes.
func (d *dataset) Acts() bool {
	query := d.relation.Query
	tokens := query.Tokens()
	if len(tokens) == 0 {
		return false
	}
	for i, token := range tokens {
		takesNumber := i > 0 && token.Is("value") && tokens[i-1].Is("next")
		if takesNumber || token.IsAny("into", "insert", "update", "delete", "merge", "exec", "execute", "openquery", "openrowset", "dblink", "dblink_exec") {
			return true
		}
	}
	return query.Batch || !tokens[0].IsAny("select", "with", "values", "table") && !tokens[0].Is("(")
}

// OnlyReads reports whether the script surely changes nothing: it is queries that call no function but the usual aggregates.
func (s *Script) OnlyReads() bool {
	return !slices.ContainsFunc(s.statements, func(statement Statement) bool {
		tokens := statement.Tokens()
		for i, token := range tokens {
			calls := i > 0 && token.Is("(") && nameIn(tokens[i-1]) != "" && !tokens[i-1].IsAny(plainCalls...)
			if calls || token.IsAny("into", "insert", "update", "delete", "merge", "next", "share") {
				return true
			}
		}
		return statement.Batch || !tokens[0].IsAny("select", "with", "values")
	})
}

var plainCalls = []string{
	"count", "sum", "min", "max", "avg", "coalesce", "cast", "nullif",
	"select", "as", "from", "join", "on", "where", "and", "or", "not", "in", "exists", "values", "over", "top",
}

// ReachesOut reports whether the script may use files, or databases other than its own.
func (s *Script) ReachesOut() bool {
	return slices.ContainsFunc(s.statements, func(statement Statement) bool {
		tokens := statement.Tokens()
		return tokens[0].IsAny("attach", "vacuum", "copy", "call", "do") || slices.ContainsFunc(tokens, func(t Token) bool {
			return t.IsAny("exec", "execute", "bulk", "openrowset", "openquery", "opendatasource", "backup", "restore", "database", "dblink", "dblink_exec")
		})
	})
}
