package transform

import (
	"cmp"
	"context"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// UnionAllSettings configures a Union All. Without columns it has those of all its inputs, matched by name.
type UnionAllSettings struct {
	Columns []UnitedColumn `json:"columns,omitempty" label:"Columns" help:"Left out, they are those of every input, matched by name."`
}

// UnitedColumn is one column of the result.
type UnitedColumn struct {
	Name string        `json:"name" label:"Output column" missing:"a column has no name"`
	Type spec.TypeName `json:"type,omitempty" label:"Type" help:"Left empty, it is the type that holds the values of every input."`
	// From defaults to Name.
	From []string `json:"from,omitempty" label:"Input columns" help:"Each input gives the first of these that it has, or else NULL."`
}

// UnionAll puts the rows of several inputs one after another.
var UnionAll = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "union-all", Title: "Union All", Icon: "union-all",
		Help:    "Gives all the rows of its first input, then all of the next, matching columns by name.",
		Aliases: []string{"append", "concatenate", "combine", "stack", "merge"},
	},
	Role:       flow.Transforms,
	ManyInputs: true,
	Outputs:    flow.Ports{flow.OutputPort},
}, planUnionAll)

// ColumnsByName returns the columns that a Union All has when its settings list none.
func ColumnsByName(inputs []flow.Input) (columns []UnitedColumn) {
	var names []string
	for _, input := range inputs {
		var taken []int
		for _, name := range names {
			taken = append(taken, input.Columns.Find(name))
		}
		for position, c := range input.Columns {
			if !slices.Contains(taken, position) {
				names, columns = append(names, c.Name), append(columns, UnitedColumn{Name: c.Name})
			}
		}
	}
	return columns
}

// PositionIn returns which of an input's columns fills c, or -1 if none does.
func (c UnitedColumn) PositionIn(input column.Schema) int {
	if len(c.From) == 0 {
		return input.Find(c.Name)
	}
	for _, name := range c.From {
		if position := input.Find(name); position >= 0 {
			return position
		}
	}
	return -1
}

// union is a planned Union All.
type union struct {
	columns column.Schema
	// positions has, for each input, where it has each of the columns, or -1.
	positions [][]int
	inputs    []flow.Input
}

func planUnionAll(p *flow.Planner, s *UnionAllSettings) flow.Plan {
	if slices.ContainsFunc(p.Inputs, func(input flow.Input) bool { return input.Columns == nil }) {
		return flow.Plan{}
	}
	wanted := s.Columns
	if len(wanted) == 0 {
		wanted = ColumnsByName(p.Inputs)
	}
	u := &union{positions: make([][]int, len(p.Inputs)), inputs: p.Inputs}
	for _, c := range wanted {
		u.columns = append(u.columns, unite(p, c))
		for i, input := range p.Inputs {
			u.positions[i] = append(u.positions[i], c.PositionIn(input.Columns))
		}
	}
	p.Distinct("columns", u.columns)
	if len(s.Columns) == 0 {
		u.warnOfNearMisses(p)
	}
	return flow.Plan{
		Summary: english.Plural(len(p.Inputs), "input", "") + " · " + english.Plural(len(u.columns), "column", ""),
		Outputs: []flow.Output{p.United(u.columns, u.positions)},
		OpenStep: func(context.Context, *flow.Env) (flow.Step, error) {
			return flow.PerWorker(u.newWorker), nil
		},
	}
}

func unite(p *flow.Planner, c UnitedColumn) column.Column {
	united, first := column.Column{Name: c.Name, Type: c.Type.Type()}, ""
	for _, input := range p.Inputs {
		position := c.PositionIn(input.Columns)
		if position < 0 {
			continue
		}
		given := input.Columns[position]
		switch {
		case c.Type != "" && !column.Convertible(given.Type, united.Type):
			p.Errorf("columns", "%q is %s from %s, which cannot become %s", c.Name, given.Type, input.From, united.Type)
		case c.Type != "" && united.Type.Kind != column.Text:
		case c.Type != "" && first == "":
			united.Spelling = given.Spelling
		case c.Type != "":
			united.Spelling = united.Spelling.MixedWith(given.Spelling)
		case first == "" || united.Guess == column.Blank:
			united, first = given.Named(c.Name), input.From
		case !widen(&united, given):
			p.Errorf("columns", "%q is %s from %s but %s from %s; choose its type", c.Name, united.Type, first, given.Type, input.From)
		}
		first = cmp.Or(first, input.From)
	}
	if first == "" && c.Name != "" && (c.Type == "" || len(c.From) > 0) {
		name := append(slices.Clip(c.From), c.Name)[0]
		p.Errorf("columns", "no input has a column %q%s", name, project.Suggest(name, p.Input.Names()))
	}
	return united
}

// warnOfNearMisses finds two inputs that each have a column which the other lacks, as when it has two names.
// One that only has fewer columns, as a Lookup's no-match output does, is as it should be.
func (u *union) warnOfNearMisses(p *flow.Planner) {
	onlyIn := func(a, b int) string {
		for i, c := range u.columns {
			if u.positions[a][i] >= 0 && u.positions[b][i] < 0 {
				return c.Name
			}
		}
		return ""
	}
	for b := range p.Inputs {
		for a := range b {
			if this, that := onlyIn(a, b), onlyIn(b, a); this != "" && that != "" {
				p.Warnf("columns", "%s has no %q and %s has no %q, so their rows have NULL there; list the columns to join the two, or to keep them apart",
					p.Inputs[b].From, this, p.Inputs[a].From, that)
				return
			}
		}
	}
}

func (u *union) newWorker() flow.Parallel {
	united := column.Batch{Vectors: make([]*column.Vector, len(u.columns))}
	converters, nulls := make([]column.Converter, len(u.columns)), make([]column.Vector, len(u.columns))
	var filter column.Filter
	return func(in *column.Batch, out *flow.Outlet) error {
		for i, position := range u.positions[out.Input()] {
			if converters[i].To = u.columns[i]; position >= 0 {
				converters[i].Format = u.inputs[out.Input()].Columns[position].Spelling
				united.Vectors[i] = converters[i].Convert(in.Vectors[position], &out.Faults)
				continue
			}
			if united.Vectors[i] = &nulls[i]; nulls[i].Len() != in.Len() {
				nulls[i].SetNulls(u.columns[i].Type, in.Len())
			}
		}
		united.Origins = in.Origins
		dropped, err := out.Settle(in)
		if out.Send(0, &united); len(dropped) > 0 {
			out.Send(0, filter.Pick(&united, column.Except(nil, in.Len(), dropped)))
		}
		return err
	}
}
