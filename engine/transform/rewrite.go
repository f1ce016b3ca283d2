package transform

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
)

// rewrite is the plan of a component that adds columns to its input, or replaces some.
type rewrite struct {
	planner *flow.Planner
	columns column.Schema
	// positions has the place in the output of each new vector, and makers what gives a worker its way to make that.
	positions []int
	makers    []func(*flow.Env) vectorMaker
}

type vectorMaker func(in *column.Batch, faults *column.Faults) *column.Vector

func newRewrite(p *flow.Planner) *rewrite {
	return &rewrite{planner: p, columns: slices.Clone(p.Input)}
}

// set replaces the input's column of exactly that name, or else adds one.
func (r *rewrite) set(c column.Column, maker func(*flow.Env) vectorMaker) {
	position := slices.Index(r.columns.Names(), c.Name)
	if position < 0 {
		position, r.columns = len(r.columns), append(r.columns, c)
	}
	if slices.Contains(r.positions, position) {
		r.planner.Errorf("columns", "the column %q is set twice; remove one, or give it another name", c.Name)
	}
	r.columns[position], r.positions, r.makers = c, append(r.positions, position), append(r.makers, maker)
}

func (r *rewrite) plan(summary string) flow.Plan {
	r.planner.Distinct("columns", r.columns)
	if r.planner.Input == nil || r.planner.Faulty("columns") {
		return flow.Plan{Summary: summary}
	}
	return flow.Plan{
		Summary: summary,
		Outputs: []flow.Output{r.planner.Changed(r.columns, r.positions)},
		OpenStep: func(_ context.Context, env *flow.Env) (flow.Step, error) {
			return flow.PerWorker(func() flow.Parallel { return r.worker(env) }), nil
		},
	}
}

func (r *rewrite) worker(env *flow.Env) flow.Parallel {
	makers := make([]vectorMaker, len(r.makers))
	for i, newMaker := range r.makers {
		makers[i] = newMaker(env)
	}
	result := column.Batch{Vectors: make([]*column.Vector, len(r.columns))}
	var filter column.Filter
	var kept []int32
	return func(in *column.Batch, out *flow.Outlet) error {
		result.Origins = in.Origins
		copy(result.Vectors, in.Vectors)
		for i, makeVector := range makers {
			result.Vectors[r.positions[i]] = makeVector(in, &out.Faults)
		}
		dropped, err := out.Settle(in)
		if len(dropped) == 0 {
			out.Send(0, &result)
		} else {
			kept = column.Except(kept[:0], in.Len(), dropped)
			out.Send(0, filter.Pick(&result, kept))
		}
		return err
	}
}
