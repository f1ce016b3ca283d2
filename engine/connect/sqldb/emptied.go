package sqldb

import (
	"slices"
	"strings"
)

// Empties lists the tables that the script deletes every row of, as the table setting would spell them.
func (s *Script) Empties() (tables []string) {
	for _, statement := range s.statements {
		tokens := statement.Tokens()
		if tokens[0].IsAny("create", "alter", "grant", "revoke", "deny") && slices.ContainsFunc(tokens, isRoutineWord) {
			continue
		}
		for i, token := range tokens {
			switch rest := tokens[i+1:]; {
			case token.Depth > 0:
			case token.Is("truncate"):
				tables = append(tables, truncated(rest)...)
			case token.Is("delete") && (i == 0 || !tokens[i-1].IsAny("on", "then")):
				tables = append(tables, deletedWhole(rest)...)
			}
		}
	}
	return tables
}

func isRoutineWord(t Token) bool {
	return t.IsAny("procedure", "proc", "function", "trigger", "rule", "policy", "to")
}

func truncated(tokens []Token) (tables []string) {
	for more := true; more; more = startsWith(tokens, ",") {
		if startsWith(tokens, "table", ",") {
			tokens = tokens[1:]
		}
		var name []Token
		if name, tokens = cutTable(tokens); name != nil {
			tables = append(tables, settingFor(name))
		}
	}
	return tables
}

// deletedWhole returns the table of a DELETE, unless anything chooses among its rows.
func deletedWhole(tokens []Token) []string {
	if startsWith(tokens, "from") {
		tokens = tokens[1:]
	}
	name, rest := cutTable(tokens)
	if name == nil || name[0].Is("top") {
		return nil
	}
	// In T-SQL the next statement may follow without a semicolon.
	for _, token := range rest {
		if token.Depth == 0 && token.IsAny("where", "using", "from", "limit") {
			return nil
		} else if token.IsAny(";", "insert", "update", "delete", "truncate", "select", "exec", "execute", "merge", "if", "set", "declare") {
			break
		}
	}
	return []string{settingFor(name)}
}

func settingFor(name []Token) string {
	var setting strings.Builder
	for _, token := range name {
		if part := token.Name(); token.Is(".") || !strings.ContainsAny(part, `."[`) {
			setting.WriteString(part)
		} else {
			setting.WriteString(`"` + strings.ReplaceAll(part, `"`, `""`) + `"`)
		}
	}
	return setting.String()
}
