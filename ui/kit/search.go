package kit

import (
	"slices"
	"strings"
)

// ContainsAll reports whether every word of the query occurs in the text, in any case.
func ContainsAll(text, query string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool { return !strings.Contains(text, word) })
}

// Relevance says how well a title fits a query, from 0 for the best, or is -1 if neither it nor the keywords have all its words.
func Relevance(query, title, keywords string) int {
	query, title = strings.ToLower(strings.TrimSpace(query)), strings.ToLower(title)
	return slices.Index([]bool{query == "" || title == query, strings.HasPrefix(title, query), ContainsAll(title, query), ContainsAll(title+" "+keywords, query)}, true)
}
