package sqldb

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// DestinationSettings configures a Database destination.
type DestinationSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database" missing:"choose the database connection to write"`
	Table      string              `json:"table,omitempty" label:"Table" missing:"choose the table to write, or make a new one"`
	Columns    []flow.Mapping      `json:"columns,omitempty"`
	flow.ErrorHandling
}

// DestinationKind is the Database destination.
var DestinationKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "database-destination", Title: "Database Destination", Icon: "database",
		Help:    "Writes rows to a table, in one transaction with the rest of the data flow.",
		Aliases: append([]string{"insert", "load"}, databaseAliases...),
	},
	Role:    flow.Destinations,
	Outputs: []flow.Port{flow.ErrorPort},
}, planDestination)

// destination is a Database destination resolved against its input and table.
type destination struct {
	settings *DestinationSettings
	database *Database
	// columns are the table's columns that are written, and inputs has the input column for each.
	columns column.Schema
	inputs  []int
}

func planDestination(p *flow.Planner, s *DestinationSettings) flow.Plan {
	mapped := p.Mappings(s.Columns)
	table, ok := p.Dataset(flow.Request{Selection: flow.Selection{Table: s.Table}}).(*dataset)
	if !ok {
		return flow.Plan{}
	}
	d := &destination{settings: s, database: table.database}
	if shape := p.Shape(table); shape.Columns != nil && mapped != nil {
		d.planColumns(p, mapped, shape)
	}
	return flow.Plan{Summary: s.Table + " · insert", Use: flow.Use{Place: table.Place(), Access: flow.Write}, OpenStep: d.open}
}

func (d *destination) planColumns(p *flow.Planner, mapped []flow.Mapped, shape spec.Shape) {
	table := d.settings.Table
	for _, m := range mapped {
		position := p.ColumnOf("columns", table, m.Target)
		if position < 0 {
			continue
		}
		from, to, traits := p.Input[m.Input], shape.Columns[position], shape.Traits[position]
		if traits.Untyped {
			to.Type = from.Type
		}
		switch {
		case slices.Contains(d.columns.Names(), to.Name):
			p.Errorf("columns", "two input columns go to %s", to.Name)
		case traits.Computed:
			p.Mismatchf("columns", "%s computes its column %s itself; do not map to it", table, to.Name)
		case !column.Convertible(from.Type, to.Type):
			p.Mismatchf("columns", "%s is %s, which cannot go into the %s column %s", from.Name, from.Type, to.Type, to.Name)
		}
		d.columns, d.inputs = append(d.columns, to), append(d.inputs, m.Input)
	}
	for i, c := range shape.Columns {
		if shape.Traits[i].Required && !slices.Contains(d.columns.Names(), c.Name) {
			p.Mismatchf("columns", "%s needs a value for %s; map an input column to it", table, c.Name)
		}
	}
}

const (
	countInserted = "inserted"
	// countDeclined is rows that a table's own conflict clause or trigger dropped without an error.
	countDeclined = "dropped by the table"
)

func (d *destination) open(ctx context.Context, env *flow.Env) (flow.Step, error) {
	s, err := d.database.join(ctx, env)
	if err != nil {
		return nil, err
	}
	env.Declare(countInserted)
	loader, err := s.Loader(ctx, d.settings.Table, d.columns)
	return &inserter{d, env, s, loader}, err
}

type inserter struct {
	*destination
	env     *flow.Env
	session *session
	loader  Loader
}

func (n *inserter) NewWorker() flow.Worker {
	w := &insertWorker{inserter: n, chunk: n.loader.NewChunk(), vectors: make([]*column.Vector, len(n.columns))}
	for _, c := range n.columns {
		w.converters = append(w.converters, column.Converter{To: c})
	}
	return w
}

type insertWorker struct {
	*inserter
	converters   []column.Converter
	vectors      []*column.Vector
	chunk        Chunk
	faulty, good []int32
}

func (w *insertWorker) Process(in *column.Batch, out *flow.Outlet) error {
	for i, input := range w.inputs {
		w.vectors[i] = w.converters[i].Convert(in.Vectors[input], &out.Faults)
	}
	w.chunk.Encode(w.vectors, &out.Faults)
	w.faulty = out.Faults.Rows(w.faulty[:0])
	w.good = column.Except(w.good[:0], in.Len(), w.faulty)
	return nil
}

func (w *insertWorker) Apply(ctx context.Context, in *column.Batch, out *flow.Outlet) error {
	inserted, err := isolator{w.session, w.chunk.Insert, w.settings.OnError == flow.Fail}.apply(ctx, w.good, &out.Faults)
	if err != nil {
		return err
	}
	dropped, err := out.Settle(in)
	if err == nil {
		w.env.Count(countInserted, inserted)
		w.env.Count(countDeclined, int64(in.Len()-len(dropped))-inserted)
	}
	return err
}
