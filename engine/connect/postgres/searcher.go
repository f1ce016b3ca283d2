package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// searcher sends each part of the keys as an array, after the relation's own arguments.
type searcher struct {
	conn  *conn
	keys  *sqldb.SearchKeys
	wires []uint32
	// selection reads the whole relation, and query just some keys.
	selection, query bound
	formats          []int16
	reading          *reading
}

func (c *conn) Searcher(ctx context.Context, relation sqldb.Relation, columns column.Schema, keys []int) (sqldb.Searcher, string, error) {
	t, err := c.describe(ctx, relation)
	if err != nil {
		return nil, "", err
	}
	keyColumns := columns.Pick(keys)
	fields, err := t.pick(keyColumns)
	if err != nil {
		return nil, "", err
	}
	for i := range fields {
		fields[i].RefuseNUL()
	}
	// A server in another encoding fails a whole query for one key that it cannot spell.
	spellsAll := slices.Contains([]string{"UTF8", "SQL_ASCII"}, c.raw.ParameterStatus("server_encoding"))
	searched, declined := sqldb.NewSearchKeys(storedOf(fields), keyColumns.Types(), func(part int) bool {
		f := fields[part]
		return (f.wire != oidText || f.oid == oidText || f.isLabel) && (spellsAll || f.Type.Kind != column.Text)
	})
	if searched == nil {
		return nil, declined, nil
	}
	s := &searcher{conn: c, keys: searched, formats: make([]int16, len(relation.Arguments))}
	selection := fmt.Sprintf("SELECT %s FROM %s", sqldb.QuoteAll(quote, columns), t.sql)
	whole, err := c.bind(ctx, selection, relation.Arguments)
	if err != nil {
		return nil, "", err
	}
	filtered := *whole.prepared
	s.selection, s.query = *whole, bound{&filtered, slices.Clone(whole.values)}
	var layout sqldb.Layout
	if relation.Table != "" {
		if layout, err = c.layoutOf(ctx, t); err != nil {
			return nil, "", err
		}
	}
	s.query.sql += " WHERE " + s.filter(fields, layout.Leading)
	s.reading, err = c.readingOf(ctx, s.query.columns)
	return s, "", err
}

// filter adds a parameter for each part that is searched by, and returns the test that uses them.
func (s *searcher) filter(fields []field, indexed []string) string {
	var names, arrays []string
	for _, part := range s.keys.Parts {
		f := fields[part]
		s.wires, s.formats, s.query.values = append(s.wires, f.wire), append(s.formats, 1), append(s.query.values, nil)
		name, array := quote(f.Name), arrayParameter(len(s.formats), f.wire)
		if f.isLabel && !strings.HasSuffix(f.cast, "citext") {
			// Casting a key that is none of an enum's labels would fail.
			name += "::text"
		} else if f.wire != f.oid {
			array += "::" + f.cast + "[]"
		}
		names, arrays = append(names, name), append(arrays, array)
	}
	// An index takes ANY's keys in its own order, which is quicker. Without one, each row would be compared with every key.
	if f := fields[s.keys.Parts[0]]; len(names) == 1 && f.wire == f.oid && slices.Contains(indexed, f.Name) {
		return fmt.Sprintf("%s = ANY (%s::%s[])", names[0], arrays[0], f.cast)
	}
	return fmt.Sprintf("(%s) IN (SELECT * FROM unnest(%s))", strings.Join(names, ", "), strings.Join(arrays, ", "))
}

func (*searcher) MaxKeys() int { return 1 << 16 }

func (s *searcher) Search(ctx context.Context, parts []*column.Vector, rows []int32) (sqldb.Rows, error) {
	rows = s.keys.Fit(parts, rows)
	arrays := s.query.values[len(s.query.values)-len(s.wires):]
	for i, oid := range s.wires {
		arrays[i] = appendArray(arrays[i][:0], oid, s.keys.Vectors[i], rows)
	}
	return s.conn.open(ctx, s.reading, true, func(ctx context.Context) *pgconn.ResultReader {
		return s.conn.raw.ExecParams(ctx, s.query.sql, s.query.values, s.query.oids, s.formats, s.reading.formats)
	}), nil
}

func (s *searcher) Head(ctx context.Context, limit int) (sqldb.Rows, error) {
	return s.conn.open(ctx, s.reading, true, func(ctx context.Context) *pgconn.ResultReader {
		return s.conn.raw.ExecParams(ctx, fmt.Sprintf("%s LIMIT %d", s.selection.sql, limit), s.selection.values, s.selection.oids, nil, s.reading.formats)
	}), nil
}
