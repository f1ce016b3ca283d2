package ui

import (
	"strings"
	"unicode/utf8"
)

// oneLine makes each run of spaces and line ends one space.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// shortened cuts a text to so many letters, its ellipsis among them.
func shortened(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}

// excerpt cuts the start off a long text, so that the query's first word is in view.
func excerpt(text, query string) string {
	word, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(query)), " ")
	before, _, _ := strings.Cut(strings.ToLower(text), word)
	const lead = 12
	if skip := utf8.RuneCountInString(before) - lead; skip > lead {
		return "…" + string([]rune(text)[skip:])
	}
	return text
}
