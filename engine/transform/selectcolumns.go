package transform

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// SelectColumnsSettings configures a Select Columns.
type SelectColumnsSettings struct {
	Columns []SelectedColumn   `json:"columns,omitempty" label:"Columns" help:"Those to keep, in this order. One that is listed twice is copied."`
	Others  string             `json:"others,omitempty" label:"Other columns" default:"drop" choices:"drop=Drop them|keep=Keep them, after these"`
	Drop    []spec.InputColumn `json:"drop,omitempty" label:"Columns to drop" help:"These are left out even when other columns are kept."`
}

// SelectedColumn is one column that goes on.
type SelectedColumn struct {
	Name spec.InputColumn `json:"name" label:"Column" missing:"a column has no name"`
	As   string           `json:"as,omitempty" label:"Output name" help:"Left empty, the column keeps its name."`
}

// SelectColumns keeps, renames and reorders columns.
var SelectColumns = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "select-columns", Title: "Select Columns", Icon: "select-columns",
		Help:    "Keeps, renames, copies and reorders columns.",
		Aliases: []string{"rename", "reorder", "drop", "remove", "copy column", "project"},
	},
	Role:    flow.Transforms,
	Outputs: flow.Ports{flow.OutputPort},
}, planSelectColumns)

func planSelectColumns(p *flow.Planner, s *SelectColumnsSettings) flow.Plan {
	var positions, dropped []int
	for _, c := range s.Columns {
		positions = append(positions, p.InputColumn("columns", c.Name))
	}
	for _, name := range s.Drop {
		position := p.InputColumn("drop", name)
		if dropped = append(dropped, position); position >= 0 && slices.Contains(positions, position) {
			p.Errorf("drop", "%q is both selected and dropped", name)
		}
	}
	if p.Input == nil || slices.Contains(positions, -1) {
		return flow.Plan{}
	}
	for position := range p.Input {
		if (s.Others == "keep" || len(s.Columns) == 0) && !slices.Contains(positions, position) && !slices.Contains(dropped, position) {
			positions = append(positions, position)
		}
	}
	if len(positions) == 0 {
		p.Errorf("drop", "no column is left; keep at least one")
		return flow.Plan{}
	}
	columns := p.Input.Pick(positions)
	for i, c := range s.Columns {
		columns[i].Name = cmp.Or(c.As, columns[i].Name)
	}
	p.Distinct("columns", columns)
	return flow.Plan{
		Summary: english.Plural(len(columns), "column", "") + " from " + strconv.Itoa(len(p.Input)),
		Outputs: []flow.Output{p.Rearranged(columns, positions)},
		OpenStep: func(context.Context, *flow.Env) (flow.Step, error) {
			return flow.PerWorker(func() flow.Parallel { return selecting(positions) }), nil
		},
	}
}

func selecting(positions []int) flow.Parallel {
	selected := column.Batch{Vectors: make([]*column.Vector, len(positions))}
	return func(in *column.Batch, out *flow.Outlet) error {
		for i, position := range positions {
			selected.Vectors[i] = in.Vectors[position]
		}
		selected.Origins = in.Origins
		out.Send(0, &selected)
		return nil
	}
}
