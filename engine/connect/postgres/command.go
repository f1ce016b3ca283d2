package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

type command struct {
	conn       *conn
	name       string
	parameters []field
}

// commands numbers the prepared statements, which last until Tidy or the end of their connection.
var commands atomic.Int64

func (c *conn) Command(ctx context.Context, statement sqldb.Statement, inputs column.Schema) (sqldb.Command, error) {
	if !statement.Tokens()[0].IsAny("insert", "update", "delete", "merge", "call", "select", "with") {
		return nil, errors.New("on PostgreSQL it must be an INSERT, UPDATE, DELETE, MERGE, CALL or SELECT")
	}
	// Inferred types come first, as they are those of the columns, which each value is then checked against.
	loose, inferred, strict := parameterTypes(inputs.Types())
	p, err := c.prepare(ctx, statement.Bound("$"), statement.Markers, inferred, loose, strict)
	if err != nil {
		return nil, err
	}
	c.addSizes(ctx, p.parameters, statement.Stores())
	for i, input := range inputs {
		p.parameters[i].Spelling = input.Spelling
	}
	name := fmt.Sprintf("sluice_%d", commands.Add(1))
	_, err = c.raw.Prepare(ctx, name, p.sql, p.oids)
	return &command{c, name, p.parameters}, c.explain(ctx, err)
}

// addSizes gives parameters the sizes of the columns that store them. The server infers only numeric for a numeric(10,2).
func (c *conn) addSizes(ctx context.Context, parameters []field, stores []sqldb.Store) {
	for store, t := range sqldb.TablesOf(stores, func(name string) (*table, error) { return c.describeTable(ctx, name) }) {
		position := store.PositionIn(t.names())
		if p := &parameters[store.Marker]; position >= 0 && t.fields[position].oid == p.oid {
			name := p.Name
			*p = t.fields[position]
			p.Name = name
		}
	}
}

func (*command) Markers() column.Schema { return nil }

func (c *command) NewCalls() sqldb.Calls {
	return &calls{command: c, Fitted: sqldb.NewFitted(storedOf(c.parameters), false), values: make([][]byte, len(c.parameters))}
}

type calls struct {
	*command
	*sqldb.Fitted
	values   [][]byte
	everyRow []int32
	// ready runs every row, and serves once.
	ready *pgconn.Batch
}

// Encode gets the whole batch ready, as it nearly always runs, while the server is busy with another.
func (c *calls) Encode(arguments []*column.Vector, faults *column.Faults) {
	if c.Fitted.Encode(arguments, faults); len(arguments) > 0 {
		c.everyRow = column.Except(c.everyRow[:0], arguments[0].Len(), nil)
		c.ready = c.batchOf(c.everyRow)
	}
}

func (c *calls) batchOf(rows []int32) *pgconn.Batch {
	batch := new(pgconn.Batch)
	for _, row := range rows {
		for i, v := range c.Vectors {
			c.values[i] = spellParameter(c.values[i], v, int(row))
		}
		batch.ExecPrepared(c.name, c.values, nil, nil)
	}
	return batch
}

func (c *calls) Run(ctx context.Context, rows []int32) (called sqldb.Called, err error) {
	batch := c.ready
	if c.ready = nil; batch == nil || len(rows) < len(c.everyRow) {
		batch = c.batchOf(rows)
	}
	changed, err := c.conn.pipeline(ctx, batch)
	for _, count := range changed {
		called.Affected += count
	}
	return called, err
}
