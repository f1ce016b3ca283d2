// Package aggregate is the Aggregate component.
//
// Groups lie in one table, which batches update in input order. Once the budget refuses it more, the
// groups that it has go on as before, and the rows of any others are sorted by key and totalled one group
// after another. So every group sees its rows in input order, and spilling cannot change even a float's sum.
package aggregate

import (
	"cmp"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform/sorting"
)

// Settings configures an Aggregate.
type Settings struct {
	GroupBy    []Key     `json:"groupBy,omitempty" label:"Group by" help:"Without any, there is exactly one row."`
	Aggregates []Measure `json:"aggregates,omitempty" label:"Aggregates" help:"Without any, the rows are the distinct keys."`
}

// Key is a column whose values make the groups.
type Key struct {
	Input spec.InputColumn `json:"input" label:"Input column" missing:"a group key has no input column"`
	As    string           `json:"as,omitempty" label:"Output name" help:"Left empty, the column keeps its name."`
	sorting.Comparison
}

// Measure is a column that is worked out for each group.
type Measure struct {
	Function string           `json:"function" label:"Function" missing:"an aggregate has no function" choices:"sum=Sum|average=Average|count=Count|count-all=Count all|count-distinct=Count distinct|minimum=Minimum|maximum=Maximum"`
	Input    spec.InputColumn `json:"input,omitempty" label:"Input column" help:"Every function but Count all needs one, and skips its NULLs."`
	As       string           `json:"as,omitempty" label:"Output name" help:"Left empty, it is a name such as Sum of amount."`
	Scale    spec.Count       `json:"scale,omitempty" label:"Decimals" help:"The digits after the mark in an average of ints or decimals. Left out, it is 6, or the input's if that has more."`
	sorting.Comparison
}

// The functions.
const (
	Sum           = "sum"
	Average       = "average"
	Count         = "count"
	CountAll      = "count-all"
	CountDistinct = "count-distinct"
	Minimum       = "minimum"
	Maximum       = "maximum"
)

// Name returns the name of the measure's column, such as "Sum of amount" unless it is given one.
func (m Measure) Name() string {
	if m.Function == CountAll {
		return cmp.Or(m.As, m.label())
	}
	return cmp.Or(m.As, m.label()+" of "+string(m.Input))
}

// label is the function's name for people. It is empty if there is no such function.
func (m Measure) label() string {
	for _, choice := range spec.FieldOf(&m, "function").Choices() {
		if choice.Value == m.Function {
			return choice.Label
		}
	}
	return ""
}

// Kind is the Aggregate.
var Kind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "aggregate", Title: "Aggregate", Icon: "aggregate",
		Help:    "Gives one row for each group of rows, with sums, averages, counts, minimums and maximums. Groups come in the order they were first seen.",
		Aliases: []string{"group by", "sum", "count", "total", "summarize"},
	},
	Role:    flow.Transforms,
	Outputs: flow.Ports{flow.OutputPort},
}, plan)
