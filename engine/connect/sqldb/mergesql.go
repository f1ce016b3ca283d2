package sqldb

import (
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
)

// Comparison is the SQL for one column between a table, called t, and staged rows, called s.
type Comparison struct {
	// Name is the table's column, Staged the stage's, and Value what the one is given of the other.
	Name, Staged, Value string
	// Same is true if both hold exactly the same value, and neither is NULL.
	Same string
	// Finds, if set, is a looser test that an index can answer.
	Finds string
	// Alike, if set, must hold too for values to be the same, though not for keys to match.
	Alike string
	// Differs, if set, is a quicker way to say that the values are neither the same nor both NULL.
	Differs string
}

// MergeSQL writes the parts of statements that merge staged rows into a table.
type MergeSQL struct {
	Columns []Comparison
	// Keys are positions in Columns.
	Keys []int
}

// Matches returns the join conditions that some rows need, of which just one suits each.
// There is one for each way that keys are NULL, since a test that allows for both can use no index.
func (m MergeSQL) Matches(vectors []*column.Vector, rows []int32) (matches []string) {
	for _, nulls := range m.nullKeys(vectors, rows) {
		matches = append(matches, m.match(nulls))
	}
	return matches
}

// nullKeys lists the ways that the rows' keys are NULL, each as a byte per key.
func (m MergeSQL) nullKeys(vectors []*column.Vector, rows []int32) (ways []string) {
	nulls := make([]byte, len(m.Keys))
	for _, row := range rows {
		for i, key := range m.Keys {
			if nulls[i] = 0; vectors[key].IsNull(int(row)) {
				nulls[i] = 1
			}
		}
		if !slices.ContainsFunc(ways, func(way string) bool { return way == string(nulls) }) {
			ways = append(ways, string(nulls))
		}
	}
	return ways
}

func (m MergeSQL) match(nulls string) string {
	var tests []string
	for i, key := range m.Keys {
		switch c := m.Columns[key]; {
		case nulls[i] != 0:
			tests = append(tests, c.bothNull())
		case c.Finds != "":
			tests = append(tests, c.Finds, c.Same)
		default:
			tests = append(tests, c.Same)
		}
	}
	return strings.Join(tests, " AND ")
}

func (c Comparison) bothNull() string {
	return fmt.Sprintf("t.%s IS NULL AND %s IS NULL", c.Name, c.Staged)
}

// list joins something said of each column that is not a key.
func (m MergeSQL) list(say func(Comparison) string) string {
	var items []string
	for i, c := range m.Columns {
		if !slices.Contains(m.Keys, i) {
			items = append(items, say(c))
		}
	}
	return strings.Join(items, ", ")
}

// Differs is true if an update would change the table's row.
func (m MergeSQL) Differs() string {
	if len(m.Keys) == len(m.Columns) {
		return "1 = 0"
	}
	// One CASE stops at the first difference, and has no depth for a database to limit, as ORs have.
	var tests []string
	for i, c := range m.Columns {
		if !slices.Contains(m.Keys, i) {
			tests = append(tests, "WHEN "+c.differs()+" THEN 1")
		}
	}
	return "CASE " + strings.Join(tests, " ") + " ELSE 0 END = 1"
}

func (c Comparison) differs() string {
	if c.Differs != "" {
		return c.Differs
	}
	if c.Alike != "" {
		c.Same += " AND " + c.Alike
	}
	return fmt.Sprintf("CASE WHEN %s OR %s THEN 0 ELSE 1 END = 1", c.Same, c.bothNull())
}

// Judge is the query that gives the number n and the verdict of each staged row that is not the same. rows are those staged.
func (m MergeSQL) Judge(stage, table string, vectors []*column.Vector, rows []int32) string {
	var queries []string
	for _, nulls := range m.nullKeys(vectors, rows) {
		query := m.JudgeBy("s.n", stage, table, m.match(nulls))
		for i, key := range m.Keys {
			query += " AND " + m.Columns[key].Staged + [...]string{" IS NOT NULL", " IS NULL"}[nulls[i]]
		}
		queries = append(queries, query)
	}
	return strings.Join(queries, " UNION ALL ")
}

// JudgeBy is Judge for one join condition that suits every row.
func (m MergeSQL) JudgeBy(number, stage, table, match string) string {
	return m.judge(number, stage, "LEFT JOIN", table, match)
}

// JudgeWithin is Judge for rows with no NULL key, among just those of the table's rows that pass a test. They are
// read once whatever the planner believes of their number, since no nested loop can do a full join.
func (m MergeSQL) JudgeWithin(stage, table, test string) string {
	match := m.match(string(make([]byte, len(m.Keys))))
	// A plainer test for the staged rows would let the planner make it a left join again.
	return m.judge("s.n", stage, "FULL JOIN", table+" WHERE "+test, match) + " AND coalesce(s.n, -1) >= 0"
}

func (m MergeSQL) judge(number, stage, join, table, match string) string {
	var names []string
	for _, c := range m.Columns {
		if !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	// The added column tells a row whose values are all NULL from no row.
	const absent = "t.sluice_present IS NULL"
	return fmt.Sprintf("SELECT %s, CASE WHEN %s THEN %d ELSE %d END FROM %s %s (SELECT 1 AS sluice_present, %s FROM %s) AS t ON %s WHERE (%[2]s OR %[10]s)",
		number, absent, KeyAbsent, RowDiffers, stage, join, strings.Join(names, ", "), table, match, m.Differs())
}

// Assignments is what follows an UPDATE's SET.
func (m MergeSQL) Assignments() string {
	return m.list(func(c Comparison) string { return c.Name + " = " + c.Value })
}

// Lists returns the columns for an INSERT, and their values for its SELECT.
func (m MergeSQL) Lists() (names, values string) {
	all := MergeSQL{Columns: m.Columns}
	return all.list(func(c Comparison) string { return c.Name }), all.list(func(c Comparison) string { return c.Value })
}
