package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/spec"
)

func (c *conn) Relations(ctx context.Context) (listed []sqldb.Listed, err error) {
	found, err := c.all(ctx, `SELECT name, type FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name COLLATE NOCASE`)
	for _, row := range found {
		listed = append(listed, sqldb.Listed{Name: row[0].(string), Spelling: row[0].(string), View: row[1] == "view"})
	}
	return listed, err
}

// tableColumn is a column as a table or view declares it.
type tableColumn struct {
	name, declared string
	traits         spec.Traits
}

// declarationOf returns the declared type of the named column, or "" if there is none.
func declarationOf(columns []tableColumn, name string) string {
	for _, c := range columns {
		if c.name == name {
			return c.declared
		}
	}
	return ""
}

func (c *conn) tableColumns(ctx context.Context, table string) ([]tableColumn, error) {
	// A lone INTEGER primary key is the row's number, which SQLite supplies.
	found, err := c.all(ctx, `
		WITH info AS (SELECT * FROM pragma_table_xinfo(?) WHERE hidden != 1)
		SELECT name, type, hidden > 1, pk > 0, "notnull" AND dflt_value IS NULL AND hidden = 0,
		       pk > 0 AND upper(type) = 'INTEGER' AND (SELECT max(pk) FROM info) = 1
		FROM info ORDER BY cid`, driver.NamedValue{Ordinal: 1, Value: table})
	if err == nil && len(found) == 0 {
		listed, _ := c.Relations(ctx)
		err = sqldb.NoTable(filepath.Base(c.path), table, listed)
	}
	var columns []tableColumn
	for _, row := range found {
		is := func(i int) bool { return row[i] == int64(1) }
		columns = append(columns, tableColumn{row[0].(string), row[1].(string), spec.Traits{Computed: is(2), Key: is(3), Required: is(4) && !is(5), Numbered: is(5)}})
	}
	return columns, err
}

// queryColumns returns the names and declared types of a query's columns, without running it.
func (c *conn) queryColumns(ctx context.Context, relation sqldb.Relation) ([]tableColumn, error) {
	statement, err := c.raw.Prepare(relation.Query.SQL)
	if err != nil {
		return nil, fmt.Errorf("the query is at fault: %w", c.explain(err))
	}
	readsOnly := statement.(*sqlite3.SQLiteStmt).Readonly()
	if err := statement.Close(); err != nil || !readsOnly {
		return nil, errors.New("the query would change the database; it must only read")
	}
	// Running the query itself would take its first step, which may be all of a sort.
	result, err := c.query(ctx, "SELECT * FROM (\n"+relation.Query.SQL+"\n) LIMIT 0", relation.Arguments)
	if err != nil {
		return nil, fmt.Errorf("the query must be a SELECT: %w", err)
	}
	defer func() { _ = result.Close() }()
	var columns []tableColumn
	for i, name := range resultNames(result.Columns()) {
		columns = append(columns, tableColumn{name: name, declared: result.(*rows).declared[i]})
	}
	return columns, nil
}

// resultNames undoes SQLite's renaming of a subquery's second "id" to "id:1", and then names it as sqldb does.
func resultNames(given []string) []string {
	names := append([]string(nil), given...)
	for i, name := range names {
		if at := strings.LastIndexByte(name, ':'); at > 0 && strings.Trim(name[at+1:], "0123456789") == "" && column.UnusedName(name[:at], names[:i]) != name[:at] {
			names[i] = name[:at]
		}
	}
	return sqldb.ResultNames(names)
}

func (c *conn) columnsOf(ctx context.Context, relation sqldb.Relation) ([]tableColumn, error) {
	if relation.Query.SQL != "" {
		return c.queryColumns(ctx, relation)
	}
	return c.tableColumns(ctx, relation.Table)
}

// source returns what goes before a SELECT and after its FROM to read a relation by its columns' names.
func source(relation sqldb.Relation, columns []tableColumn) (with, from string) {
	if relation.Query.SQL == "" {
		return "", quote(relation.Table)
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = quote(c.name)
	}
	return fmt.Sprintf("WITH sluice_query(%s) AS (\n%s\n) ", strings.Join(names, ", "), relation.Query.SQL), "sluice_query"
}

func (c *conn) Describe(ctx context.Context, relation sqldb.Relation) (spec.Shape, error) {
	var shape spec.Shape
	columns, err := c.columnsOf(ctx, relation)
	if err != nil {
		return shape, err
	}
	var surveys []string
	for _, stored := range columns {
		t, typed := typeOf(stored.declared)
		if stored.traits.Untyped = !typed; !typed {
			surveys = append(surveys, fmt.Sprintf(
				"group_concat(DISTINCT CASE WHEN typeof(%[1]s) = 'integer' AND %[1]s NOT BETWEEN -999999999999999 AND 999999999999999 THEN 'long' ELSE nullif(typeof(%[1]s), 'null') END)", quote(stored.name)))
		}
		shape.Columns, shape.Traits = append(shape.Columns, column.Column{Name: stored.name, Type: t}), append(shape.Traits, stored.traits)
	}
	if surveys == nil || relation.Writing {
		return shape, nil
	}
	// Only all the values can show what a column without a declared type holds.
	with, from := source(relation, columns)
	found, err := c.all(ctx, with+"SELECT "+strings.Join(surveys, ", ")+" FROM "+from, bind(nil, relation.Arguments, 0)...)
	if err != nil {
		return spec.Shape{}, err
	}
	classes := found[0]
	for i, traits := range shape.Traits {
		if traits.Untyped {
			held, _ := classes[0].(string)
			shape.Columns[i].Type, shape.Columns[i].Guess, classes = typeHolding(held), column.GuessFrom(held != ""), classes[1:]
		}
	}
	return shape, nil
}

// typeHolding returns the type for a list of storage classes, where "long" is an integer too long for a float.
func typeHolding(classes string) column.Type {
	has := func(class string) bool { return strings.Contains(classes, class) }
	switch {
	case classes == "blob":
		return column.Of(column.Bytes)
	case classes == "" || has("text") || has("blob") || has("real") && has("long"):
		return column.Of(column.Text)
	case has("real"):
		return column.Of(column.Float)
	}
	return column.Of(column.Int)
}

// Estimate counts a small table, and takes a large one's row numbers to have few gaps.
func (c *conn) Estimate(ctx context.Context, table string) int64 {
	const worthCounting = 1 << 17
	found, err := c.all(ctx, fmt.Sprintf("SELECT (SELECT max(rowid) FROM %[1]s) - (SELECT min(rowid) FROM %[1]s) + 1", quote(table)))
	if err != nil {
		return 0
	}
	span, _ := found[0][0].(int64)
	if span < 0 || span > worthCounting || found[0][0] != nil && span == 0 {
		found, err = c.all(ctx, fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s LIMIT %d)", quote(table), worthCounting))
		if err == nil && found[0][0].(int64) < worthCounting {
			span = found[0][0].(int64)
		}
	}
	return max(span, 1)
}
