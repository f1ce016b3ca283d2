// Package transform holds the components that reshape or route rows without
// touching a file or database, a file each.
package transform

import (
	"context"
	"math/rand/v2"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// RowSamplingSettings configures a Row Sampling.
type RowSamplingSettings struct {
	Rows spec.Count `json:"rows,omitempty" label:"Number of rows" default:"1000" help:"If fewer arrive, all are selected."`
	Seed spec.Count `json:"seed,omitempty" label:"Random seed" default:"1" help:"The same seed and input always give the same sample."`
}

// RowSampling picks a set number of rows at random.
var RowSampling = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "row-sampling", Title: "Row Sampling", Icon: "sampling",
		Help:    "Picks an exact number of rows at random. Both outputs keep the input's order.",
		Aliases: []string{"sample", "random"},
	},
	Role:    flow.Transforms,
	Outputs: []flow.Port{{Name: "selected", Label: "Selected"}, {Name: "unselected", Label: "Unselected"}},
}, planRowSampling)

func planRowSampling(p *flow.Planner, s *RowSamplingSettings) flow.Plan {
	return flow.Plan{
		Summary:    "up to " + flow.RowCount(s.Rows.Int()),
		Outputs:    []flow.Output{p.Unchanged(), p.Unchanged()},
		WholeInput: true,
		OpenStep: func(_ context.Context, env *flow.Env) (flow.Step, error) {
			return &sampler{rand.NewPCG(uint64(s.Seed.Int()), 0), uint64(s.Rows.Int()), uint64(env.InputRows)}, nil
		},
	}
}

// sampler takes each row with the chance wanted/remaining, which gives exactly
// the wanted number and makes every such set equally likely.
type sampler struct {
	random            *rand.PCG
	wanted, remaining uint64
}

func (s *sampler) NewWorker() flow.Worker {
	var rows [2][]int32
	var filters [2]column.Filter
	return flow.InOrder(func(_ context.Context, in *column.Batch, out *flow.Outlet) error {
		rows[0], rows[1] = rows[0][:0], rows[1][:0]
		for row := range int32(in.Len()) {
			output := 1
			// Only PCG's own stream is promised to stay the same across Go releases.
			if s.random.Uint64()%s.remaining < s.wanted {
				output, s.wanted = 0, s.wanted-1
			}
			rows[output], s.remaining = append(rows[output], row), s.remaining-1
		}
		for output := range rows {
			out.Send(output, filters[output].Pick(in, rows[output]))
		}
		return nil
	})
}
