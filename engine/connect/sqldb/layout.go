package sqldb

import (
	"slices"
)

// Order is how far a table can tell in which order its rows are written. Constraints are checked
// as a statement ends, so a row's fate could otherwise depend on which others share its batch.
type Order uint8

// The orders.
const (
	AnyOrder Order = iota
	// UpdatesInOrder is for a unique value that one row may give up and another take.
	UpdatesInOrder
	// RowByRow is for a table whose rows refer to each other.
	RowByRow
)

// Layout is what a server says of a table's indexes and constraints.
type Layout struct {
	// IsTable is false for a view or synonym, whose indexes are not its own.
	IsTable, RefersToItself bool
	// Unique names the columns of unique indexes, with "" for an expression or a filter.
	Unique []string
	// Leading names the first column of each index that covers every row.
	Leading []string
}

// Add takes one row of a server's answer: the word table, self, unique or leading, and a column.
func (l *Layout) Add(fact, name string) {
	switch fact {
	case "table":
		l.IsTable = true
	case "self":
		l.RefersToItself = true
	case "unique":
		l.Unique = append(l.Unique, name)
	default:
		l.Leading = append(l.Leading, name)
	}
}

// OrderFor returns the order in which the target must be written.
func (l Layout) OrderFor(target *Target) Order {
	if l.RefersToItself {
		return RowByRow
	}
	names := target.Columns.Names()
	for _, name := range l.Unique {
		if position := slices.Index(names, name); name == "" || position >= 0 && !slices.Contains(target.Keys, position) {
			return UpdatesInOrder
		}
	}
	return AnyOrder
}

// RemarkOnKeys says so if no index can find the target's keys.
func (l Layout) RemarkOnKeys(target *Target) {
	if l.IsTable && len(target.Keys) > 0 && !slices.ContainsFunc(target.Keys, func(key int) bool { return slices.Contains(l.Leading, target.Columns[key].Name) }) {
		target.Remark("no index of %s starts with a key column, so every few thousand rows read the whole table; add one to speed this up", target.Table)
	}
}
