package spec

import (
	"slices"
	"strings"
)

var (
	secretWords = []string{"passw", "passphrase", "pwd", "secret", "token", "credential", "apikey", "accesskey", "privatekey", "accountkey"}
	wordBreaks  = strings.NewReplacer("_", "", "-", "", ".", "", " ", "")
)

// NamesSecret reports whether a parameter, variable, column or property is named like a secret.
func NamesSecret(name string) bool {
	name = strings.ToLower(name)
	joined := wordBreaks.Replace(name)
	return slices.ContainsFunc(secretWords, func(word string) bool {
		// Joining every name would find "token" in ship_to_kenya.
		return strings.Contains(name, word) || strings.HasSuffix(word, "key") && strings.Contains(joined, word)
	})
}
