package enginetest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// State returns all that a failed run must leave as it was: each file, and each table on a server, by name.
func (f Folder) State() map[string]string {
	f.t.Helper()
	state := f.Files()
	quote := func(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
	for name, database := range f.servers {
		for table := range strings.Lines(database.SQL(`SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES
			WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA NOT IN ('pg_catalog', 'information_schema')`)) {
			schema, table, _ := strings.Cut(strings.TrimSuffix(table, "\n"), "|")
			state[fmt.Sprint(name, " ", schema, ".", table)] = Sorted(database.SQL("SELECT * FROM " + quote(schema) + "." + quote(table)))
		}
	}
	return state
}

// Unchanged fails the test if the folder's State is not as it was.
func (f Folder) Unchanged(before map[string]string) {
	f.t.Helper()
	after := f.State()
	either := maps.Clone(before)
	maps.Copy(either, after)
	for name := range either {
		old, existed := before[name]
		if now, exists := after[name]; now != old || exists != existed {
			f.t.Errorf("the run changed %s, which now has %.200q", name, now)
		}
	}
}

// Sorted returns the lines in order, for comparing rows that come in none.
func Sorted(lines string) string { return strings.Join(slices.Sorted(strings.Lines(lines)), "") }
