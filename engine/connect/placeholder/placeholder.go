// Package placeholder has the kinds that stand for what an import could not convert.
// Each keeps the original's text, and blocks a run until it is replaced or disabled.
package placeholder

import (
	"context"
	"errors"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Original is what a placeholder stands for. It is all the settings of a placeholder task or connection.
type Original struct {
	Was    string `json:"was,omitempty" label:"It stands for" default:"part of another package"`
	Reason string `json:"reason,omitempty" label:"Why" default:"it was not converted"`
	Text   string `json:"text,omitempty" label:"Original text"`
}

// Refusal is the error of a placeholder that is not disabled.
func (o Original) Refusal() string {
	return "it is a placeholder (" + o.Was + "): " + o.Reason + "; replace it, or disable it"
}

// Summary is the line under the placeholder's name.
func (o Original) Summary() string { return "Placeholder · " + o.Was }

// Kind describes a kind of placeholder.
func Kind(name string) spec.Kind {
	return spec.Kind{Name: name, Title: "Placeholder", Icon: "warning", Hidden: true, Help: "Stands for something that an import could not convert."}
}

// Settings configures a placeholder component.
type Settings struct {
	Disabled spec.Bool `json:"disabled,omitempty" label:"Disabled: let the data flow run without it"`
	Original
	Outputs []Output `json:"outputs,omitempty" label:"Outputs" help:"Those that the original had."`
}

// Output is an output that the original had.
type Output struct {
	Name string `json:"name" label:"Output" missing:"an output has no name"`
	// Passes is set if the output has the first input's columns ahead of its own.
	Passes  spec.Bool `json:"passes,omitempty" label:"It has the input's columns"`
	Columns []Column  `json:"columns,omitempty" label:"Columns" help:"Those that the original made."`
}

// Column is a column that the original made.
type Column struct {
	Name string        `json:"name" label:"Column" missing:"a column has no name"`
	Type spec.TypeName `json:"type,omitempty" label:"Type"`
}

// The placeholder components.
var (
	Source      = define("placeholder-source", flow.Sources)
	Transform   = define("placeholder", flow.Transforms)
	Destination = define("placeholder-destination", flow.Destinations)
)

func define(name string, role flow.Role) *flow.Kind {
	kind := flow.Kind{Kind: Kind(name), Role: role, ManyInputs: role != flow.Sources, NamedOutputs: func(settings any) (ports flow.Ports) {
		for _, output := range settings.(*Settings).Outputs {
			ports = append(ports, flow.Port{Name: output.Name, Label: output.Name})
		}
		return ports
	}}
	return flow.Define(kind, func(p *flow.Planner, s *Settings) flow.Plan { return s.plan(p, role) })
}

// passing is the position of the output that takes the rows while the placeholder is disabled, or -1.
func (s *Settings) passing() int {
	return slices.IndexFunc(s.Outputs, func(o Output) bool { return o.Passes.On() })
}

// WhileDisabled says what becomes of rows at a disabled placeholder in that role.
func (s *Settings) WhileDisabled(role flow.Role) string {
	switch i := s.passing(); {
	case role == flow.Sources:
		return "it gives no rows"
	case i < 0:
		return "its rows are discarded"
	case len(s.Outputs[i].Columns) > 0:
		return "rows pass to " + s.Outputs[i].Name + ", with NULL in the columns that it would add"
	default:
		return "rows pass unchanged to " + s.Outputs[i].Name
	}
}

func (s *Settings) plan(p *flow.Planner, role flow.Role) flow.Plan {
	plan := flow.Plan{Summary: s.Summary()}
	for _, output := range s.Outputs {
		var columns column.Schema
		if output.Passes.On() {
			columns = slices.Clone(p.Input)
		}
		for _, c := range output.Columns {
			columns = append(columns, column.Column{Name: c.Name, Type: c.Type.Type()})
		}
		if p.Distinct("outputs", columns); output.Passes.On() && p.Input == nil {
			columns = nil
		}
		plan.Outputs = append(plan.Outputs, flow.Output{Columns: columns})
	}
	if !s.Disabled.On() {
		p.Errorf("disabled", "%s", s.Refusal())
		return plan
	}
	p.Warnf("disabled", "it is a disabled placeholder (%s), so %s", s.Was, s.WhileDisabled(role))
	if plan.Summary = "Disabled · " + s.Was; role == flow.Sources {
		plan.OpenSource = func(context.Context, *flow.Env) (flow.Source, error) { return noRows{}, nil }
		return plan
	}
	plan.OpenStep = func(_ context.Context, env *flow.Env) (flow.Step, error) {
		return flow.PerWorker(func() flow.Parallel { return s.bypass(env) }), nil
	}
	return plan
}

func (s *Settings) bypass(env *flow.Env) flow.Parallel {
	output := s.passing()
	var passed column.Batch
	var nulls []column.Vector
	if output >= 0 {
		nulls = make([]column.Vector, len(s.Outputs[output].Columns))
	}
	return func(in *column.Batch, out *flow.Outlet) error {
		if output < 0 || out.Input() > 0 {
			env.Count("discarded", int64(in.Len()))
			return nil
		}
		passed.Origins, passed.Vectors = in.Origins, append(passed.Vectors[:0], in.Vectors...)
		for i, c := range s.Outputs[output].Columns {
			nulls[i].SetNulls(c.Type.Type(), in.Len())
			passed.Vectors = append(passed.Vectors, &nulls[i])
		}
		out.Send(output, &passed)
		return nil
	}
}

// noRows is a source, and its reader, that ends at once.
type noRows struct{}

func (noRows) NewReader() flow.Reader                       { return noRows{} }
func (noRows) Close()                                       {}
func (noRows) Fetch(context.Context) (bool, error)          { return false, nil }
func (noRows) Decode(*column.Faults) (*column.Batch, error) { return new(column.Batch), nil }
func (noRows) Raw() *column.Batch                           { return new(column.Batch) }

// Connection is the placeholder connection. It offers nothing, so it blocks just what uses it.
var Connection = flow.DefineConnection(flow.ConnectionKind{Kind: Kind("placeholder")},
	func(o *Original) (flow.Connection, error) { return connection{*o}, nil })

type connection struct{ Original }

func (c connection) Test(context.Context) (string, error) { return "", errors.New(c.Reason) }

func (c connection) Dataset(flow.Request) (flow.Dataset, error) { return nil, errors.New(c.Reason) }
