package sqldb

import (
	"iter"
	"slices"

	"sluice/engine/column"
)

// Store is a marker whose value a statement puts in a column as it is. A server would round
// such a value without a word, and does not always say which type it expects.
type Store struct {
	Marker int
	// Table is as the SQL spells it. Column is empty in an INSERT that lists none, where Position tells.
	Table, Column string
	Position      int
}

// PositionIn returns which of its table's columns stores the marker, or -1.
func (s Store) PositionIn(names []string) int {
	if s.Column != "" {
		return column.FindName(names, s.Column)
	}
	if s.Position >= len(names) {
		return -1
	}
	return s.Position
}

// Stores lists the markers that are a whole value of an INSERT or an UPDATE, also inside a MERGE.
func (s Statement) Stores() (stores []Store) {
	tokens := s.Tokens()
	numbers := map[int]int{}
	for at, number := range NumberedMarkers(tokens) {
		numbers[tokens[at].Offset] = number
	}
	table := ""
	add := func(value []Token, column string, position int) {
		if len(value) == 2 {
			if _, numbered := NumberAfter(value, 0); numbered {
				value = value[:1]
			}
		}
		if len(value) == 1 && value[0].Is("?") {
			stores = append(stores, Store{numbers[value[0].Offset] - 1, table, column, position})
		}
	}
	for at, token := range tokens {
		rest := tokens[at+1:]
		inserts := token.Is("insert") || token.Is("replace") && startsWith(rest, "into")
		if !inserts && !token.IsAny("update", "merge") {
			continue
		}
		// The actions of MERGE and ON CONFLICT name no table of their own.
		if name, after := cutTable(rest); name != nil {
			table, rest = s.SQL[name[0].Offset:name[len(name)-1].End()], after
		}
		if inserts {
			findInserted(rest, add)
		} else if set := slices.IndexFunc(rest, func(t Token) bool { return t.Is("set") }); token.Is("update") && set >= 0 {
			findAssigned(rest[set+1:], add)
		}
	}
	return stores
}

// ChangedTable returns the bare name of the table that an INSERT, UPDATE or DELETE changes, or "".
func (s Statement) ChangedTable() string {
	tokens := s.Tokens()
	at := slices.IndexFunc(tokens, func(t Token) bool { return t.Depth == 0 && t.IsAny("insert", "replace", "update", "delete") })
	if tokens = tokens[at+1:]; startsWith(tokens, "from") {
		tokens = tokens[1:]
	}
	if name, _ := cutTable(tokens); at >= 0 && name != nil {
		return name[len(name)-1].Name()
	}
	return ""
}

// TablesOf yields each store with its table. It passes over those that cannot be described, such as an alias.
func TablesOf[T any](stores []Store, describe func(name string) (*T, error)) iter.Seq2[Store, *T] {
	return func(yield func(Store, *T) bool) {
		var table *T
		var err error
		for i, store := range stores {
			if i == 0 || store.Table != stores[i-1].Table {
				table, err = describe(store.Table)
			}
			if err == nil && !yield(store, table) {
				return
			}
		}
	}
}

func startsWith(tokens []Token, words ...string) bool {
	return len(tokens) > 0 && tokens[0].IsAny(words...)
}

// cutTable returns the name of the table that the tokens start with, if any, and what follows it and its alias.
func cutTable(tokens []Token) (name, rest []Token) {
	if len(tokens) > 2 && tokens[0].Is("or") {
		// SQLite's way with a conflict, as in INSERT OR IGNORE.
		tokens = tokens[2:]
	}
	if startsWith(tokens, "into", "only") {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 || startsWith(tokens, "set", "values", "(") {
		return nil, tokens
	}
	end := 1
	for end < len(tokens) && (tokens[end].Is(".") || tokens[end-1].Is(".")) {
		end++
	}
	if name, rest = tokens[:end], tokens[end:]; len(rest) > 1 && rest[0].Is("as") {
		rest = rest[2:]
	}
	return name, rest
}

func findInserted(tokens []Token, add func(value []Token, column string, position int)) {
	var columns [][]Token
	if startsWith(tokens, "(") {
		columns, tokens = cutList(tokens[1:])
	}
	addRow := func(tokens []Token) (rest []Token) {
		values, rest := cutList(tokens)
		for i, value := range values {
			if columns == nil {
				add(value, "", i)
			} else if i < len(columns) && len(columns[i]) == 1 {
				add(value, columns[i][0].Name(), i)
			}
		}
		return rest
	}
	if startsWith(tokens, "select") {
		addRow(tokens[1:])
	}
	for word := "values"; startsWith(tokens, word) && startsWith(tokens[1:], "("); word = "," {
		tokens = addRow(tokens[2:])
	}
}

func findAssigned(tokens []Token, add func(value []Token, column string, position int)) {
	items, _ := cutList(tokens)
	for i, item := range items {
		if equals := slices.IndexFunc(item, func(t Token) bool { return t.Is("=") }); equals > 0 && nameIn(item[equals-1]) != "" {
			add(item[equals+1:], item[equals-1].Name(), i)
		}
	}
}

var listEnds = []string{
	")", ";", "from", "where", "returning", "output", "on", "union", "when", "else", "end", "if", "insert", "update", "delete", "select", "set", "exec",
}

// cutList returns the items between commas that the tokens start with, and what follows the token that ends them.
func cutList(tokens []Token) (items [][]Token, rest []Token) {
	start, depth := 0, 0
	for at, token := range tokens {
		switch {
		case token.IsAny("(", "[", "case"):
			depth++
		case depth > 0 && token.IsAny(")", "]", "end"):
			depth--
		case depth == 0 && token.Is(","):
			items, start = append(items, tokens[start:at]), at+1
		case depth == 0 && token.IsAny(listEnds...):
			return append(items, tokens[start:at]), tokens[at+1:]
		}
	}
	return append(items, tokens[start:]), nil
}
