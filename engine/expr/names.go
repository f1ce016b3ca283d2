package expr

import (
	"slices"
	"strings"
)

// Variables lists the keys of the variables that a text mentions, each once. The text need not be sound.
func Variables(text string) []string {
	var keys []string
	l := lexer{text: text}
	for t := l.next(); t.kind != endToken; t = l.next() {
		if t.kind == variableToken && !slices.Contains(keys, t.text) {
			keys = append(keys, t.text)
		}
	}
	return keys
}

// RenameVariable returns a text with each mention of one variable changed to another. The text need not be sound.
func RenameVariable(text, from, to string) string {
	var renamed strings.Builder
	l, done := lexer{text: text}, 0
	for t := l.next(); t.kind != endToken; t = l.next() {
		if t.kind == variableToken && t.text == from {
			renamed.WriteString(text[done:t.start] + VariableName(to))
			done = t.end
		}
	}
	return renamed.String() + text[done:]
}

// Assigned returns the key of the variable that a text such as "@n = @n + 1" sets, or "".
func Assigned(text string) string {
	l := lexer{text: text}
	if target := l.next(); target.kind == variableToken && l.next().is("=") {
		return target.text
	}
	return ""
}

// ClosingBrace returns where the first } is that lies in no string and no bracketed name, or -1.
func ClosingBrace(text string) int {
	l := lexer{text: text}
	for t := l.next(); t.kind != endToken; t = l.next() {
		if t.is("}") {
			return t.start
		}
	}
	return -1
}

// ColumnName returns how an expression refers to a column.
func ColumnName(name string) string {
	_, isType := castTypeNamed(name)
	if upper := strings.ToUpper(name); name != "" && leadingWord(name) == name && !isType && !slices.Contains(reserved, upper) {
		return name
	}
	return "[" + strings.ReplaceAll(name, "]", "]]") + "]"
}

var reserved = []string{"TRUE", "FALSE", "NULL"}

// VariableName returns how an expression refers to a parameter or variable.
func VariableName(key string) string { return "@" + ColumnName(key) }

// AsTemplate spells an expression as text with ${…} in it: @dir + "/" + UPPER(@n) gives ${dir}/${UPPER(@n)}.
// It takes every + to join texts.
func AsTemplate(text string) string {
	tree, err := parse(text, 0)
	if err != nil {
		return "${" + text + "}"
	}
	return tree.asTemplate(text)
}

func (s *syntax) asTemplate(text string) string {
	switch {
	case s.form == binaryForm && s.head.is("+"):
		return s.args[0].asTemplate(text) + s.args[1].asTemplate(text)
	case s.form == leafForm && s.head.kind == textToken:
		return s.head.text
	case s.form == leafForm && s.head.kind == variableToken:
		return "${" + s.head.text + "}"
	}
	return "${" + text[s.start:s.end] + "}"
}
