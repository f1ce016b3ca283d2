package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// What a merger makes for its own use. Both last only until it finishes, inside the transaction.
const (
	stageTable = "sluice_stage"
	keyIndex   = "sluice_merge_key"
)

// merger puts each set of rows in a temporary table, asks which are new or
// differ, and then updates and inserts just those.
type merger struct {
	sqldb.Merge
	conn          *conn
	target, stage *loader
	// judge gives a verdict for each staged row.
	judge string
	// update applies the staged rows in a range. It is nil if only keys are written.
	update *sqlite3.SQLiteStmt
	// oneByOne is set if the table could tell in which order rows are written.
	oneByOne bool
}

// The verdicts on a staged row.
const (
	keyAbsent int64 = iota
	rowSame
	rowDiffers
)

func (c *conn) Merger(ctx context.Context, merge sqldb.Merge) (sqldb.Merger, error) {
	target, err := c.newLoader(ctx, merge.Table, merge.Columns)
	if err != nil {
		return nil, err
	}
	if target.facts.isView {
		return nil, fmt.Errorf("%s is a view, which cannot be updated by key; write to its table, or use a SQL Command", merge.Table)
	}
	m := &merger{Merge: merge, conn: c, target: target}
	for _, step := range []func(context.Context) error{m.indexKeys, m.checkOrder, m.prepareStage} {
		if err := step(ctx); err != nil {
			return nil, fmt.Errorf("cannot prepare to update %s: %w", merge.Table, err)
		}
	}
	return m, nil
}

// indexKeys makes an index unless one finds a whole key, since each set of rows would otherwise scan the table.
func (m *merger) indexKeys(ctx context.Context) error {
	var names, tests []string
	for _, position := range m.Keys {
		name := quote(m.Columns[position].Name)
		names, tests = append(names, name), append(tests, name+" IS 0")
	}
	table := quote(m.Table)
	plan, err := m.conn.all(ctx, "EXPLAIN QUERY PLAN SELECT 1 FROM "+table+" WHERE "+strings.Join(tests, " AND "))
	if err != nil {
		return err
	}
	// A search is described as in "SEARCH t USING INDEX i (a=? AND b=?)".
	if detail, _ := plan[0][len(plan[0])-1].(string); strings.Count(detail, "=?") == len(m.Keys) && !strings.Contains(detail, "ANY(") {
		return nil
	}
	return m.conn.exec(ctx, fmt.Sprintf("CREATE INDEX %s ON %s (%s)", keyIndex, table, strings.Join(names, ", ")))
}

// checkOrder looks for what lets one row's fate depend on another's: a trigger, a foreign
// key within the table, or a unique value that one row may give up and another take.
func (m *merger) checkOrder(ctx context.Context) error {
	// The name is NULL where the index depends on more than plain columns.
	unique, err := m.conn.all(ctx, `
		SELECT iif(list.partial OR part.name IN (SELECT name FROM pragma_table_xinfo(?1) WHERE hidden), NULL, part.name)
		FROM pragma_index_list(?1) AS list, pragma_index_info(list.name) AS part WHERE list."unique"
		UNION SELECT name FROM pragma_table_info(?1) WHERE pk`, driver.NamedValue{Ordinal: 1, Value: m.Table})
	m.oneByOne = m.target.facts.hasTriggers || m.target.facts.refersToItself || slices.ContainsFunc(unique, func(row []driver.Value) bool {
		name, plain := row[0].(string)
		position := slices.Index(m.Columns.Names(), name)
		return !plain || position >= 0 && !slices.Contains(m.Keys, position)
	})
	return err
}

