package flow

import (
	"cmp"
	"context"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/spec"
)

// SourceColumn is one column that a source yields.
type SourceColumn struct {
	Name string        `json:"name" column:"stored" label:"Column" missing:"a column has no name"`
	Type spec.TypeName `json:"type,omitempty" label:"Type" help:"Left empty, it is the source's own."`
	As   string        `json:"as,omitempty" label:"Output name" help:"Left empty, the column keeps its name."`
}

// PlanSource plans any component that reads a dataset. With no columns chosen it yields them all.
func PlanSource(p *Planner, selection Selection, chosen []SourceColumn) Plan {
	plan := Plan{Outputs: make([]Output, 1)}
	request := Request{Selection: selection, Complete: true}
	// An editor shows the stored types even where each column has its own.
	declared := spec.IsLive(p.context.Catalog) && !slices.ContainsFunc(chosen, func(c SourceColumn) bool { return c.Type == "" })
	for _, c := range chosen {
		if request.Expected = append(request.Expected, c.Name); declared {
			request.Declared = append(request.Declared, c.Type.Type())
		}
	}
	dataset := p.Dataset(request)
	if dataset == nil {
		return plan
	}
	read := p.Shape(dataset).Columns
	yielded := read
	if len(chosen) > 0 {
		read, yielded = chooseColumns(p, dataset.Label(), read, chosen)
	}
	plan.Summary = dataset.Label()
	plan.Use = Use{dataset.Place(), Stream}
	if yielded == nil {
		return plan
	}
	p.Distinct("columns", yielded)
	plan.Summary += " · " + english.Plural(len(yielded), "column", "")
	plan.Outputs[0].Columns, plan.Rejected = yielded, dataset.RawColumns(yielded)
	plan.OpenSource = func(ctx context.Context, env *Env) (Source, error) { return dataset.Read(ctx, env, read) }
	return plan
}

// chooseColumns returns the chosen columns under their stored and their output
// names, or nil if a type depends on what is not known.
func chooseColumns(p *Planner, label string, stored column.Schema, chosen []SourceColumn) (read, yielded column.Schema) {
	known := true
	for _, c := range chosen {
		as := column.Column{Name: c.Name, Type: c.Type.Type()}
		position := p.ColumnOf("columns", label, c.Name)
		switch {
		case position < 0:
			known = known && c.Type != ""
		case c.Type == "":
			as = stored[position]
		case !column.Convertible(stored[position].Type, as.Type):
			p.Errorf("columns", "%q is %s, which cannot be read as %s", c.Name, stored[position].Type, as.Type)
		}
		yielded = append(yielded, as.Named(cmp.Or(c.As, c.Name)))
		if position >= 0 {
			c.Name = stored[position].Name
		}
		read = append(read, column.Column{Name: c.Name, Type: as.Type})
	}
	if !known {
		return nil, nil
	}
	return read, yielded
}
