package sqlserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/spec"
)

func (c *conn) Relations(ctx context.Context) (listed []sqldb.Listed, err error) {
	found, err := c.all(ctx, `
		SELECT s.name, o.name, CASE WHEN o.type = 'V' THEN 1 ELSE 0 END FROM sys.objects AS o JOIN sys.schemas AS s ON s.schema_id = o.schema_id
		WHERE o.type IN ('U', 'V', 'SN') AND o.is_ms_shipped = 0 ORDER BY s.name, o.name`)
	for _, row := range found {
		listed = append(listed, sqldb.ListedIn(row.text(0), row.text(1), row.is(2), quote))
	}
	return listed, err
}

func (*conn) Locate(_ context.Context, table string) (string, error) {
	return sqldb.QuoteParts(quote, sqldb.NameParts(table)), nil
}

// object is a table or procedure as the catalog knows it.
type object struct {
	// sql is its name, id the SQL for its number, and sys the schema of its database's catalog.
	sql, id, sys string
	// listed is false for one that no catalog here has: it is temporary, or on a linked server.
	listed bool
}

func objectNamed(parts []string) object {
	o := object{sql: sqldb.QuoteParts(quote, parts), sys: "sys", listed: len(parts) < 4 && !strings.HasPrefix(parts[len(parts)-1], "#")}
	if o.id = "OBJECT_ID(" + literal(o.sql) + ")"; len(parts) == 3 && parts[0] != "" {
		o.sys = quote(parts[0]) + ".sys"
	}
	return o
}

// table is a table or view, or a query that can stand in the place of one.
type table struct {
	object
	fields []field
	traits []spec.Traits
}

func (c *conn) describeTable(ctx context.Context, name string) (*table, error) {
	t := &table{object: objectNamed(sqldb.NameParts(name))}
	if t.listed {
		if found, err := c.all(ctx, "SELECT "+t.id); err != nil {
			return nil, err
		} else if found[0][0] == nil {
			listed, _ := c.Relations(ctx)
			return nil, sqldb.NoTable(c.dialect.Place(), name, listed)
		}
	}
	selection := &bound{sql: "SELECT TOP 0 * FROM " + t.sql}
	// Only the result itself has the names just as they will come.
	var names []string
	err := c.each(ctx, selection.sql, func(r *rows) error { names = r.Columns(); return nil })
	if err == nil {
		t.fields, t.traits, err = c.describeResult(ctx, selection)
	}
	if err == nil && len(names) != len(t.fields) {
		err = fmt.Errorf("the server does not describe the columns of %s", name)
	}
	for i := 0; i < len(names) && err == nil; i++ {
		t.fields[i].name = names[i]
	}
	return t, err
}

// probe asks something that the server may refuse. On Babelfish that would end the transaction, so it takes another connection.
func (c *conn) probe(ctx context.Context, ask func(*conn) error) error {
	if !c.babelfish {
		return ask(c)
	}
	aside, err := c.dialect.connect(ctx)
	if err != nil {
		return err
	}
	defer aside.Close()
	aside.babelfish = true
	if c.span != nil {
		// The locks may be this very transaction's, so it goes without an answer sooner than wait.
		if err := aside.exec(ctx, "SET LOCK_TIMEOUT 1"); err != nil {
			return err
		}
	}
	return ask(aside)
}

// describeResult asks the server for the columns of a batch's first result, without running it.
func (c *conn) describeResult(ctx context.Context, b *bound) (fields []field, traits []spec.Traits, err error) {
	// These are positions in what the procedure gives.
	const name, nullable, typeID, declared, bytes, precision, scale, collation, userType, identity, computed = 2, 3, 4, 5, 6, 7, 8, 9, 13, 27, 30
	const clrTypeID = 240
	sql := "EXEC sp_describe_first_result_set " + literal(b.sql)
	if b.parameters != nil {
		sql += ", " + literal(b.declarations())
	}
	found, err := c.all(ctx, sql)
	for _, row := range found {
		f := field{name: row.text(name), collation: row.text(collation), notNull: !row.is(nullable)}
		f.sqlType = catalogType(cmp.Or(row.text(declared), row.text(userType)), row.number(bytes), row.number(precision), row.number(scale))
		if row.number(typeID) == clrTypeID {
			f.sqlType = clrType(row.text(userType))
		}
		fields = append(fields, f)
		traits = append(traits, spec.Traits{Identity: row.is(identity), Computed: row.is(computed) || f.is("timestamp"), Padded: f.is("char", "nchar")})
	}
	return fields, traits, err
}

// pick returns the fields of some columns, ready to check values against.
func (c *conn) pick(ctx context.Context, fields []field, columns column.Schema) ([]field, error) {
	positions, err := columns.Locate(namesIn(fields), "the table")
	picked := make([]field, len(positions))
	for i, position := range positions {
		picked[i] = fields[position]
	}
	return picked, errors.Join(err, c.addTextLimits(ctx, picked))
}

// describeQuery runs a query if that is the only way to learn its columns, as when it uses temporary tables or dynamic SQL.
func (c *conn) describeQuery(ctx context.Context, relation sqldb.Relation) (fields []field, err error) {
	ask := func(c *conn) (err error) {
		fields, _, err = c.describeResult(ctx, newBound(relation.Query, column.TypesOf(relation.Arguments)))
		return err
	}
	switch {
	case c.babelfish && relation.Query.Batch:
		// Asking Babelfish to describe a batch can crash it.
	case c.span != nil:
		err = c.probe(ctx, ask)
	default:
		err = ask(c)
	}
	if err == nil && fields != nil || err != nil && !isRefusal(err) {
		return fields, err
	}
	if err := c.readyToTry(ctx, relation.Query); err != nil {
		return nil, err
	}
	result, err := c.query(ctx, relation.Query, relation.Arguments)
	if err != nil {
		return nil, fmt.Errorf("the query is at fault: %w", err)
	}
	_ = result.Close()
	return result.fields, nil
}

// readyToTry makes sure of a transaction to undo a query with, as a refusal to describe it may have ended the last.
func (c *conn) readyToTry(ctx context.Context, query sqldb.Statement) error {
	switch {
	case c.span == nil:
		if err := c.Rollback(ctx); err != nil {
			return err
		}
		return c.Begin(ctx, false)
	case query.Batch:
		return c.guard(ctx, query)
	}
	// A shared session reads every result to its end.
	return c.whileOpen(ctx, "SET ROWCOUNT 1")
}

func (c *conn) Describe(ctx context.Context, relation sqldb.Relation) (shape spec.Shape, err error) {
	t := new(table)
	if relation.Table == "" {
		t.fields, err = c.describeQuery(ctx, relation)
		for _, f := range t.fields {
			t.traits = append(t.traits, spec.Traits{Padded: f.is("char", "nchar")})
		}
	} else if t, err = c.describeTable(ctx, relation.Table); err == nil && relation.Writing {
		err = c.addTraits(ctx, t)
	}
	if err != nil {
		return shape, err
	}
	for i, name := range sqldb.ResultNames(namesIn(t.fields)) {
		shape.Columns = append(shape.Columns, column.Column{Name: name, Type: t.fields[i].engineType()})
	}
	shape.Traits = t.traits
	return shape, nil
}
