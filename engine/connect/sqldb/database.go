package sqldb

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// Database is the connection to any SQL database.
type Database struct{ Dialect }

// session is a scope's connection, which its components take turns on.
type session struct {
	sync.Mutex
	Conn
}

// sessionIn returns the scope's one session on this database.
func (d *Database) sessionIn(ctx context.Context, s *scope.Scope, writes bool) (*session, error) {
	shared, err := s.Session(spec.Physical(d.Place()), writes, func() (scope.Session, error) {
		conn, err := d.Connect(ctx)
		return &session{Conn: conn}, err
	})
	if err != nil {
		return nil, err
	}
	return shared.(*session), nil
}

// join returns the session for a component, with its transaction begun.
func (d *Database) join(ctx context.Context, env *flow.Env) (*session, error) {
	writes := env.Writes(d.Place())
	s, err := d.sessionIn(ctx, env.Scope(), writes)
	if err != nil {
		return nil, err
	}
	return s, s.Begin(ctx, writes)
}

// inspect calls look on a connection of its own that cannot write.
func inspect[T any](ctx context.Context, d *Database, look func(Conn) (T, error)) (none T, err error) {
	conn, err := d.Connect(ctx)
	if err != nil {
		return none, err
	}
	defer conn.Close()
	if err := conn.Begin(ctx, false); err != nil {
		return none, err
	}
	return look(conn)
}

// Tables lists the database's tables and views.
func (d *Database) Tables(ctx context.Context) ([]string, error) {
	return inspect(ctx, d, func(conn Conn) ([]string, error) { return conn.Tables(ctx) })
}

// Test implements flow.Connection.
func (d *Database) Test(ctx context.Context) (string, error) {
	tables, err := d.Tables(ctx)
	return fmt.Sprintf("Connected. The database has %s.", english.Plural(len(tables), "table or view", "tables and views")), err
}

// Dataset implements flow.Connection.
func (d *Database) Dataset(request flow.Request) (flow.Dataset, error) {
	relation := Relation{Table: request.Table, Arguments: request.Arguments}
	statements := d.Split(string(request.Query))
	markers := 0
	switch {
	case request.Table != "" && len(statements) > 0:
		return nil, errors.New("both a table and a query are set; remove one")
	case len(statements) > 1:
		return nil, fmt.Errorf("a query is one statement, and a second starts on line %d", statements[1].Line)
	case len(statements) == 1:
		relation.Query, markers = statements[0].SQL, statements[0].Markers
	case request.Table == "":
		return nil, errors.New("choose a table, or write a query")
	}
	return &dataset{d, relation}, checkMarkers(markers, len(request.Arguments))
}

func checkMarkers(markers, values int) error {
	if markers == values {
		return nil
	}
	return fmt.Errorf("the SQL has %s, but %s listed", english.Plural(markers, "? marker", ""), english.Plural(values, "parameter is", "parameters are"))
}

// CreateTable drafts the statement that makes a table for these columns.
func (d *Database) CreateTable(name string, columns column.Schema) string {
	lines := make([]string, len(columns))
	for i, c := range columns {
		lines[i] = "  " + d.Quote(c.Name) + " " + d.Declare(c.Type)
	}
	return fmt.Sprintf("CREATE TABLE %s (\n%s\n)", d.QuoteTable(name), strings.Join(lines, ",\n"))
}

// QuoteAll returns the columns' names as a list in SQL.
func QuoteAll(quote func(string) string, columns column.Schema) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = quote(c.Name)
	}
	return strings.Join(names, ", ")
}

// ResultNames makes the names of a result's columns distinct and not empty.
func ResultNames(given []string) []string {
	var names []string
	for i, name := range given {
		if name == "" {
			name = fmt.Sprintf("Column%d", i+1)
		}
		names = append(names, column.UnusedName(name, names))
	}
	return names
}
