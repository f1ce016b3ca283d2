package sqlserver

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// markerPrefix starts the name of the variable that stands for a marker.
const markerPrefix = "@sluice_p"

func variable(marker int) string { return fmt.Sprintf("%s%d", markerPrefix, marker+1) }

// bound is a user's batch with a type for each of its markers.
type bound struct {
	sql        string
	parameters []field
	outputs    []int
}

// newBound gives each marker the type of its values.
func newBound(statement sqldb.Statement, types []column.Type) *bound {
	b := &bound{sql: statement.Bound(markerPrefix), outputs: statement.Outputs}
	for i, t := range types {
		if t.Kind == column.Text && t.Length > 0 {
			t.Length *= 2
		}
		b.parameters = append(b.parameters, field{name: fmt.Sprintf("marker %d", i+1), sqlType: typeFor(t)})
	}
	return b
}

func (b *bound) direction(marker int) string {
	if slices.Contains(b.outputs, marker) {
		return " OUTPUT"
	}
	return ""
}

// declarations is the list of parameters as sp_executesql takes it.
func (b *bound) declarations() string {
	return listOf(b.parameters, func(i int, f field) string { return variable(i) + " " + f.String() + b.direction(i) })
}

// call runs the batch in a scope of its own, whose options and temporary tables end with it.
func (b *bound) call() string {
	if b.parameters == nil {
		return "EXEC sp_executesql " + literal(b.sql)
	}
	return fmt.Sprintf("EXEC sp_executesql %s, %s, %s", literal(b.sql), literal(b.declarations()),
		listOf(b.parameters, func(i int, _ field) string { return variable(i) + b.direction(i) }))
}

// bind returns a batch with the SQL that declares its variables, and the values that this takes.
// The driver has no parameters of most types, so they are cast from those that it has.
func (c *conn) bind(ctx context.Context, statement sqldb.Statement, arguments []*column.Vector) (b *bound, declare string, values []driver.NamedValue, err error) {
	if b = newBound(statement, column.TypesOf(arguments)); len(arguments) == 0 {
		return b, "", nil, nil
	}
	const mostParameters = 2098
	if len(arguments) > mostParameters {
		return nil, "", nil, fmt.Errorf("SQL Server takes at most %d parameters", mostParameters)
	}
	if err := c.suitDateTimes(ctx, b, arguments); err != nil {
		return nil, "", nil, err
	}
	for i, v := range arguments {
		// An index is of less use to a value of a max type.
		if v.Type.Kind == column.Text && len(v.Bytes(0)) <= mostBytes/2 && b.direction(i) == "" {
			b.parameters[i].sqlType = nvarchar(mostBytes / 2)
		}
	}
	fitted, err := sqldb.FitValues(storedOf(b.parameters), arguments)
	if err != nil {
		return nil, "", nil, err
	}
	declare = "DECLARE " + listOf(b.parameters, func(i int, f field) string {
		values = append(values, driver.NamedValue{Ordinal: i + 1, Name: fmt.Sprintf("sluice_v%d", i+1), Value: f.parameterValue(fitted[i], 0)})
		return fmt.Sprintf("%s %s = CAST(@%s AS %s)", variable(i), f, values[i].Name, f.staged())
	})
	return b, declare + "; ", values, nil
}

// suitDateTimes makes a time with a fraction a datetime where it meets one, since
// the .003 that was read from such a column is neither equal to it nor after it as a datetime2.
func (c *conn) suitDateTimes(ctx context.Context, b *bound, arguments []*column.Vector) error {
	hasFraction := func(v *column.Vector) bool {
		return v.Type.Kind == column.DateTime && v.Words[0]%column.TicksPerSecond != 0
	}
	if !slices.ContainsFunc(arguments, hasFraction) {
		return nil
	}
	expected, err := c.expectedTypes(ctx, b)
	for i, t := range expected {
		if hasFraction(arguments[i]) && t.is("datetime") {
			b.parameters[i].sqlType = t
		}
	}
	return err
}

func (c *conn) Query(ctx context.Context, statement sqldb.Statement, arguments []*column.Vector) (sqldb.Rows, error) {
	if err := c.guard(ctx, statement); err != nil {
		return nil, err
	}
	return c.query(ctx, statement, arguments)
}

func (c *conn) query(ctx context.Context, statement sqldb.Statement, arguments []*column.Vector) (*rows, error) {
	b, declare, values, err := c.bind(ctx, statement, arguments)
	if err != nil {
		return nil, err
	}
	return c.first(ctx, declare+b.call(), values)
}

// first sends a batch for its first result. At the end of that the batch runs to its own, and may still fail.
func (c *conn) first(ctx context.Context, sql string, values []driver.NamedValue) (*rows, error) {
	sent, err := c.send(ctx, leadResult+sql, values)
	if err != nil {
		return nil, err
	}
	lead, ignore := c.current(ctx, sent), func(*rows) error { return nil }
	if err = lead.skip(); err == nil && sent.NextResultSet() != nil {
		err = errors.New("it gives no result")
	}
	if err != nil {
		_ = sent.Close()
		return nil, err
	}
	r := c.current(ctx, sent)
	r.finish, r.abandon = func() error { return c.rest(ctx, sent, ignore) }, c.raw.cut
	if c.span != nil {
		r.abandon = func() { _, _ = r.skip(), r.finish() }
	}
	return r, nil
}
