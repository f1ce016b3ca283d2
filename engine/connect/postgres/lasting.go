package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/engine/connect/sqldb"
)

// undoable are the first words of the statements that a rollback undoes, but for what lastingWord finds in them.
var undoable = []string{
	"select", "with", "values", "table", "(", "insert", "update", "delete", "merge", "truncate", "create", "alter", "drop", "comment", "grant", "revoke",
	"begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release", "set", "reset", "show", "lock", "refresh", "declare", "fetch", "close",
}

func lastingWord(tokens []sqldb.Token) (word string) {
	switch {
	case !tokens[0].IsAny(undoable...):
		return tokens[0].Text
	case len(tokens) > 1 && tokens[0].IsAny("create", "alter", "drop", "commit", "rollback") && tokens[1].IsAny("database", "tablespace", "system", "subscription", "prepared"):
		return tokens[0].Text + " " + tokens[1].Text
	case len(tokens) > 1 && tokens[0].Is("set") && tokens[1].Is("transaction"):
		return "set transaction"
	case !tokens[0].Is("refresh") && slices.ContainsFunc(tokens, func(t sqldb.Token) bool { return t.Is("concurrently") }):
		return "concurrently"
	}
	return ""
}

// calledNames lists the names that may be those of functions which running the statement calls.
func calledNames(tokens []sqldb.Token) (names []string) {
	defines := slices.ContainsFunc(tokens[:min(4, len(tokens))], func(t sqldb.Token) bool { return t.IsAny("function", "procedure", "trigger") })
	if tokens[0].IsAny("drop", "grant", "revoke", "comment") || tokens[0].IsAny("create", "alter") && defines {
		return nil
	}
	for i := 1; i+1 < len(tokens); i++ {
		if name := tokens[i].Name(); tokens[i+1].Is("(") && !tokens[i-1].IsAny("into", "table", "references") {
			if name == tokens[i].Text {
				name = strings.ToLower(name)
			}
			names = append(names, name)
		}
	}
	return names
}

// Lasting takes any function that is declared VOLATILE, as setval and dblink are and a user's is by default, to do anything.
func (c *conn) Lasting(ctx context.Context, statement sqldb.Statement) (string, error) {
	tokens := statement.Tokens()
	if word := strings.ToUpper(lastingWord(tokens)); tokens[0].IsAny("call", "do", "execute") {
		return fmt.Sprintf(sqldb.MayCommit, word), nil
	} else if word != "" {
		return fmt.Sprintf(sqldb.MayLast, word), nil
	}
	names := calledNames(tokens)
	if names == nil {
		return "", nil
	}
	const harmless = "{nextval,currval,lastval,random,random_normal,clock_timestamp,timeofday,gen_random_uuid,uuidv4,uuidv7,uuid_generate_v4,pg_sleep,set_config,system,bernoulli}"
	found, err := c.all(ctx, `SELECT proname FROM pg_proc WHERE provolatile = 'v' AND proname = ANY (string_to_array($1, E'\n')::name[]) AND proname <> ALL ($2::name[]) LIMIT 1`,
		strings.Join(names, "\n"), harmless)
	if len(found) == 0 {
		return "", err
	}
	return fmt.Sprintf(sqldb.MayLast, "a call of "+found[0][0]), err
}
