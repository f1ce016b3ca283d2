package sqlserver

import (
	"context"
	"database/sql/driver"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// searcher copies the keys to a staging table and joins that, so that their number meets no limit on parameters.
type searcher struct {
	conn  *conn
	keys  *sqldb.SearchKeys
	stage *stageTable
	// selecting returns the batch that reads the relation, with something before its columns and after its name.
	selecting func(top, where string) string
	sql       string
	values    []driver.NamedValue
}

// reference is a relation as what goes before a SELECT and after its FROM.
type reference struct {
	with, from string
	fields     []field
}

func (c *conn) Searcher(ctx context.Context, relation sqldb.Relation, columns column.Schema, keys []int) (sqldb.Searcher, string, error) {
	b, declare, values, err := c.bind(ctx, relation.Query, relation.Arguments)
	if err != nil {
		return nil, "", err
	}
	r, declined, err := c.referenceTo(ctx, relation, b)
	if r == nil {
		return nil, declined, err
	}
	keyColumns := columns.Pick(keys)
	fields, err := c.pick(ctx, r.fields, keyColumns)
	if err != nil {
		return nil, "", err
	}
	s := &searcher{conn: c, values: values}
	if s.keys, declined = sqldb.NewSearchKeys(storedOf(fields), keyColumns.Types(), func(part int) bool { return fields[part].hasEquals() }); s.keys == nil {
		return nil, declined, nil
	}
	var searched []field
	var tests []string
	for i, part := range s.keys.Parts {
		f := fields[part]
		searched, tests = append(searched, f), append(tests, fmt.Sprintf("t.%s = %s", quote(f.name), f.valueOf("s."+stagedName(i))))
	}
	s.stage, err = c.newStageTable(ctx, searched)
	list := sqldb.QuoteAll(func(name string) string { return "t." + quote(name) }, columns)
	s.selecting = func(top, where string) string {
		b.sql = fmt.Sprintf("%sSELECT %s%s FROM %s AS t%s", r.with, top, list, r.from, where)
		return declare + b.call()
	}
	s.sql = s.selecting("", fmt.Sprintf(" WHERE EXISTS (SELECT 1 FROM %s AS s WHERE %s)", s.stage.name, strings.Join(tests, " AND ")))
	return s, "", err
}

var markerVariable = regexp.MustCompile(markerPrefix + `\d+`)

func (c *conn) referenceTo(ctx context.Context, relation sqldb.Relation, b *bound) (r *reference, declined string, err error) {
	if relation.Table != "" {
		t, err := c.describeTable(ctx, relation.Table)
		if err != nil {
			return nil, "", err
		}
		return &reference{from: t.sql, fields: t.fields}, "", nil
	}
	if relation.Query.Batch {
		return nil, "it is more than a SELECT, which a filter cannot be added to", nil
	}
	with, query := nestable(b.sql)
	r = &reference{with: with, from: "(\n" + query + "\n)"}
	// NULLs of their types stand in for the markers, which not every server can describe.
	probe := markerVariable.ReplaceAllStringFunc(r.with+"SELECT * FROM "+r.from+" AS t", func(name string) string {
		if number, _ := strconv.Atoi(name[len(markerPrefix):]); number >= 1 && number <= len(b.parameters) {
			return fmt.Sprintf("CAST(NULL AS %s)", b.parameters[number-1].sqlType)
		}
		return name
	})
	err = c.probe(ctx, func(c *conn) (err error) {
		r.fields, _, err = c.describeResult(ctx, &bound{sql: probe})
		return err
	})
	if isRefusal(err) || err == nil && r.fields == nil {
		return nil, "the server cannot put a filter around it; give each of its columns a name of its own", nil
	} else if err != nil {
		return nil, "", err
	}
	return r, "", nil
}

// nestable splits a query into its WITH clause, which cannot be nested, and the rest without an ORDER BY that only sorts.
func nestable(sql string) (with, query string) {
	tokens := slices.Collect(lexer.Tokens(sql))
	outermost := func(words ...string) int {
		return slices.IndexFunc(tokens, func(t sqldb.Token) bool { return t.Depth == 0 && t.IsAny(words...) })
	}
	start, end := 0, len(sql)
	if main := outermost("select"); main > 0 && tokens[0].Is("with") {
		start = tokens[main].Offset
	}
	if order := outermost("order"); order >= 0 && outermost("top", "offset", "for", "option") < 0 {
		end = tokens[order].Offset
	}
	return sql[:start], sql[start:end]
}

func (*searcher) MaxKeys() int { return 1 << 16 }

func (s *searcher) Search(ctx context.Context, parts []*column.Vector, rows []int32) (sqldb.Rows, error) {
	rows = s.keys.Fit(parts, rows)
	if err := s.stage.fill(ctx, s.keys.Vectors, rows); err != nil {
		return nil, err
	}
	return s.conn.first(ctx, s.sql, s.values)
}

func (s *searcher) Head(ctx context.Context, limit int) (sqldb.Rows, error) {
	return s.conn.first(ctx, s.selecting(fmt.Sprintf("TOP %d ", limit), ""), s.values)
}
