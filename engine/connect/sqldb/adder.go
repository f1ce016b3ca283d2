package sqldb

import (
	"context"

	"sluice/engine/column"
	"sluice/engine/flow"
)

// adder inserts the keys that a Lookup has missed.
type adder struct {
	Loader
	session    *session
	chunk      Chunk
	converters []column.Converter
	vectors    []*column.Vector
}

// Adder implements flow.GrowingDataset.
func (d *dataset) Adder(ctx context.Context, env *flow.Env, table string, columns column.Schema) (flow.Adder, error) {
	s, err := d.database.join(ctx, env, true)
	if err != nil {
		return nil, err
	}
	shape, err := s.Describe(ctx, Relation{Table: table, Writing: true})
	if err != nil {
		return nil, err
	}
	positions, err := columns.Locate(shape.Columns.Names(), table)
	if err != nil {
		return nil, err
	}
	a, written := &adder{session: s, vectors: make([]*column.Vector, len(columns))}, shape.Columns.Pick(positions)
	for i, position := range positions {
		if written[i].Spelling = columns[i].Spelling; shape.Traits[position].Untyped {
			written[i].Type = columns[i].Type
		}
		a.converters = append(a.converters, column.Converter{To: written[i]})
	}
	if a.Loader, err = s.Loader(ctx, Target{Table: table, Columns: written, Inserts: true, Remark: env.Logf}); err != nil {
		return nil, err
	}
	a.chunk = a.NewChunk()
	return a, nil
}

func (a *adder) Add(ctx context.Context, vectors []*column.Vector, faults *column.Faults, firstOnly bool) error {
	for i, v := range vectors {
		a.vectors[i] = a.converters[i].Convert(v, faults)
	}
	a.chunk.Encode(a.vectors, faults)
	sound := column.Except(nil, vectors[0].Len(), faults.Rows(nil))
	return isolator[Tally]{a.session, a.chunk.Write, func(Tally) {}, firstOnly}.apply(ctx, sound, faults)
}
