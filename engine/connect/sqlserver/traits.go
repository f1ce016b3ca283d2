package sqlserver

import (
	"context"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// addTraits finds a table's primary key, the columns that must be given a value, and those that cannot be.
func (c *conn) addTraits(ctx context.Context, t *table) error {
	// Before SQL Server 2016 the catalog has no generated_always_type, and the name then means the outer query's.
	// An INSTEAD OF trigger may fill in any column.
	found, err := c.all(ctx, fmt.Sprintf(`
		SELECT 'generated', c.name FROM (SELECT name, column_id, 0 AS generated_always_type FROM %[1]s.columns WHERE object_id = %[2]s) AS c
		WHERE EXISTS (SELECT 1 FROM %[1]s.columns WHERE object_id = %[2]s AND column_id = c.column_id AND generated_always_type <> 0);
		SELECT 'required', name FROM %[1]s.columns WHERE object_id = %[2]s AND is_nullable = 0 AND default_object_id = 0
		  AND EXISTS (SELECT 1 FROM %[1]s.tables WHERE object_id = %[2]s)
		  AND NOT EXISTS (SELECT 1 FROM %[1]s.triggers WHERE parent_id = %[2]s AND is_instead_of_trigger = 1 AND is_disabled = 0);
		SELECT 'key', c.name %[3]s AND i.is_primary_key = 1`, t.sys, t.id, t.indexedColumns()))
	t.noteTraits(found)
	return err
}

// noteTraits takes rows of a trait and a column, with the generated columns first.
func (t *table) noteTraits(found []record) {
	for _, row := range found {
		i := column.FindName(namesIn(t.fields), row.text(1))
		if i < 0 {
			continue
		}
		switch traits := &t.traits[i]; row.text(0) {
		case "generated":
			traits.Computed = true
		case "required":
			traits.Required = !traits.Identity && !traits.Computed
		default:
			traits.Key = true
		}
	}
}

// indexedColumns is the FROM and WHERE of a query on each index i, and its key's columns k and c.
func (o object) indexedColumns() string {
	return fmt.Sprintf(`FROM %[1]s.indexes AS i, %[1]s.index_columns AS k, %[1]s.columns AS c
		WHERE i.object_id = %[2]s AND k.object_id = %[2]s AND c.object_id = %[2]s AND k.index_id = i.index_id AND c.column_id = k.column_id AND k.key_ordinal > 0`, o.sys, o.id)
}

func (c *conn) layoutOf(ctx context.Context, t *table, target *sqldb.Target) (layout sqldb.Layout, err error) {
	sql := fmt.Sprintf("SELECT 'self', '' FROM %[1]s.foreign_keys WHERE parent_object_id = %[2]s AND referenced_object_id = %[2]s AND is_disabled = 0", t.sys, t.id)
	if target.Keys != nil {
		sql += fmt.Sprintf(`; SELECT 'unique', CASE WHEN i.has_filter = 0 AND c.is_computed = 0 THEN c.name END %[1]s AND i.is_unique = 1;
			SELECT 'leading', c.name %[1]s AND k.key_ordinal = 1 AND i.has_filter = 0;
			SELECT 'table', '' FROM %[2]s.tables WHERE object_id = %[3]s`, t.indexedColumns(), t.sys, t.id)
	}
	found, err := c.all(ctx, sql)
	for _, row := range found {
		name := row.text(1)
		if i := column.FindName(namesIn(t.fields), name); i >= 0 {
			name = t.fields[i].name
		}
		layout.Add(row.text(0), name)
	}
	return layout, err
}

func (c *conn) Estimate(ctx context.Context, table string) int64 {
	o := objectNamed(sqldb.NameParts(table))
	if !o.listed {
		return 0
	}
	found, err := c.all(ctx, fmt.Sprintf("SELECT SUM([rows]) FROM %s.partitions WHERE object_id = %s AND index_id < 2", o.sys, o.id))
	// Babelfish has no count until a table is analyzed, so none is taken to mean unknown.
	if err != nil {
		return 0
	}
	return int64(max(found[0].number(0), 0))
}
