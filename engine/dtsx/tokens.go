package dtsx

import (
	"strings"

	"sluice/engine/spec"
)

// token is a piece of an SSIS expression, and the space before it.
type token struct{ space, text string }

var tokenPattern = lazyPattern(`(?s)(\s*)("(?:[^"\\]|\\.)*"|#\{.*?(?:\]|:invalid)\}|#\d+|@?\[[^\]]*\](?:\.\[[^\]]*\])?|@?[\pL_][\pL\pN_@$#]*|\d[\w.]*|\S)`)

func tokenize(text string) (tokens []token) {
	for _, match := range tokenPattern().FindAllStringSubmatch(text, -1) {
		tokens = append(tokens, token{match[1], match[2]})
	}
	return tokens
}

func join(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.space + t.text)
	}
	return strings.TrimSpace(text.String())
}

func (t token) isVariable() bool { return len(t.text) > 1 && t.text[0] == '@' }

func (t token) variable() string { return strings.Trim(t.text, "@[]") }

// literal returns the value of a string.
func (t token) literal() (string, bool) {
	if !strings.HasPrefix(t.text, `"`) {
		return "", false
	}
	value, err := spec.Values{}.Evaluate(t.text)
	if err != nil {
		return "", false
	}
	return value.String(0), true
}

// terms cuts an expression at each + outside brackets, unless it has a ? there.
func terms(tokens []token) (cut [][]token) {
	start := 0
	for i := 0; i < len(tokens); i++ {
		switch tokens[i].text {
		case "(":
			i = closing(tokens, i)
		case "?":
			return [][]token{tokens}
		case "+":
			cut, start = append(cut, tokens[start:i]), i+1
		}
	}
	return append(cut, tokens[start:])
}

// closing returns the position of the bracket that closes one, or else of the last token.
func closing(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].text {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens) - 1
}

func isCast(tokens []token, i int) bool {
	return nth(tokens, i).text == "(" && strings.HasPrefix(strings.ToUpper(nth(tokens, i+1).text), "DT_") && !strings.EqualFold(nth(tokens, i-1).text, "NULL")
}

// operandEnd returns the position after the operand of a cast.
func operandEnd(tokens []token, i int) int {
	for i < len(tokens) {
		switch {
		case isCast(tokens, i):
			i = closing(tokens, i) + 1
		case strings.Contains("-!~.", tokens[i].text):
			i++
		case tokens[i].text == "(":
			return closing(tokens, i) + 1
		case nth(tokens, i+1).text == "(":
			return closing(tokens, i+1) + 1
		default:
			return i + 1
		}
	}
	return len(tokens)
}
