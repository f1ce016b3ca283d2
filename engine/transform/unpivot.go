package transform

import (
	"cmp"
	"context"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// UnpivotSettings configures an Unpivot.
type UnpivotSettings struct {
	Columns   []UnpivotedColumn `json:"columns,omitempty" label:"Columns to turn into rows" help:"The other columns are repeated in each of those rows."`
	KeyAs     string            `json:"keyAs,omitempty" label:"Name of the key column" default:"Key" help:"It says which input column a row came from."`
	SkipNulls spec.Bool         `json:"skipNulls,omitempty" label:"Leave out rows whose values are all NULL" help:"They are counted as discarded."`
}

// UnpivotedColumn is an input column whose values go into rows of their own.
type UnpivotedColumn struct {
	Input spec.InputColumn `json:"input" label:"Input column" missing:"a column to unpivot has no name" help:"The column whose values go into rows."`
	Key   string           `json:"key,omitempty" label:"Key" help:"What the key column says for it. Left empty, that is its name. Columns with one key share a row."`
	Into  string           `json:"into,omitempty" label:"Value column" default:"Value" help:"The output column that takes its values."`
}

// Unpivot turns columns into rows.
var Unpivot = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "unpivot", Title: "Unpivot", Icon: "unpivot",
		Help:    "Turns columns into rows, such as one for each month, and repeats the other columns.",
		Aliases: []string{"melt", "normalize", "columns to rows", "transpose"},
	},
	Role:    flow.Transforms,
	Outputs: flow.Ports{flow.OutputPort},
}, planUnpivot)

// unpivot is a planned Unpivot.
type unpivot struct {
	// repeated has the positions of the input's other columns.
	repeated []int
	keys     []string
	values   column.Schema
	// sources has, for each value column and key, the position of the input column, if there is one.
	sources   []map[int]int
	skipNulls bool
}

func planUnpivot(p *flow.Planner, s *UnpivotSettings) flow.Plan {
	if len(s.Columns) == 0 {
		p.Errorf("columns", "choose the columns to turn into rows")
	}
	u := &unpivot{skipNulls: s.SkipNulls.On()}
	var taken []int
	for _, c := range s.Columns {
		position := p.InputColumn("columns", c.Input)
		if taken = append(taken, position); position >= 0 {
			u.add(p, c, position)
		}
	}
	if p.Faulty("columns") || slices.Contains(taken, -1) {
		return flow.Plan{}
	}
	for position := range p.Input {
		if !slices.Contains(taken, position) {
			u.repeated = append(u.repeated, position)
		}
	}
	columns := slices.Concat(p.Input.Pick(u.repeated), column.Schema{{Name: s.KeyAs}}, u.values)
	p.Distinct("columns", columns)
	return flow.Plan{
		Summary: english.Plural(len(taken), "column", "") + " into " + english.Plural(len(u.keys), "row", ""),
		Outputs: []flow.Output{p.Rearranged(columns, u.repeated)},
		OpenStep: func(_ context.Context, env *flow.Env) (flow.Step, error) {
			return flow.PerWorker(func() flow.Parallel { return u.newWorker(env, columns).process }), nil
		},
	}
}

func (u *unpivot) add(p *flow.Planner, c UnpivotedColumn, position int) {
	given := p.Input[position]
	name := cmp.Or(c.Key, given.Name)
	if !slices.Contains(u.keys, name) {
		u.keys = append(u.keys, name)
	}
	if !slices.Contains(u.values.Names(), c.Into) {
		u.values, u.sources = append(u.values, given.Named(c.Into)), append(u.sources, map[int]int{})
	}
	key, into := slices.Index(u.keys, name), slices.Index(u.values.Names(), c.Into)
	value := &u.values[into]
	switch _, twice := u.sources[into][key]; {
	case twice:
		p.Errorf("columns", "two columns with the key %q go into %q; give one another key or value column", name, c.Into)
	case !widen(value, given):
		p.Errorf("columns", "%q is %s, but the columns before it in %q are %s; give them one type in their source, or with a Data Conversion", given.Name, given.Type, c.Into, value.Type)
	}
	u.sources[into][key] = position
}

// unpivoter is one worker. It stacks the input columns of each value column, so that a row's value is one Gather away.
type unpivoter struct {
	*unpivot
	env    *flow.Env
	result *column.Batch
	names  column.Vector
	// stacks have a batch's values for the first key, then those for the second, and so on.
	stacks     []*column.Vector
	converters []column.Converter
	nulls      column.Vector
	// rows, picked and cells have, for each row of the result, its input row, its key and its place in the stacks.
	rows, picked, cells []int32
}

func (u *unpivot) newWorker(env *flow.Env, columns column.Schema) *unpivoter {
	w := &unpivoter{unpivot: u, env: env, result: column.NewBatch(columns), stacks: column.NewBatch(u.values).Vectors, converters: make([]column.Converter, len(u.values))}
	for _, name := range u.keys {
		w.names.AppendString(name)
	}
	return w
}

func (w *unpivoter) process(in *column.Batch, out *flow.Outlet) error {
	w.stack(in, &out.Faults)
	if _, err := out.Settle(in); err != nil {
		return err
	}
	var skipped int64
	for row := range in.Len() {
		for key := range w.keys {
			cell := key*in.Len() + row
			if w.skipNulls && !slices.ContainsFunc(w.stacks, func(v *column.Vector) bool { return !v.IsNull(cell) }) {
				skipped++
				continue
			}
			w.rows, w.picked, w.cells = append(w.rows, int32(row)), append(w.picked, int32(key)), append(w.cells, int32(cell))
		}
		if len(w.rows) >= w.env.BatchRows() || len(w.rows) > 0 && row == in.Len()-1 {
			if err := w.flush(in, out); err != nil {
				return err
			}
		}
	}
	w.env.Count("discarded", skipped)
	return nil
}

func (w *unpivoter) stack(in *column.Batch, faults *column.Faults) {
	for i, stack := range w.stacks {
		w.converters[i].To = w.values[i]
		stack.Reset(w.values[i].Type)
		for key := range w.keys {
			if position, given := w.sources[i][key]; given {
				stack.AppendRows(w.converters[i].Convert(in.Vectors[position], faults), in.Len())
			} else {
				w.nulls.SetNulls(stack.Type, in.Len())
				stack.AppendRows(&w.nulls, in.Len())
			}
		}
	}
}

func (w *unpivoter) flush(in *column.Batch, out *flow.Outlet) error {
	vectors := w.result.Vectors
	for i, position := range w.repeated {
		vectors[i].Gather(in.Vectors[position], w.rows)
	}
	vectors[len(w.repeated)].Gather(&w.names, w.picked)
	for i, stack := range w.stacks {
		vectors[len(w.repeated)+1+i].Gather(stack, w.cells)
	}
	w.result.Origins = w.result.Origins[:0]
	for _, row := range w.rows {
		w.result.Origins = append(w.result.Origins, in.Origins[row])
	}
	w.rows, w.picked, w.cells = w.rows[:0], w.picked[:0], w.cells[:0]
	out.Send(0, w.result)
	return out.Flush()
}
