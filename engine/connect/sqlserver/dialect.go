// Package sqlserver is the SQL Server dialect. Rows, keys and the values for commands all
// reach the server by bulk copy into a temporary table, and set-based SQL takes them from there.
// The driver's bulk copy checks nothing, so every value is first made to fit its column.
package sqlserver

import (
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// ConnectionKind is the SQL Server connection.
var ConnectionKind = flow.DefineConnection(flow.ConnectionKind{
	Kind:   spec.Kind{Name: "sqlserver", Title: "SQL Server", Icon: "database", Help: "A database on Microsoft SQL Server or Azure SQL."},
	Offers: []spec.Offer{spec.Rows, spec.Database},
}, func(s *Settings) (flow.Connection, error) {
	e, err := newEndpoint(s)
	return &sqldb.Database{Dialect: dialect{e}}, err
})

type dialect struct{ *endpoint }

func (dialect) Offers() sqldb.WriteOptions {
	return sqldb.WriteOptions{KeepIdentity: true, TableLock: true, Direct: true}
}

func (dialect) Quote(name string) string { return quote(name) }

func (dialect) QuoteTable(name string) string { return sqldb.QuoteParts(quote, sqldb.NameParts(name)) }

func quote(name string) string {
	// SQL Server would also take ]] inside brackets, but Babelfish does not.
	if strings.Contains(name, "]") {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return "[" + name + "]"
}

// literal returns text as SQL.
func literal(text string) string {
	// A backslash before a line break would otherwise be taken to join the lines, and dropped with the break.
	return "N'" + strings.NewReplacer("'", "''", "\\\n", "\\\\\n\n", "\\\r\n", "\\\\\r\n\r\n").Replace(text) + "'"
}

func (dialect) Declare(t column.Type) string { return typeFor(t).String() }
