package sqlite

import (
	"context"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// anyNumber is bound as an integer if it is whole, and otherwise as a real, just as SQLite reads text that has a point.
var anyNumber = column.Type{Kind: column.Decimal, Precision: column.MaxPrecision, Scale: 18}

// markersOf binds each value as it comes, except a file's text with a decimal comma or a date order of its own.
// SQLite infers no types, and would store 7,5 as text or add it as 7. So the statement must show what is meant.
func (c *conn) markersOf(ctx context.Context, statement sqldb.Statement, inputs column.Schema) []sqldb.Stored {
	markers := make([]sqldb.Stored, len(inputs))
	for i, input := range inputs {
		markers[i].Column = input
	}
	if !slices.ContainsFunc(inputs, func(input column.Column) bool { return input.Spelling != column.Format{} }) {
		return markers
	}
	// A table that cannot be described has no columns to go by.
	table, _ := c.Describe(ctx, sqldb.Relation{Table: statement.ChangedTable(), Writing: true})
	ownNumbers := func(marker int) bool { return inputs[marker].Spelling.Mark == ',' || inputs[marker].Spelling.Disputed }
	ownDates := func(marker int) bool { return inputs[marker].Spelling.Order != column.AnyOrder }
	tokens, listed := statement.Tokens(), statement.MarkerList(nil)
	for at, number := range sqldb.NumberedMarkers(tokens) {
		marker, before, after := number-1, tokens[at-1].Text, operatorAfter(tokens, at)
		var against column.Type
		if position := table.Columns.Find(listed[marker].Name); position >= 0 {
			against = table.Columns[position].Type
		}
		switch {
		case strings.EqualFold(before, "like") || before == "|" || after == "||":
		case ownNumbers(marker) && (against.Kind.Numeric() || slices.Contains(arithmetic, before) || slices.Contains(arithmetic, after)):
			markers[marker].Type = anyNumber
		case ownDates(marker) && against.Kind.Dated():
			markers[marker].Type = against
		}
	}
	for _, store := range statement.Stores() {
		position := store.PositionIn(table.Columns.Names())
		if (ownNumbers(store.Marker) || ownDates(store.Marker)) && position >= 0 && !table.Traits[position].Untyped {
			markers[store.Marker].Type = table.Columns[position].Type
		}
	}
	return markers
}

var arithmetic = []string{"+", "-", "*", "/", "%"}

// operatorAfter returns what follows the marker in a position, with both characters of || and of JSON's ->.
func operatorAfter(tokens []sqldb.Token, at int) (operator string) {
	if _, numbered := sqldb.NumberAfter(tokens, at); numbered {
		at++
	}
	rest := tokens[at+1:]
	if len(rest) > 0 {
		operator = rest[0].Text
	}
	if len(rest) > 1 && rest[1].IsAny("|", ">") {
		operator += rest[1].Text
	}
	return operator
}
