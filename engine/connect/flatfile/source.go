package flatfile

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// SourceSettings configures a Flat File source.
type SourceSettings struct {
	Connection     spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"flat file" missing:"choose the flat file connection to read"`
	Columns        []flow.SourceColumn `json:"columns,omitempty" label:"Columns" help:"Those to read, in this order. Left out, all are read as text."`
	FileNameColumn string              `json:"fileNameColumn,omitempty" label:"File name column" help:"If set, every row gains a column of this name, which holds the name of its file."`
	EmptyFields    string              `json:"emptyFields,omitempty" label:"An empty field is" default:"null" choices:"null=NULL, or empty text if it is in quotes|always-null=NULL, even in quotes|zero=Empty text, zero or false; NULL in other types"`
	RoundDecimals  spec.Bool           `json:"roundDecimals,omitempty" label:"Round numbers to fit decimal columns" help:"Halves round away from zero, and each is counted. Otherwise a number with too many decimals is a row error."`
	flow.ErrorHandling
}

// SourceKind is the Flat File source.
var SourceKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "flat-file-source", Title: "Flat File Source", Icon: "file",
		Help:    "Reads a delimited or fixed-width text file, or all that match a mask, finding the columns by name.",
		Aliases: []string{"csv", "tsv", "text", "delimited", "fixed width", "ragged right"},
	},
	Role:    flow.Sources,
	Outputs: []flow.Port{flow.OutputPort, flow.ErrorPort},
}, planSource)

func planSource(p *flow.Planner, s *SourceSettings) flow.Plan {
	plan := flow.PlanSource(p, flow.Selection{}, s.Columns)
	open := plan.OpenSource
	if open == nil {
		return plan
	}
	if s.FileNameColumn != "" {
		output := &plan.Outputs[0]
		output.Columns = append(slices.Clone(output.Columns), column.Column{Name: s.FileNameColumn})
		p.Distinct("fileNameColumn", output.Columns)
		plan.Rejected = append(plan.Rejected, column.Column{Name: column.UnusedName(s.FileNameColumn, plan.Rejected.Names())})
	}
	plan.OpenSource = func(ctx context.Context, env *flow.Env) (flow.Source, error) {
		source, err := open(ctx, env)
		if err == nil {
			source.(*series).options = *s
		}
		return source, err
	}
	return plan
}
