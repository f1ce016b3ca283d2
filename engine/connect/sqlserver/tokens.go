package sqlserver

import (
	"slices"

	"sluice/engine/connect/sqldb"
)

var lexer = sqldb.Lexer{Quotes: `''""[]`, Letters: "@#$", NestsComments: true}

// Split cuts only at GO, since variables and control flow reach across semicolons.
func (dialect) Split(script string) []sqldb.Statement {
	statements := lexer.Split(script, func([]sqldb.Token) bool { return false })
	for i := range statements {
		s := &statements[i]
		s.SQL = withExec(s.SQL, s.Tokens())
		tokens := s.Tokens()
		for tokens[len(tokens)-1].Is(";") {
			tokens = tokens[:len(tokens)-1]
		}
		if s.Outputs, s.Batch = outputsOf(tokens), !isOneQuery(tokens); !s.Batch {
			s.SQL = s.SQL[:tokens[len(tokens)-1].End()]
		}
	}
	return statements
}

// statementWords start a statement that is not a query, or make a query write.
var statementWords = []string{
	";", "exec", "execute", "insert", "update", "delete", "merge", "into", "declare", "set", "create", "alter", "drop",
	"truncate", "if", "while", "begin", "commit", "rollback", "print", "use", "waitfor", "raiserror", "dbcc", "return",
}

func isOneQuery(tokens []sqldb.Token) bool {
	queries := 0
	for i, token := range tokens {
		if token.Depth == 0 && token.IsAny(statementWords...) {
			return false
		}
		if token.Depth == 0 && token.Is("select") && (i == 0 || !tokens[i-1].IsAny("union", "all", "except", "intersect")) {
			queries++
		}
	}
	return queries <= 1 && tokens[0].IsAny("select", "with", "(")
}

// outputsOf lists the markers that are written "? OUTPUT" in a call, or "? =" where a variable would be set.
func outputsOf(tokens []sqldb.Token) (outputs []int) {
	for at, number := range sqldb.NumberedMarkers(tokens) {
		after := afterMarker(tokens, at)
		if at == 0 || after == len(tokens) || tokens[at].Depth > 0 {
			continue
		}
		clause := clauseOf(tokens[:at])
		startsItem := tokens[at-1].IsAny("exec", "execute", "set", "select") || tokens[at-1].Is(",") && clause.IsAny("select", "set")
		if startsItem && tokens[after].Is("=") || clause.IsAny("exec", "execute") && tokens[after].IsAny("output", "out") {
			outputs = append(outputs, number-1)
		}
	}
	slices.Sort(outputs)
	return slices.Compact(outputs)
}

// afterMarker returns the position of the token that follows a marker and its number.
func afterMarker(tokens []sqldb.Token, at int) int {
	if _, numbered := sqldb.NumberAfter(tokens, at); numbered {
		return at + 2
	}
	return at + 1
}

// clauseOf returns the word that starts the last clause outside brackets.
func clauseOf(tokens []sqldb.Token) sqldb.Token {
	for _, token := range slices.Backward(tokens) {
		if token.Depth == 0 && (token.IsAny(statementWords...) || token.IsAny("select", "from", "where", "by", "having")) {
			return token
		}
	}
	return sqldb.Token{}
}

func count(tokens []sqldb.Token, words ...string) (n int) {
	for _, token := range tokens {
		if token.IsAny(words...) {
			n++
		}
	}
	return n
}

// definesRoutine reports whether a batch only stores the statements in it.
func definesRoutine(tokens []sqldb.Token) bool {
	kind := slices.IndexFunc(tokens, func(t sqldb.Token) bool { return !t.IsAny("create", "or", "alter") })
	return kind > 0 && tokens[kind].IsAny("procedure", "proc", "function", "trigger", "view")
}

// commitsFreely reports whether a batch has a loop, and a COMMIT with no BEGIN TRANSACTION to go with it.
func commitsFreely(tokens []sqldb.Token) bool {
	return count(tokens, "while", "goto") > 0 && hasUnmatchedCommit(tokens)
}

func hasUnmatchedCommit(tokens []sqldb.Token) bool {
	begins := 0
	for i := 1; i < len(tokens); i++ {
		if tokens[i-1].Is("begin") && tokens[i].IsAny("tran", "transaction") {
			begins++
		}
	}
	return count(tokens, "commit") > begins
}

// nameLength returns how many tokens the dotted name has that they start with.
func nameLength(tokens []sqldb.Token) int {
	end := 1
	for end < len(tokens) && (tokens[end].Is(".") || tokens[end-1].Is(".")) {
		end++
	}
	return end
}
