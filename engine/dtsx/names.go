package dtsx

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// names hands out names that differ in more than case. It has the last number that each was tried with.
type names map[string]int

func (n names) has(name string) bool { return n[strings.ToLower(name)] > 0 }

func (n names) add(name string) { n[strings.ToLower(name)] = max(n[strings.ToLower(name)], 1) }

// claim takes a name, numbered if need be.
func (n names) claim(wanted, fallback string) string {
	return n.claimAmong(cmp.Or(strings.TrimSpace(printable(wanted)), fallback), "%s %d", nil)
}

func (n names) claimAmong(wanted, numbered string, others names) string {
	name, key := wanted, strings.ToLower(wanted)
	for n.has(name) || others.has(name) {
		n[key] = max(n[key], 1) + 1
		name = fmt.Sprintf(numbered, wanted, n[key])
	}
	n.add(name)
	return name
}

// printable keeps control characters out of a name, and so out of terminals, and a name from being taken for ${…}.
func printable(text string) string {
	return strings.ReplaceAll(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text), "${", "$ {")
}

// plain returns a text as a setting spells it.
func plain(text string) string { return strings.ReplaceAll(text, "${", "$${") }
