package main

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// steers reports whether a character could make a terminal act, or show a line in another order than it has.
func steers(r rune) bool {
	const firstEmbedding, lastOverride, firstIsolate, lastIsolate = '\u202a', '\u202e', '\u2066', '\u2069'
	return unicode.IsControl(r) && r != '\n' && r != '\t' || firstEmbedding <= r && r <= lastOverride || firstIsolate <= r && r <= lastIsolate
}

// write prints text in which names and values from files cannot steer the terminal.
func write(w io.Writer, format string, args ...any) {
	_, _ = io.WriteString(w, strings.Map(func(r rune) rune {
		if steers(r) {
			return utf8.RuneError
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

// oneLine and indented keep a name or message from starting a line that would pass for the program's own.
func oneLine(name string) string { return strings.ReplaceAll(name, "\n", " ") }

func indented(message string) string { return strings.ReplaceAll(message, "\n", "\n    ") }

// inert returns the same JSON with escapes for the characters that steer, most of which its encoder leaves as they are.
func inert(encoded []byte) []byte {
	escaped := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if steers(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}
