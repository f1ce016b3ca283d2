package sqldb

import (
	"cmp"
	"context"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// dataset is the rows of a table or query.
type dataset struct {
	database *Database
	relation Relation
}

func (d *dataset) Label() string { return cmp.Or(d.relation.Table, "the query") }

func (d *dataset) Place() string { return d.database.Place() }

// MainTable implements flow.TableDataset. For a query it is the name after its outermost FROM.
func (d *dataset) MainTable() string {
	tokens := d.relation.Query.Tokens()
	for i := 1; i+1 < len(tokens); i++ {
		if tokens[i].Depth == 0 && tokens[i].Is("from") && !tokens[i-1].Is("distinct") {
			name := tokens[i+1:]
			for len(name) > 2 && name[1].Is(".") {
				name = name[2:]
			}
			return name[0].Name()
		}
	}
	return d.relation.Table
}

func (d *dataset) Key() string {
	key := fmt.Sprintf("database %q %q %q %q %t", d.Place(), d.database.Login(), d.relation.Table, d.relation.Query.SQL, d.relation.Writing)
	for _, argument := range d.relation.Arguments {
		key += fmt.Sprintf(" %s %q", argument.Type, argument.String(0))
	}
	return key
}

func (d *dataset) Describe(ctx context.Context) (spec.Shape, error) {
	return describe(ctx, d.database, func(conn Conn) (spec.Shape, error) {
		// Some queries can only be described by running them.
		if err := mayRun(ctx, scope.From(ctx), conn, d.relation.Query); err != nil {
			return spec.Shape{}, err
		}
		shape, err := conn.Describe(ctx, d.relation)
		if err == nil && d.relation.Table != "" && !d.relation.Writing {
			shape.Rows = conn.Estimate(ctx, d.relation.Table)
		}
		return shape, err
	})
}

func (d *dataset) RawColumns(columns column.Schema) column.Schema { return columns.AsText() }

func (d *dataset) Read(ctx context.Context, env *flow.Env, columns column.Schema) (flow.Source, error) {
	// What a procedure changes as it gives its rows is committed with the data flow.
	s, err := d.database.join(ctx, env, d.relation.Query.Batch)
	if err != nil {
		return nil, err
	}
	// A Lookup may change to a full cache while others are fetching keys.
	s.Lock()
	c, err := d.open(ctx, env, s, columns)
	if err != nil {
		s.Unlock()
		return nil, err
	}
	return lockedCursor{c, s}, nil
}

// Guarded implements flow.GuardedDataset.
func (d *dataset) Guarded(ctx context.Context, env *flow.Env, read func() error) (refusal, err error) {
	const savepoint = "sluice_read"
	s, err := d.database.join(ctx, env, true)
	if err != nil {
		return nil, err
	}
	if err := s.Save(ctx, savepoint); err != nil {
		return nil, err
	}
	return read(), s.Undo(ctx, savepoint)
}

type lockedCursor struct {
	*cursor
	session *session
}

func (c lockedCursor) Close() {
	c.cursor.Close()
	c.session.Unlock()
}

func (d *dataset) open(ctx context.Context, env *flow.Env, s *session, columns column.Schema) (*cursor, error) {
	// A user's query runs just as it was written.
	query := d.relation.Query
	if err := mayRun(ctx, env.Scope(), s, query); err != nil {
		return nil, err
	}
	if d.relation.Table != "" {
		table, err := s.Locate(ctx, d.relation.Table)
		if err != nil {
			return nil, err
		}
		query = d.database.Split(fmt.Sprintf("SELECT %s FROM %s", QuoteAll(d.database.Quote, columns), table))[0]
	}
	rows, err := s.Query(ctx, query, d.relation.Arguments)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", d.Label(), err)
	}
	c := newCursor(rows, columns, env.BatchRows(), env.NewOrigins(d.Label()+" row"))
	if d.relation.Table == "" {
		if c.fields, err = columns.Locate(ResultNames(rows.Columns()), d.Label()); err != nil {
			c.Close()
			return nil, err
		}
	}
	return c, nil
}

func (d *dataset) Fetcher(ctx context.Context, env *flow.Env, columns column.Schema, keys []int) (flow.Fetcher, string, error) {
	s, err := d.database.join(ctx, env, false)
	if err != nil {
		return nil, "", err
	}
	if err := mayRun(ctx, env.Scope(), s, d.relation.Query); err != nil {
		return nil, "", err
	}
	searcher, declined, err := s.Searcher(ctx, d.relation, columns, keys)
	if searcher == nil {
		return nil, declined, err
	}
	return &fetcher{searcher, s, newCursor(nil, columns, env.BatchRows(), 0).newReader()}, "", nil
}

type fetcher struct {
	Searcher
	session *session
	reader  *reader
}

func (f *fetcher) Fetch(ctx context.Context, parts []*column.Vector, rows []int32, each func(*column.Batch, *column.Faults) error) error {
	return f.read(ctx, func() (Rows, error) { return f.Search(ctx, parts, rows) }, each)
}

func (f *fetcher) Head(ctx context.Context, limit int, each func(*column.Batch, *column.Faults) error) error {
	return f.read(ctx, func() (Rows, error) { return f.Searcher.Head(ctx, limit) }, each)
}

func (f *fetcher) read(ctx context.Context, ask func() (Rows, error), each func(*column.Batch, *column.Faults) error) error {
	f.session.Lock()
	defer f.session.Unlock()
	found, err := ask()
	if err != nil {
		return err
	}
	f.reader.restart(found)
	defer f.reader.Close()
	return f.reader.each(ctx, each)
}
