package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// What a merger makes for its own use. Both last only until it finishes, inside the transaction.
const (
	stagePrefix = "sluice_stage"
	keyIndex    = "sluice_merge_key"
)

// merger puts each set of rows in a temporary table, asks which are new or
// differ, and then updates and inserts just those.
type merger struct {
	*sqldb.Target
	conn          *conn
	target, stage *loader
	// stageTable is numbered, as one component may have several mergers.
	stageTable string
	// judge gives the verdicts by the staged rows' numbers.
	judge string
	// update applies the staged rows whose numbers are in a JSON list. It is nil if only keys are written.
	update *sqlite3.SQLiteStmt
	order  sqldb.Order
}

func newMerger(ctx context.Context, merge *sqldb.Target, target *loader) (*merger, error) {
	if target.facts.isView {
		return nil, fmt.Errorf("%s is a view, which cannot be updated by key; write to its table, or use a SQL Command", merge.Table)
	}
	m := &merger{Target: merge, conn: target.conn, target: target}
	for _, step := range []func(context.Context) error{m.indexKeys, m.checkOrder, m.nameStage, m.prepareStage} {
		if err := step(ctx); err != nil {
			return nil, fmt.Errorf("cannot prepare to update %s: %w", merge.Table, err)
		}
	}
	return m, nil
}

// indexed lists the keys that rows are to be found by.
func (m *merger) indexed() []int { return m.Keys[:len(m.Keys)-m.Marks] }

// indexKeys makes an index unless one finds a whole key, since each set of rows would otherwise scan the table.
func (m *merger) indexKeys(ctx context.Context) error {
	var names, tests []string
	for _, position := range m.indexed() {
		name := quote(m.Columns[position].Name)
		names, tests = append(names, name), append(tests, name+" IS 0")
	}
	table := quote(m.Table)
	plan, err := m.conn.all(ctx, "EXPLAIN QUERY PLAN SELECT 1 FROM "+table+" WHERE "+strings.Join(tests, " AND "))
	if err != nil {
		return err
	}
	// A search is described as in "SEARCH t USING INDEX i (a=? AND b=?)".
	if detail, _ := plan[0][len(plan[0])-1].(string); strings.Count(detail, "=?") == len(names) && !strings.Contains(detail, "ANY(") {
		return nil
	}
	m.conn.ownIndex = true
	// A load that committed as it went, and was killed, has left its own.
	return m.conn.exec(ctx, fmt.Sprintf("DROP INDEX IF EXISTS %[1]s; CREATE INDEX %[1]s ON %s (%s)", keyIndex, table, strings.Join(names, ", ")))
}

// checkOrder looks for what lets one row's fate depend on another's: a trigger, a foreign
// key within the table, or a unique value that one row may give up and another take.
func (m *merger) checkOrder(ctx context.Context) error {
	// The name is NULL where the index depends on more than plain columns.
	unique, err := m.conn.all(ctx, `
		SELECT iif(list.partial OR part.name IN (SELECT name FROM pragma_table_xinfo(?1) WHERE hidden), NULL, part.name)
		FROM pragma_index_list(?1) AS list, pragma_index_info(list.name) AS part WHERE list."unique"
		UNION SELECT name FROM pragma_table_info(?1) WHERE pk`, driver.NamedValue{Ordinal: 1, Value: m.Table})
	// A trigger may look at the table's other rows.
	layout := sqldb.Layout{RefersToItself: m.target.facts.hasTriggers || m.target.facts.refersToItself}
	for _, row := range unique {
		name, _ := row[0].(string)
		layout.Unique = append(layout.Unique, name)
	}
	m.order = layout.OrderFor(m.Target)
	return err
}

// nameStage reuses the names of finished mergers, and with them their prepared statements.
func (m *merger) nameStage(ctx context.Context) error {
	open, err := m.conn.all(ctx, "SELECT 1 FROM sqlite_temp_schema WHERE name GLOB '"+stagePrefix+"*'")
	m.stageTable = fmt.Sprint(stagePrefix, len(open))
	return err
}

