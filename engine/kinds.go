package engine

import (
	"sluice/engine/connect/cache"
	"sluice/engine/connect/dimension"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/filecolumn"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/placeholder"
	"sluice/engine/connect/postgres"
	"sluice/engine/connect/smtp"
	"sluice/engine/connect/sqldb"
	"sluice/engine/connect/sqlite"
	"sluice/engine/connect/sqlserver"
	"sluice/engine/connect/xmlfile"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/transform"
	"sluice/engine/transform/aggregate"
	"sluice/engine/transform/join"
	"sluice/engine/transform/sorting"
)

// Kinds lists every kind of component and connection, in the order the designer offers them.
var Kinds = flow.Kinds{
	Components: []*flow.Kind{
		sqldb.SourceKind,
		flatfile.SourceKind,
		excel.SourceKind,
		xmlfile.SourceKind,
		lookup.Kind,
		transform.DerivedColumn,
		transform.ConditionalSplit,
		transform.DataConversion,
		transform.UnionAll,
		sorting.Kind,
		aggregate.Kind,
		join.Kind,
		sqldb.CommandKind,
		transform.SelectColumns,
		transform.Unpivot,
		dimension.Kind,
		cache.TransformKind,
		transform.Multicast,
		transform.RowCount,
		transform.RowSampling,
		transform.PercentageSampling,
		filecolumn.ImportKind,
		filecolumn.ExportKind,
		sqldb.DestinationKind,
		flatfile.DestinationKind,
		excel.DestinationKind,
		placeholder.Source,
		placeholder.Transform,
		placeholder.Destination,
	},
	Connections: []*flow.ConnectionKind{
		sqlserver.ConnectionKind,
		postgres.ConnectionKind,
		sqlite.ConnectionKind,
		flatfile.ConnectionKind,
		cache.ConnectionKind,
		excel.ConnectionKind,
		smtp.ConnectionKind,
		placeholder.Connection,
	},
}
