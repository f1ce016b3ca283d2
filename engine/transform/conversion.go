package transform

import (
	"cmp"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// DataConversionSettings configures a Data Conversion.
type DataConversionSettings struct {
	Columns []Conversion `json:"columns,omitempty" label:"Columns"`
	Spelling
	flow.ErrorHandling
}

// Conversion is one column in a new type.
type Conversion struct {
	Input spec.InputColumn `json:"input" label:"Column" missing:"a conversion has no column"`
	Type  spec.TypeName    `json:"type" label:"Type" missing:"a conversion has no type"`
	As    string           `json:"as,omitempty" label:"Output name" help:"Left empty, the column is replaced."`
	Round spec.Bool        `json:"round,omitempty" label:"Round" help:"A number with too many decimals is rounded, halves away from zero, and counted."`
	Cut   spec.Bool        `json:"cut,omitempty" label:"Cut" help:"A text that is too long loses its end, and a date its time of day. Each is counted."`
}

// DataConversion gives columns other types.
var DataConversion = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "data-conversion", Title: "Data Conversion", Icon: "data-conversion",
		Help:    "Converts columns to other types, and checks every value.",
		Aliases: []string{"cast", "convert", "type", "parse"},
	},
	Role:    flow.Transforms,
	Outputs: flow.Ports{flow.OutputPort, flow.ErrorPort},
}, planDataConversion)

const countCut = "values cut"

func planDataConversion(p *flow.Planner, s *DataConversionSettings) flow.Plan {
	if len(s.Columns) == 0 {
		p.Warnf("columns", "nothing is converted yet; add a column")
	}
	var summary []string
	r := newRewrite(p)
	for _, c := range s.Columns {
		summary = append(summary, string(c.Input)+" to "+string(c.Type))
		position := p.InputColumn("columns", c.Input)
		if position < 0 {
			continue
		}
		from, to := p.Input[position], c.Type.Type()
		switch {
		case !column.Convertible(from.Type, to):
			p.Errorf("columns", "the column %q is %s, which cannot become %s; use a Derived Column to say how", from.Name, from.Type, to)
		case c.Round.On() && !to.Kind.Exact():
			p.Warnf("columns", "%q becomes %s, and only an int or a decimal is rounded", from.Name, to)
		case c.Cut.On() && column.Uncut(to) == to:
			p.Warnf("columns", "%q becomes %s, and only a date or a text with a length is cut", from.Name, to)
		}
		converted := column.Column{Name: cmp.Or(c.As, from.Name), Type: to}
		if to.Kind == column.Text {
			converted.Spelling = from.Spelling
		}
		r.set(converted, func(env *flow.Env) vectorMaker {
			return c.maker(env, position, from.Name, s.Format().Or(from.Spelling))
		})
	}
	return r.plan(strings.Join(summary, ", "))
}

func (c Conversion) maker(env *flow.Env, position int, name string, format column.Format) vectorMaker {
	to := c.Type.Type()
	converter := column.Converter{To: column.Column{Name: name, Type: to}, Format: format, Settable: true, Round: c.Round.On()}
	if c.Cut.On() {
		converter.To.Type = column.Uncut(to)
	}
	var cut column.Vector
	return func(in *column.Batch, faults *column.Faults) *column.Vector {
		known := len(faults.List)
		values := converter.Convert(in.Vectors[position], faults)
		for i := known; i < len(faults.List); i++ {
			faults.List[i].Message = expr.Reword(faults.List[i].Message)
		}
		if values.Type == to {
			return values
		}
		env.Count(countCut, cut.Cut(values, to))
		return &cut
	}
}
