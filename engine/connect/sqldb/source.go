package sqldb

import (
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// SourceSettings configures a Database source.
type SourceSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database" missing:"choose the database connection to read"`
	flow.Selection
	Columns []flow.SourceColumn `json:"columns,omitempty" label:"Columns" help:"Those to read, in this order. Left out, all are read."`
	flow.ErrorHandling
}

var databaseAliases = []string{"OLE DB", "OLEDB", "ADO.NET", "ADO NET", "ODBC", "SQL", "SQL Server", "PostgreSQL", "SQLite", "table"}

// SourceKind is the Database source.
var SourceKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "database-source", Title: "Database Source", Icon: "database",
		Help:    "Reads a table, a view or the result of a query.",
		Aliases: append([]string{"query", "view"}, databaseAliases...),
	},
	Role:    flow.Sources,
	Outputs: []flow.Port{flow.OutputPort, flow.ErrorPort},
}, func(p *flow.Planner, s *SourceSettings) flow.Plan { return flow.PlanSource(p, s.Selection, s.Columns) })
