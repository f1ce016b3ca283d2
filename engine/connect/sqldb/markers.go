package sqldb

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Marker is one value that a statement takes.
type Marker struct {
	// Number counts from 1.
	Number int
	// Name is the column that the value seems to be for, or empty.
	Name string
}

// String returns the marker as in "1: Price".
func (m Marker) String() string {
	if m.Name == "" {
		return strconv.Itoa(m.Number)
	}
	return fmt.Sprintf("%d: %s", m.Number, m.Name)
}

// mostMarkers is more than any database takes, and keeps a mistyped ?99999999999 from being listed.
const mostMarkers = 1 << 16

// numberedMarkers yields the position of each ? and its number. As in SQLite, ?3 stands for the third value and ? for the next.
func numberedMarkers(tokens []Token) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		highest := 0
		for i, token := range tokens {
			if !token.Is("?") {
				continue
			}
			number := highest + 1
			if i+1 < len(tokens) && tokens[i+1].Offset == token.End() {
				if written, err := strconv.Atoi(tokens[i+1].Text); err == nil {
					number = max(1, min(written, mostMarkers))
				}
			}
			if highest = max(highest, number); !yield(i, number) {
				return
			}
		}
	}
}

func countMarkers(tokens []Token) (count int) {
	for _, number := range numberedMarkers(tokens) {
		count = max(count, number)
	}
	return count
}

// MarkerList returns the values that the statement takes, in order.
func (s Statement) MarkerList() []Marker {
	markers := make([]Marker, s.Markers)
	for i := range markers {
		markers[i].Number = i + 1
	}
	tokens := slices.Collect(s.lexer.Tokens(s.SQL))
	for at, number := range numberedMarkers(tokens) {
		if marker := &markers[number-1]; marker.Name == "" {
			marker.Name = nameFor(tokens, at)
		}
	}
	return markers
}

// nameFor finds the column that a marker is set against, as in "Price = ?" or "(Title, Price) VALUES (?, ?)".
func nameFor(tokens []Token, at int) string {
	if before := skipOperator(tokens, at-1); before >= 0 && before < at-1 {
		return nameIn(tokens[before])
	}
	open, place := listAround(tokens, at)
	before := skipOperator(tokens, open-1)
	if before < 0 || before == open-1 {
		return ""
	}
	if !tokens[before].Is(")") {
		if tokens[open-1].Is("values") {
			// No columns are listed, and this is the table.
			return ""
		}
		return nameIn(tokens[before])
	}
	for i := before - 1; i >= 0; i-- {
		if start, position := listAround(tokens, i); position == place && start >= 0 && !tokens[i].Is(",") {
			return nameIn(tokens[i])
		} else if i <= start+1 {
			break
		}
	}
	return ""
}

var operatorParts = []string{"=", "<", ">", "!", "+", "-", "is", "not", "like", "in", "between", "values"}

// skipOperator goes back from a position to the first token that is not part of an operator.
func skipOperator(tokens []Token, at int) int {
	for at >= 0 && slices.ContainsFunc(operatorParts, tokens[at].Is) {
		at--
	}
	return at
}

// listAround returns the position of the bracket that encloses a token, or -1, and the number of commas between them.
func listAround(tokens []Token, at int) (open, commas int) {
	depth := 0
	for open = at - 1; open >= 0; open-- {
		switch token := tokens[open]; {
		case token.Is(")"):
			depth++
		case token.Is("(") && depth == 0:
			return open, commas
		case token.Is("("):
			depth--
		case token.Is(",") && depth == 0:
			commas++
		}
	}
	return -1, commas
}

// nameIn returns the name that a token spells, or "" if it is not one.
func nameIn(token Token) string {
	switch first := token.Text[0]; {
	case first >= '0' && first <= '9' || first == '\'':
		return ""
	case isWordByte(first):
		return token.Text
	}
	return token.Text[1:max(len(token.Text)-1, 1)]
}

// gist returns the statement's first words, as in "UPDATE Books".
func (s Statement) gist() string {
	const mostWords = 4
	var words []string
	for _, word := range strings.Fields(s.SQL) {
		word, _, bracket := strings.Cut(word, "(")
		if len(words) == mostWords || slices.Contains([]string{"set", "where", "values", "select"}, strings.ToLower(word)) {
			break
		}
		if words = append(words, word); bracket {
			break
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
