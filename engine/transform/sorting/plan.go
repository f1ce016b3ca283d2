// Package sorting is the Sort component.
package sorting

import (
	"context"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// Settings configures a Sort.
type Settings struct {
	Keys             []Key     `json:"keys,omitempty" label:"Sort by" help:"The first decides, and each next one breaks ties."`
	RemoveDuplicates spec.Bool `json:"removeDuplicates,omitempty" label:"Remove rows with duplicate keys" help:"Of the rows whose keys are equal, only the first to arrive is kept, whatever their other columns hold."`
}

// Key is a column to sort by.
type Key struct {
	Input      spec.InputColumn `json:"input" label:"Input column" missing:"a key has no input column"`
	Descending spec.Bool        `json:"descending,omitempty" label:"Descending"`
	Comparison
}

// Comparison is embedded in the settings of a column whose values are compared with each other.
type Comparison struct {
	IgnoreCase    spec.Bool `json:"ignoreCase,omitempty" label:"Ignore case"`
	IgnoreAccents spec.Bool `json:"ignoreAccents,omitempty" label:"Ignore accents"`
}

// Leeway returns how values of a column may differ and be equal. field is the key of the setting that names it.
func (c Comparison) Leeway(p *flow.Planner, field string, compared column.Column) key.Leeway {
	if (c.IgnoreCase.On() || c.IgnoreAccents.On()) && compared.Type.Kind != column.Text {
		p.Warnf(field, "%q is %s, which has no case or accents to ignore", compared.Name, compared.Type)
	}
	leeway := flow.Leeway{IgnoreCase: c.IgnoreCase, IgnoreAccents: c.IgnoreAccents}
	return leeway.Rule(compared, true).Leeway
}

// Kind is the Sort.
var Kind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "sort", Title: "Sort", Icon: "sort",
		Help:    "Puts rows in the order of some columns, and can remove those that repeat a key. Rows with equal keys keep their order.",
		Aliases: []string{"order by", "distinct", "deduplicate", "remove duplicates"},
	},
	Role:    flow.Transforms,
	Outputs: flow.Ports{flow.OutputPort},
}, plan)

// part is a key resolved against the input.
type part struct {
	position   int
	leeway     key.Leeway
	descending bool
}

func plan(p *flow.Planner, s *Settings) flow.Plan {
	if len(s.Keys) == 0 {
		p.Errorf("keys", "choose at least one column to sort by")
	}
	var parts []part
	for _, k := range s.Keys {
		position := p.InputColumn("keys", k.Input)
		if position < 0 {
			continue
		}
		next := part{position, k.Leeway(p, "keys", p.Input[position]), k.Descending.On()}
		// A column may come again more strictly, to order the spellings that were equal the first time.
		if slices.ContainsFunc(parts, func(earlier part) bool { return earlier.position == position && earlier.leeway&^next.leeway == 0 }) {
			p.Warnf("keys", "the rows are already in the order of %q, so sorting by it again changes nothing", k.Input)
		}
		parts = append(parts, next)
	}
	columns, unique := p.Input, s.RemoveDuplicates.On()
	return flow.Plan{
		Summary:      s.summary(),
		Outputs:      []flow.Output{p.Unchanged()},
		OnlyReorders: true,
		OpenGatherer: func(_ context.Context, env *flow.Env) (flow.Step, error) {
			return newSorter(env, columns, parts, unique), nil
		},
		OpenSource: func(_ context.Context, env *flow.Env) (flow.Source, error) { return env.Gathered.(*sorter), nil },
	}
}

func (s *Settings) summary() string {
	if len(s.Keys) == 0 {
		return ""
	}
	names := make([]string, len(s.Keys))
	for i, k := range s.Keys {
		if names[i] = string(k.Input); k.Descending.On() {
			names[i] += " descending"
		}
	}
	if s.RemoveDuplicates.On() {
		return "by " + strings.Join(names, ", ") + " · no duplicates"
	}
	return "by " + strings.Join(names, ", ")
}
