package flatfile

import (
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// SourceSettings configures a Flat File source.
type SourceSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"flat file" missing:"choose the flat file connection to read"`
	Columns    []flow.SourceColumn `json:"columns,omitempty"`
	flow.ErrorHandling
}

// SourceKind is the Flat File source.
var SourceKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "flat-file-source", Title: "Flat File Source", Icon: "file",
		Help:    "Reads a delimited text file, finding its columns by their names in the header.",
		Aliases: []string{"csv", "tsv", "text", "delimited"},
	},
	Role:    flow.Sources,
	Outputs: []flow.Port{flow.OutputPort, flow.ErrorPort},
}, func(p *flow.Planner, s *SourceSettings) flow.Plan {
	return flow.PlanSource(p, flow.Selection{}, s.Columns)
})