func (m *merger) prepareStage(ctx context.Context) (err error) {
	var staged column.Schema
	var copies, matches, differences, assignments []string
	for i, c := range m.Columns {
		name, alias := quote(c.Name), fmt.Sprintf("c%d", i)
		staged, copies = append(staged, column.Column{Name: alias}), append(copies, name+" AS "+alias)
		same := fmt.Sprintf("t.%s IS s.%s", name, alias)
		exactly := same + " COLLATE BINARY"
		if slices.Contains(m.Keys, i) {
			// The test in the column's own collation is the one that its index can answer.
			matches = append(matches, same, "+"+exactly)
		} else {
			differences, assignments = append(differences, "NOT ("+exactly+")"), append(assignments, name+" = s."+alias)
		}
	}
	// Copying the columns gives the stage their affinities, so that values compare as they would be stored.
	table := quote(m.Table)
	if err := m.conn.exec(ctx, fmt.Sprintf("CREATE TEMP TABLE %s AS SELECT %s FROM %s WHERE 0", stageTable, strings.Join(copies, ", "), table)); err != nil {
		return err
	}
	if m.stage, err = m.conn.newLoader(ctx, stageTable, staged); err != nil {
		return err
	}
	match, differs := strings.Join(matches, " AND "), anyOf(differences)
	m.judge = fmt.Sprintf("SELECT coalesce((SELECT iif(%s, %d, %d) FROM %s AS t WHERE %s ORDER BY 1 DESC LIMIT 1), %d) FROM %s AS s ORDER BY s.rowid",
		differs, rowDiffers, rowSame, table, match, keyAbsent, stageTable)
	if assignments != nil {
		m.update, err = m.conn.prepare(fmt.Sprintf("UPDATE %s AS t SET %s FROM %s AS s WHERE s.rowid BETWEEN ? AND ? AND %s AND %s",
			table, strings.Join(assignments, ", "), stageTable, match, differs))
	}
	return err
}

// anyOf joins tests without nesting them as OR does, which SQLite allows only 1,000 deep.
func anyOf(tests []string) string { return "1 IN (" + strings.Join(tests, ", ") + ")" }

func (m *merger) Finish(ctx context.Context) error {
	return m.conn.exec(ctx, "DROP TABLE temp."+stageTable+"; DROP INDEX IF EXISTS "+keyIndex)
}

func (m *merger) NewChunk() sqldb.Chunk { return &mergeChunk{chunk{loader: m.target}, m} }

type mergeChunk struct {
	chunk
	merger *merger
}

func (k *mergeChunk) Write(ctx context.Context, rows []int32) (tally sqldb.Tally, err error) {
	m := k.merger
	if err := m.conn.exec(ctx, "DELETE FROM "+stageTable); err != nil {
		return tally, err
	}
	if _, err := k.insertWith(ctx, m.stage, rows); err != nil {
		return tally, err
	}
	verdicts, err := m.conn.all(ctx, m.judge)
	step := len(rows)
	if m.oneByOne {
		step = 1
	}
	for start := 0; start < len(rows) && err == nil; start += step {
		err = k.apply(ctx, start, rows[start:start+step], verdicts[start:], &tally)
	}
	return tally, err
}

// apply acts on the verdicts for some rows, which were staged after start others.
func (k *mergeChunk) apply(ctx context.Context, start int, rows []int32, verdicts [][]driver.Value, tally *sqldb.Tally) error {
	var absent []int32
	var differing int64
	for i, row := range rows {
		switch verdicts[i][0] {
		case keyAbsent:
			absent = append(absent, row)
		case rowSame:
			tally.Unchanged++
		default:
			differing++
		}
	}
	if differing > 0 {
		changed, err := k.conn.change(ctx, k.merger.update, []driver.NamedValue{{Ordinal: 1, Value: int64(start + 1)}, {Ordinal: 2, Value: int64(start + len(rows))}})
		if err != nil {
			return err
		}
		// One row changes all that have its key, and a trigger may ignore the change.
		tally.Updated += min(changed, differing)
	}
	if !k.merger.Inserts {
		tally.NotFound += int64(len(absent))
		return nil
	}
	inserted, err := k.insertWith(ctx, k.loader, absent)
	tally.Inserted += inserted
	return err
}
