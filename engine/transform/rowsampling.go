package transform

import (
	"context"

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
	Outputs: samplingPorts,
}, planRowSampling)

func planRowSampling(p *flow.Planner, s *RowSamplingSettings) flow.Plan {
	return flow.Plan{
		Summary:    "up to " + flow.RowCount(s.Rows.Int()),
		Outputs:    []flow.Output{p.Unchanged(), p.Unchanged()},
		WholeInput: true,
		OpenStep: func(_ context.Context, env *flow.Env) (flow.Step, error) {
			// Taking each row with the chance wanted/remaining gives exactly
			// the wanted number, and makes every such set equally likely.
			wanted, remaining := uint64(s.Rows.Int()), uint64(env.InputRows)
			return newSampler(s.Seed, func(draw uint64) bool {
				selected := draw%remaining < wanted
				if remaining--; selected {
					wanted--
				}
				return selected
			}), nil
		},
	}
}
