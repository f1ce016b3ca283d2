package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// stage sends rows as an array for each column, so it needs no temporary table and no right to make one.
type stage struct {
	*loader
	*sqldb.Fitted
	sql sqldb.MergeSQL
	// from gives the arrays back as rows, the last of them as n, the number of each in its batch.
	from     string
	arrays   [][]byte
	numbers  column.Vector
	everyRow []int32
	// whole is set while the arrays hold every row.
	whole bool
}

func newStage(l *loader, fitted *sqldb.Fitted) *stage {
	s := &stage{loader: l, Fitted: fitted, sql: sqldb.MergeSQL{Keys: l.target.Keys}, arrays: make([][]byte, len(l.fields)+1)}
	var columns []string
	for i, f := range l.fields {
		alias := fmt.Sprintf("c%d", i)
		columns = append(columns, fmt.Sprintf("unnest(%s) AS %s", arrayParameter(i+1, f.wire), alias))
		s.sql.Columns = append(s.sql.Columns, f.comparison("s."+alias))
	}
	// After FROM, unnest would first copy each array to a store of its own.
	s.from = fmt.Sprintf("(SELECT %s, unnest(%s) AS n) AS s", strings.Join(columns, ", "), arrayParameter(len(s.arrays), oidInt8))
	return s
}

func (f *field) comparison(staged string) sqldb.Comparison {
	c := sqldb.Comparison{Name: quote(f.Name), Staged: staged, Value: f.valueOf(staged)}
	theirs := "t." + c.Name
	if f.isLabel {
		// An enum's operators do not apply to a domain over it.
		theirs += "::" + f.cast
	}
	ours := c.Value
	if f.Type.Kind == column.Text && !f.bare {
		if f.wire == f.oid || f.isLabel {
			c.Finds = theirs + " = " + ours
		}
		// Every type has a text, though not every one has an =.
		theirs, ours = theirs+`::text COLLATE "C"`, ours+"::text"
	}
	c.Same, c.Differs = theirs+" = "+ours, theirs+" IS DISTINCT FROM "+ours
	return c
}

// Encode makes the arrays of the whole batch, which are nearly always the first to be sent, while the server is busy with another.
func (s *stage) Encode(vectors []*column.Vector, faults *column.Faults) {
	s.Fitted.Encode(vectors, faults)
	s.whole, s.everyRow = false, column.Except(s.everyRow[:0], vectors[0].Len(), nil)
	s.values(s.everyRow)
}

func (s *stage) values(rows []int32) [][]byte {
	whole := len(rows) == len(s.everyRow)
	if whole && s.whole {
		return s.arrays
	}
	s.whole = whole
	for i, v := range s.Vectors {
		s.arrays[i] = appendArray(s.arrays[i][:0], s.fields[i].wire, v, rows)
	}
	for last := int(rows[len(rows)-1]); s.numbers.Len() <= last; {
		s.numbers.AppendWords(int64(s.numbers.Len()), 0)
	}
	s.arrays[len(s.Vectors)] = appendArray(s.arrays[len(s.Vectors)][:0], oidInt8, &s.numbers, rows)
	return s.arrays
}

func (s *stage) Fill(ctx context.Context, _ []int32) error { return s.lock(ctx) }

func (s *stage) Judge(ctx context.Context, rows []int32, found func(int, sqldb.Verdict)) error {
	var query string
	if test := s.stretches(rows); test != "" {
		query = s.sql.JudgeWithin(s.from, s.table.sql, test)
	} else {
		query = s.sql.Judge(s.from, s.table.sql, s.Vectors, rows)
	}
	result := s.conn.raw.ExecParams(ctx, query, s.values(rows), nil, binaryFormat, binaryFormat)
	for result.NextRow() {
		values := result.Values()
		found(int(wire.Uint64(values[0])), sqldb.Verdict(wire.Uint32(values[1])))
	}
	_, err := result.Close()
	return s.conn.explain(ctx, err)
}

func (s *stage) Apply(ctx context.Context, steps []sqldb.Step) ([]int64, error) {
	var batch pgconn.Batch
	var stepOf []int
	for i, step := range steps {
		values := s.values(step.Rows)
		for _, sql := range s.statements(step) {
			batch.ExecParams(sql, values, nil, binaryFormat, nil)
			stepOf = append(stepOf, i)
		}
	}
	counts, err := s.conn.pipeline(ctx, &batch)
	changed := make([]int64, len(steps))
	for i, count := range counts {
		changed[stepOf[i]] += count
	}
	return changed, err
}

func (s *stage) statements(step sqldb.Step) (statements []string) {
	if !step.Update {
		names, values := s.sql.Lists()
		// Planning cannot see an identity column behind a view, so the server is left to refuse that.
		override := ""
		if s.target.KeepIdentity {
			override = "OVERRIDING SYSTEM VALUE "
		}
		return []string{fmt.Sprintf("INSERT INTO %s (%s) %sSELECT %s FROM %s ORDER BY s.n", s.table.sql, names, override, values, s.from)}
	}
	for _, match := range s.sql.Matches(s.Vectors, step.Rows) {
		statements = append(statements, fmt.Sprintf("UPDATE %s AS t SET %s FROM %s WHERE %s AND %s", s.table.sql, s.sql.Assignments(), s.from, match, s.sql.Differs()))
	}
	return statements
}
