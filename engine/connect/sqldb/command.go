package sqldb

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// CommandSettings configures a SQL Command.
type CommandSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database" missing:"choose the database connection to run the SQL on"`
	SQL        spec.SQL            `json:"sql,omitempty" label:"SQL" missing:"write the statement to run for each row"`
	// Markers has the input column for each ? in turn.
	Markers []spec.InputColumn `json:"markers,omitempty" label:"Input column"`
	flow.ErrorHandling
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
// catalog it has no columns, only an error if its statement does not prepare.
type command struct {
	settings  *CommandSettings
	database  *Database
	statement Statement
	// inputs has the input column for each marker.
	inputs []int
}

func planCommand(p *flow.Planner, s *CommandSettings) flow.Plan {
	plan := flow.Plan{Outputs: []flow.Output{p.Unchanged()}}
	database, ok := p.Connection().(*Database)
	if !ok || p.Faulty("sql") {
		return plan
	}
	statements := database.Split(string(s.SQL))
	switch {
	case len(statements) == 0:
		p.Errorf("sql", "the SQL has no statement")
		return plan
	case len(statements) > 1:
		p.Errorf("sql", "a SQL Command runs one statement, and a second starts on line %d; give it a SQL Command of its own", statements[1].Line)
		return plan
	}
	c := &command{settings: s, database: database, statement: statements[0]}
	p.Shape(c)
	c.planMarkers(p)
	plan.Summary, plan.Use, plan.OpenStep = c.statement.gist(), flow.Use{Place: c.Place(), Access: flow.Write}, c.open
	return plan
}

func (c *command) planMarkers(p *flow.Planner) {
	mapped, markers := c.settings.Markers, c.statement.MarkerList()
	if len(mapped) > len(markers) {
		p.Errorf("markers", "the SQL has %s, but %s mapped", english.Plural(len(markers), "? marker", ""), english.Plural(len(mapped), "column is", "columns are"))
	}
	for i, marker := range markers {
		if i >= len(mapped) || mapped[i] == "" {
			p.Errorf("markers", "no input column is mapped to marker %s", marker)
			return
		}
		c.inputs = append(c.inputs, p.InputColumn("markers", mapped[i]))
	}
}

func (c *command) Place() string { return c.database.Place() }

func (c *command) Key() string { return fmt.Sprintf("command %q %q", c.Place(), c.statement.SQL) }

func (c *command) Describe(ctx context.Context) (spec.Shape, error) {
	_, err := inspect(ctx, c.database, func(conn Conn) (Command, error) { return c.prepare(ctx, conn) })
	return spec.Shape{}, err
}

func (c *command) prepare(ctx context.Context, conn Conn) (Command, error) {
	prepared, err := conn.Command(ctx, c.statement)
	if err != nil {
		return nil, fmt.Errorf("the SQL is at fault: %w", err)
	}
	return prepared, nil
}

const countAffected = "rows affected"

func (c *command) open(ctx context.Context, env *flow.Env) (flow.Step, error) {
	s, err := c.database.join(ctx, env)
	if err != nil {
		return nil, err
	}
	env.Declare(countAffected)
	prepared, err := c.prepare(ctx, s)
	return &commandStep{c, env, s, prepared}, err
}

type commandStep struct {
	*command
	env      *flow.Env
	session  *session
	prepared Command
}

func (c *commandStep) NewWorker() flow.Worker {
	arguments := make([]*column.Vector, len(c.inputs))
	run := func(ctx context.Context, rows []int32) (affected int64, err error) {
		for _, row := range rows {
			changed, err := c.prepared.Run(ctx, arguments, int(row))
			if err != nil {
				return 0, err
			}
			affected += changed
		}
		return affected, nil
	}
	runner := isolator[int64]{c.session, run, func(affected int64) { c.env.Count(countAffected, affected) }, c.settings.OnError == flow.Fail}
	var rows []int32
	var filter column.Filter
	return flow.InOrder(func(ctx context.Context, in *column.Batch, out *flow.Outlet) error {
		for i, input := range c.inputs {
			arguments[i] = in.Vectors[input]
		}
		rows = column.Except(rows[:0], in.Len(), nil)
		if err := runner.apply(ctx, rows, &out.Faults); err != nil {
			return err
		}
		dropped, err := out.Settle(in)
		rows = column.Except(rows[:0], in.Len(), dropped)
		out.Send(0, filter.Pick(in, rows))
		return err
	})
}
