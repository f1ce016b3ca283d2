package sqldb

import (
	"context"
	"database/sql/driver"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
)

// Script is a user's statements, checked against the number of values they take.
type Script struct {
	database   *Database
	statements []Statement
	arguments  []*column.Vector
}

// Script cuts SQL into statements, whose ? markers take the arguments in order.
func (d *Database) Script(sql string, arguments []*column.Vector) (*Script, error) {
	s := &Script{d, d.Split(sql), arguments}
	markers := 0
	for _, statement := range s.statements {
		markers += statement.Markers
	}
	return s, checkMarkers(markers, len(arguments))
}

// Outcome is what a script did.
type Outcome struct {
	Statements int
	// Changed is the number of rows inserted, updated or deleted.
	Changed int64
	// Result is the start of the last result, as text. It is nil if no statement gave one.
	Result *flow.Preview
}

// Run runs the script in a scope, keeping up to limit rows of its last result.
func (s *Script) Run(ctx context.Context, in *scope.Scope, limit int) (Outcome, error) {
	outcome := Outcome{Statements: len(s.statements)}
	conn, err := s.database.sessionIn(ctx, in, true)
	if err != nil {
		return outcome, err
	}
	keep := func(rows driver.Rows) (err error) {
		outcome.Result, err = firstRows(ctx, rows, limit)
		return err
	}
	arguments := s.arguments
	for _, statement := range s.statements {
		changed, err := conn.Run(ctx, statement.SQL, arguments[:statement.Markers], keep)
		if err != nil {
			return outcome, fmt.Errorf("the statement on line %d failed: %w", statement.Line, err)
		}
		outcome.Changed, arguments = outcome.Changed+changed, arguments[statement.Markers:]
	}
	return outcome, nil
}

func firstRows(ctx context.Context, rows driver.Rows, limit int) (*flow.Preview, error) {
	var columns column.Schema
	for _, name := range ResultNames(rows.Columns()) {
		columns = append(columns, column.Column{Name: name})
	}
	r := newCursor(rows, columns, limit+1, 0).newReader()
	if _, err := r.Fetch(ctx); err != nil {
		return nil, err
	}
	kept := column.NewBatch(columns)
	kept.AppendRows(r.Raw(), min(r.batch.Len(), limit))
	return &flow.Preview{Table: flow.Table{Columns: columns, Rows: kept}, More: !r.ended}, nil
}

// Execute runs SQL in a transaction of its own: all of it, or none.
func (d *Database) Execute(ctx context.Context, sql string, limit int) (Outcome, error) {
	script, err := d.Script(sql, nil)
	if err != nil {
		return Outcome{}, err
	}
	var own scope.Scope
	defer own.Close()
	outcome, err := script.Run(ctx, &own, limit)
	if err == nil {
		err = own.Commit(ctx)
	}
	return outcome, err
}
