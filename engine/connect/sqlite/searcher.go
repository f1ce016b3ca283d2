package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math/bits"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// searcher finds rows with IN. That gives every match only where equal keys are
// stored alike: 42 does not find the text '042', though the Lookup joins them.
type searcher struct {
	conn *conn
	// query is the statement up to its list of keys.
	query string
	// selection is the same with no filter.
	selection string
	relation  sqldb.Relation
	// parts has the positions, among the key parts, of those that are searched by.
	parts     []int
	arguments []driver.NamedValue
}

// strays has, for each kind that is stored one way, the test for a value stored
// another. SQLite sorts numbers before text and text before blobs, so an index answers it.
var strays = map[column.Kind]string{column.Int: ">= ''", column.Text: "< ''", column.Bytes: "< x''"}

func (c *conn) Searcher(ctx context.Context, relation sqldb.Relation, columns column.Schema, keys []int) (sqldb.Searcher, string, error) {
	stored, err := c.columnsOf(ctx, relation)
	if err != nil {
		return nil, "", err
	}
	with, from := source(relation, stored)
	s := &searcher{conn: c, relation: relation}
	var searched column.Schema
	var declined string
	for part, position := range keys {
		key := columns[position]
		test, searchable := strays[key.Type.Kind]
		if !searchable {
			declined = fmt.Sprintf("SQLite can store equal %s keys in different ways", key.Type.Kind)
			continue
		}
		test = quote(key.Name) + " " + test
		if t, _ := typeOf(declarationOf(stored, key.Name)); t.Kind == column.Decimal {
			// Reading takes a real that is a hair off a whole number for that number, and IN does not.
			test += fmt.Sprintf(" OR typeof(%s) = 'real'", quote(key.Name))
		}
		found, err := c.all(ctx, fmt.Sprintf("%sSELECT 1 FROM %s WHERE %s LIMIT 1", with, from, test), bind(nil, relation.Arguments, 0)...)
		if err != nil {
			return nil, "", err
		}
		if len(found) > 0 {
			declined = fmt.Sprintf("its column %s holds values that are not stored as %s", key.Name, key.Type.Kind)
			continue
		}
		s.parts, searched = append(s.parts, part), append(searched, key)
	}
	if s.parts == nil {
		return nil, declined, nil
	}
	// SQLite uses an index for several columns only if the list is a SELECT.
	var listed []string
	for i := range searched {
		listed = append(listed, fmt.Sprintf("column%d", i+1))
	}
	s.selection = fmt.Sprintf("%sSELECT %s FROM %s", with, sqldb.QuoteAll(quote, columns), from)
	s.query = fmt.Sprintf("%s WHERE (%s) IN (SELECT %s FROM (VALUES ", s.selection, sqldb.QuoteAll(quote, searched), strings.Join(listed, ", "))
	return s, "", nil
}

func (s *searcher) MaxKeys() int {
	const mostValues = 16384
	return 1 << (bits.Len(uint(min(mostValues/len(s.parts), 4096))) - 1)
}

func (s *searcher) Search(ctx context.Context, parts []*column.Vector, rows []int32) (sqldb.Rows, error) {
	// Repeating the last key up to a power of two lets a few prepared statements serve all counts.
	count := 1 << bits.Len(uint(len(rows)-1))
	statement, err := s.conn.prepare(s.query + tuples(count, len(s.parts)) + "))")
	if err != nil {
		return nil, err
	}
	s.arguments = bind(s.arguments[:0], s.relation.Arguments, 0)
	for i := range count {
		for _, part := range s.parts {
			s.arguments = bind(s.arguments, parts[part:part+1], int(rows[min(i, len(rows)-1)]))
		}
	}
	return s.conn.rawRows(statement.QueryContext(ctx, s.arguments))
}

func (s *searcher) Head(ctx context.Context, limit int) (sqldb.Rows, error) {
	return s.conn.query(ctx, fmt.Sprintf("%s LIMIT %d", s.selection, limit), s.relation.Arguments)
}
