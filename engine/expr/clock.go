package expr

import "strings"

// ReadsClock reports whether a text may call for the time, and so give another value in a later run.
func ReadsClock(text string) bool {
	text = strings.ToUpper(text)
	return strings.Contains(text, "GETDATE") || strings.Contains(text, "GETUTCDATE")
}
