package sqldb

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// CommandSettings configures a SQL Command.
type CommandSettings struct {
	Connection    spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database" missing:"choose the database connection to run the SQL on"`
	SQL           spec.SQL            `json:"sql,omitempty" label:"SQL"`
	SQLExpression spec.Expression     `json:"sqlExpression,omitempty" label:"SQL from an expression" help:"It takes the place of the SQL."`
	SQLFile       spec.FilePath       `json:"sqlFile,omitempty" label:"SQL from a file" help:"It takes the place of the SQL."`
	// Markers has the input column for each ? in turn. One that is an output replaces its column, or with none adds one.
	Markers []spec.InputColumn `json:"markers,omitempty" label:"Input column" help:"One for each ?, in order."`
	flow.ErrorHandling
}

// SQLSource returns the settings that can give the statement.
func (s *CommandSettings) SQLSource() flow.SQLSource {
	return flow.SQLSource{Key: "sql", Text: s.SQL, Expression: s.SQLExpression, File: s.SQLFile}
}

// CommandKind is the SQL Command.
var CommandKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "sql-command", Title: "SQL Command", Icon: "command",
		Help:    "Runs a statement for each row, with its columns in the place of the ? markers. The rows pass on.",
		Aliases: []string{"OLE DB Command", "OLEDB Command", "update", "delete", "stored procedure"},
	},
	Role:    flow.Transforms,
	Outputs: []flow.Port{flow.OutputPort, flow.ErrorPort},
}, planCommand)

// command is a SQL Command resolved against its input. As a subject of the
// catalog it has no columns, only its markers or an error if its statement does not prepare.
type command struct {
	settings  *CommandSettings
	database  *Database
	statement Statement
	// inputs has the position of the input column for each marker, or -1, and given that column.
	inputs []int
	given  column.Schema
	// passed is the columns that go on, and places the position there of each of the statement's outputs.
	passed column.Schema
	places []int
}

func planCommand(p *flow.Planner, s *CommandSettings) flow.Plan {
	plan := flow.Plan{Outputs: []flow.Output{p.Unchanged()}}
	database, ok := p.Connection().(*Database)
	if !s.SQLSource().IsSet() && !p.Faulty("sqlFile") {
		p.Errorf("sql", "write the statement to run for each row")
	}
	sql, known := p.SQL(s.SQLSource())
	if !ok || !known {
		return plan
	}
	statements := database.Split(sql)
	switch {
	case len(statements) == 0:
		p.Errorf("sql", "the SQL has no statement")
		return plan
	case len(statements) > 1:
		p.Errorf("sql", "a SQL Command runs one statement, and a second starts on line %d; give it a SQL Command of its own", statements[1].Line)
		return plan
	}
	c := &command{settings: s, database: database, statement: statements[0]}
	for i := range c.statement.Markers {
		c.inputs, c.given = append(c.inputs, p.InputColumn("markers", c.mappedTo(i))), append(c.given, column.Column{})
		if c.inputs[i] >= 0 {
			c.given[i] = p.Input[c.inputs[i]]
		}
	}
	c.planMarkers(p, p.Shape(c).Markers)
	plan.Outputs[0] = p.Changed(c.passed, c.places)
	plan.Summary, plan.Use, plan.OpenStep = c.statement.gist(), flow.Use{Place: c.Place(), Access: flow.Write}, c.open
	return plan
}

func (c *command) mappedTo(marker int) spec.InputColumn {
	if marker < len(c.settings.Markers) {
		return c.settings.Markers[marker]
	}
	return ""
}

func (c *command) planMarkers(p *flow.Planner, described column.Schema) {
	markers := c.statement.MarkerList(described)
	if mapped := len(c.settings.Markers); mapped > len(markers) {
		p.Errorf("markers", "the SQL has %s, but %s mapped", english.Plural(len(markers), "? marker", ""), english.Plural(mapped, "column is", "columns are"))
	}
	if i := slices.IndexFunc(markers, func(m Marker) bool { return !m.Output && c.mappedTo(m.Number-1) == "" }); i >= 0 {
		p.Errorf("markers", "no input column is mapped to marker %s", markers[i])
	}
	if p.Input == nil || c.statement.Outputs != nil && described == nil {
		return
	}
	c.passed = slices.Clone(p.Input)
	for _, output := range c.statement.Outputs {
		place := c.inputs[output]
		if place < 0 {
			name := cmp.Or(markers[output].Column(), fmt.Sprintf("Output%d", output+1))
			place, c.passed = len(c.passed), append(c.passed, column.Column{Name: column.UnusedName(name, c.passed.Names())})
		} else if slices.Contains(c.places, place) {
			p.Errorf("markers", "two outputs replace %s; unmap one", c.passed[place].Name)
		}
		c.passed[place], c.places = column.Column{Name: c.passed[place].Name, Type: described[output].Type}, append(c.places, place)
	}
}

func (c *command) Place() string { return c.database.Place() }

func (c *command) Key() string {
	return fmt.Sprintf("command %q %q %q %v", c.Place(), c.database.Login(), c.statement.SQL, c.given.Types())
}

func (c *command) Describe(ctx context.Context) (spec.Shape, error) {
	return describe(ctx, c.database, func(conn Conn) (spec.Shape, error) {
		prepared, err := c.prepare(ctx, conn)
		if err != nil {
			return spec.Shape{}, err
		}
		return spec.Shape{Markers: prepared.Markers()}, nil
	})
}

func (c *command) prepare(ctx context.Context, conn Conn) (Command, error) {
	prepared, err := conn.Command(ctx, c.statement, c.given)
	if err != nil {
		return nil, fmt.Errorf("the SQL is at fault: %w", err)
	}
	return prepared, nil
}