func (m *merger) prepareStage(ctx context.Context) (err error) {
	var staged column.Schema
	var copies, matches []string
	sql := sqldb.MergeSQL{Keys: m.Keys}
	for i, c := range m.Columns {
		name, alias := quote(c.Name), fmt.Sprintf("c%d", i)
		staged, copies = append(staged, column.Column{Name: alias}), append(copies, name+" AS "+alias)
		same := fmt.Sprintf("t.%s IS s.%s", name, alias)
		exactly := same + " COLLATE BINARY"
		sql.Columns = append(sql.Columns, sqldb.Comparison{Name: name, Staged: "s." + alias, Value: "s." + alias, Differs: fmt.Sprintf("t.%s IS NOT s.%s COLLATE BINARY", name, alias)})
		if slices.Contains(m.indexed(), i) {
			// The test in the column's own collation is the one that its index can answer, NULL or not.
			matches = append(matches, same)
		}
		if slices.Contains(m.Keys, i) {
			matches = append(matches, "+"+exactly)
		}
	}
	// Copying the columns gives the stage their affinities, so that values compare as they would be stored.
	table := quote(m.Table)
	if err := m.conn.exec(ctx, fmt.Sprintf("CREATE TEMP TABLE %s AS SELECT %s FROM %s WHERE 0", m.stageTable, strings.Join(copies, ", "), table)); err != nil {
		return err
	}
	if m.stage, err = m.conn.newLoader(ctx, m.stageTable, staged); err != nil {
		return err
	}
	match := strings.Join(matches, " AND ")
	m.judge = sql.JudgeBy("s.rowid", m.stageTable+" AS s", table, match)
	if len(m.Keys) < len(m.Columns) {
		m.update, err = m.conn.prepare(fmt.Sprintf("UPDATE %s AS t SET %s FROM %s AS s WHERE s.rowid IN (SELECT value FROM json_each(?)) AND %s AND %s",
			table, sql.Assignments(), m.stageTable, match, sql.Differs()))
	}
	return err
}

func (m *merger) Finish(ctx context.Context) error {
	m.conn.ownIndex = false
	return m.conn.exec(ctx, "DROP TABLE temp."+m.stageTable+"; DROP INDEX IF EXISTS "+keyIndex)
}

func (m *merger) NewChunk() sqldb.Chunk {
	return sqldb.Staged(&stage{chunk: chunk{loader: m.target}, merger: m}, m.Target, m.order)
}

type stage struct {
	chunk
	merger *merger
	// staged has the rows in the temporary table, which numbers them from 1.
	staged []int32
}

func (s *stage) Fill(ctx context.Context, rows []int32) error {
	if err := s.conn.exec(ctx, "DELETE FROM "+s.merger.stageTable); err != nil {
		return err
	}
	s.staged = rows
	_, err := s.insertWith(ctx, s.merger.stage, rows)
	return err
}

func (s *stage) Judge(ctx context.Context, rows []int32, found func(int, sqldb.Verdict)) error {
	verdicts, err := s.conn.all(ctx, s.merger.judge)
	for _, verdict := range verdicts {
		found(int(rows[verdict[0].(int64)-1]), sqldb.Verdict(verdict[1].(int64)))
	}
	return err
}

func (s *stage) Apply(ctx context.Context, steps []sqldb.Step) (changed []int64, err error) {
	changed = make([]int64, len(steps))
	for i := 0; i < len(steps) && err == nil; i++ {
		if rows := steps[i].Rows; steps[i].Update {
			changed[i], err = s.conn.change(ctx, s.merger.update, []driver.NamedValue{{Ordinal: 1, Value: s.numbers(rows)}})
		} else {
			changed[i], err = s.insertWith(ctx, s.loader, rows)
		}
	}
	return changed, err
}

// numbers returns what the temporary table calls some rows, as a JSON list.
func (s *stage) numbers(rows []int32) string {
	list := []byte{'['}
	for _, row := range rows {
		at, _ := slices.BinarySearch(s.staged, row)
		list = append(strconv.AppendInt(list, int64(at+1), 10), ',')
	}
	return string(list[:len(list)-1]) + "]"
}
