package postgres

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/spec"
)

func (c *conn) Relations(ctx context.Context) (listed []sqldb.Listed, err error) {
	found, err := c.all(ctx, `
		SELECT nspname, relname, relkind IN ('v', 'm') FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT relispartition AND nspname !~ '^pg_' AND nspname <> 'information_schema'
		  AND has_schema_privilege(n.oid, 'USAGE')
		ORDER BY nspname, lower(relname), relname`)
	for _, row := range found {
		listed = append(listed, sqldb.ListedIn(row[0], row[1], row[2] == "t", quote))
	}
	return listed, err
}

// table is a table or view.
type table struct {
	// sql is its name, and oid its number.
	sql, oid string
	// takesCopy is set if COPY treats rows as INSERT would.
	takesCopy bool
	fields    []field
	traits    []spec.Traits
}

func (c *conn) find(ctx context.Context, name string) (*table, error) {
	// A name that was not quoted when the table was made is stored in lower case.
	exact := sqldb.QuoteParts(quote, sqldb.NameParts(name))
	if parts := sqldb.NameParts(name); len(parts) > 3 || slices.Contains(parts, "") {
		return nil, fmt.Errorf("%q is not a table's name; write table or schema.table", name)
	}
	found, err := c.all(ctx, `
		SELECT format('%I.%I', nspname, relname), c.oid, relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE c.oid = coalesce(to_regclass($1), to_regclass($2))`, exact, strings.ToLower(exact))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		listed, _ := c.Relations(ctx)
		return nil, sqldb.NoTable(c.place, name, listed)
	}
	return &table{sql: found[0][0], oid: found[0][1], takesCopy: found[0][2] == "t"}, nil
}

func (c *conn) Locate(ctx context.Context, name string) (string, error) {
	t, err := c.find(ctx, name)
	if err != nil {
		return "", err
	}
	return t.sql, nil
}

func (c *conn) describeTable(ctx context.Context, name string) (*table, error) {
	t, err := c.find(ctx, name)
	if err != nil {
		return nil, err
	}
	// A trigger that runs before each row is inserted, whose type has the bits 7, may fill in any column.
	found, err := c.all(ctx, `
		SELECT attname, atttypid, atttypmod, attnotnull AND NOT atthasdef AND attidentity = '' AND typdefault IS NULL
		       AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = attrelid AND tgtype & 7 = 7 AND tgenabled <> 'D'),
		       attgenerated <> '', attidentity = 'a',
		       EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p' AND attnum = ANY (conkey))
		FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum`, t.oid)
	if err != nil {
		return nil, err
	}
	var columns []typed
	for _, row := range found {
		columns = append(columns, typed{row[0], uint32(number(row[1])), int32(number(row[2]))})
		t.traits = append(t.traits, spec.Traits{Required: row[3] == "t", Computed: row[4] == "t", Identity: row[5] == "t", Key: row[6] == "t"})
	}
	t.fields, err = c.fields(ctx, columns)
	return t, err
}

// describe returns a relation as a table, whose sql is what follows FROM and gives the columns their names.
func (c *conn) describe(ctx context.Context, relation sqldb.Relation) (*table, error) {
	if relation.Table != "" {
		return c.describeTable(ctx, relation.Table)
	}
	query := relation.Query.Bound("$")
	if _, err := c.bind(ctx, query, relation.Arguments); err != nil {
		return nil, fmt.Errorf("the query is at fault: %w", err)
	}
	nested := "(\n" + query + "\n) AS q"
	b, err := c.bind(ctx, "SELECT * FROM "+nested, relation.Arguments)
	if hasState(err, "42601", "0A000") || err == nil && b.columns == nil {
		return nil, errors.New("the query must be a SELECT, which only reads")
	} else if err != nil {
		return nil, err
	}
	names := make([]string, len(b.columns))
	for i, each := range b.columns {
		names[i] = each.name
	}
	for i, name := range sqldb.ResultNames(names) {
		b.columns[i].name, names[i] = name, quote(name)
	}
	t := &table{sql: nested + "(" + strings.Join(names, ", ") + ")", traits: make([]spec.Traits, len(names))}
	t.fields, err = c.fields(ctx, b.columns)
	return t, err
}

func (c *conn) Describe(ctx context.Context, relation sqldb.Relation) (shape spec.Shape, err error) {
	t, err := c.describe(ctx, relation)
	if err == nil && !relation.Writing {
		err = c.survey(ctx, t, relation.Arguments)
	}
	if err != nil {
		return shape, err
	}
	for i, f := range t.fields {
		t.traits[i].Untyped, t.traits[i].Padded = f.bare, f.oid == oidChar
		shape.Columns = append(shape.Columns, f.Column)
	}
	shape.Traits = t.traits
	return shape, nil
}

// survey gives each bare numeric the scale that its values need. One that no decimal can hold stays text.
func (c *conn) survey(ctx context.Context, t *table, arguments []*column.Vector) error {
	var bare []*field
	var measures []string
	for i := range t.fields {
		if f := &t.fields[i]; f.bare {
			bare, measures = append(bare, f), append(measures, fmt.Sprintf("max(scale(%[1]s)), max(length(nullif(trunc(abs(%[1]s)), 0)::text))", quote(f.Name)))
		}
	}
	if bare == nil {
		return nil
	}
	b, err := c.bind(ctx, "SELECT "+strings.Join(measures, ", ")+" FROM "+t.sql, arguments)
	if err != nil {
		return err
	}
	result := c.raw.ExecParams(ctx, b.sql, b.values, b.oids, nil, nil).Read()
	if result.Err != nil {
		return c.explain(ctx, result.Err)
	}
	for i, f := range bare {
		if scale, whole := number(string(result.Rows[0][2*i])), number(string(result.Rows[0][2*i+1])); scale+whole <= column.MaxPrecision {
			f.Type = column.Type{Kind: column.Decimal, Precision: column.MaxPrecision, Scale: uint8(scale)}
		}
	}
	return nil
}

func (t *table) names() []string {
	names := make([]string, len(t.fields))
	for i, f := range t.fields {
		names[i] = f.Name
	}
	return names
}

// pick returns the fields of some columns.
func (t *table) pick(columns column.Schema) ([]field, error) {
	positions, err := columns.Locate(t.names(), "the table")
	picked := make([]field, len(positions))
	for i, position := range positions {
		picked[i] = t.fields[position]
		picked[i].take(columns[i].Type)
	}
	return picked, err
}

func (c *conn) layoutOf(ctx context.Context, t *table) (layout sqldb.Layout, err error) {
	found, err := c.all(ctx, `
		SELECT 'self', NULL FROM pg_constraint WHERE conrelid = $1 AND confrelid = conrelid AND NOT condeferred
		UNION SELECT 'table', NULL FROM pg_class WHERE oid = $1 AND relkind IN ('r', 'p')
		UNION SELECT 'unique', CASE WHEN indpred IS NULL AND attgenerated = '' THEN attname END
		      FROM pg_index CROSS JOIN unnest((indkey::int2[])[0:indnkeyatts - 1]) AS part(number) LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
		      WHERE indrelid = $1 AND (indisunique OR indisexclusion)
		UNION SELECT 'leading', attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
		      WHERE indrelid = $1 AND indpred IS NULL AND indisvalid AND indcollation[0] = attcollation
		        AND EXISTS (SELECT FROM pg_class i JOIN pg_am am ON am.oid = relam WHERE i.oid = indexrelid AND amname IN ('btree', 'hash'))`, t.oid)
	for _, row := range found {
		layout.Add(row[0], row[1])
	}
	return layout, err
}

var plannedRows = regexp.MustCompile(` rows=(\d+) `)

// Estimate asks the planner, which allows for a table's growth since it was analyzed, and knows views and partitions too.
func (c *conn) Estimate(ctx context.Context, table string) int64 {
	name, err := c.Locate(ctx, table)
	if err != nil {
		return 0
	}
	plan, err := c.all(ctx, "EXPLAIN SELECT FROM "+name)
	if err != nil || !plannedRows.MatchString(plan[0][0]) {
		return 0
	}
	return int64(number(plannedRows.FindStringSubmatch(plan[0][0])[1]))
}
