package control

import (
	"context"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// ExecuteSQLSettings configures an Execute SQL task.
type ExecuteSQLSettings struct {
	Connection    spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database" missing:"choose the database connection"`
	SQL           spec.SQL            `json:"sql,omitempty" label:"SQL"`
	SQLExpression spec.Expression     `json:"sqlExpression,omitempty" label:"SQL from an expression" help:"It takes the place of the SQL."`
	SQLFile       spec.FilePath       `json:"sqlFile,omitempty" label:"SQL from a file" help:"It takes the place of the SQL."`
	Parameters    []project.Literal   `json:"parameters,omitempty" label:"Parameters" help:"A value for each ?, in order. A lone ${…} keeps its type."`
	Results       []Result            `json:"results,omitempty" label:"Columns into variables" help:"They take the row of the last query."`
	FirstRow      spec.Bool           `json:"firstRow,omitempty" label:"If the query gives several rows, take the first"`
}

// SQLSource returns the settings that can give the script.
func (s *ExecuteSQLSettings) SQLSource() flow.SQLSource {
	return flow.SQLSource{Key: "sql", Text: s.SQL, Expression: s.SQLExpression, File: s.SQLFile}
}

// Result puts a column of the last result's one row into a variable.
type Result struct {
	// Column defaults to the one in the same position as this entry.
	Column   string `json:"column,omitempty" label:"Result column" help:"Left empty, it is the column in this entry's position."`
	Variable string `json:"variable" label:"Variable" missing:"a result names no variable"`
}

// ExecuteSQL is the task that runs a script.
var ExecuteSQL = define(spec.Kind{
	Name: "execute-sql", Title: "Execute SQL", Icon: "sql",
	Help:    "Runs SQL statements in one transaction, and can put their results into variables.",
	Aliases: []string{"script", "truncate", "procedure"},
}, planExecuteSQL)

// sqlTask is an Execute SQL task, resolved.
type sqlTask struct {
	script   *sqldb.Script
	results  []Result
	firstRow bool
	// variables are what the script's outputs go into, followed by what its results do.
	variables column.Schema
}

func planExecuteSQL(p *planner, s *ExecuteSQLSettings) {
	t := &sqlTask{results: s.Results, firstRow: s.FirstRow.On()}
	sql := p.script(s.Connection, s.SQLSource(), s.Parameters, "write the SQL to run")
	if sql.database == nil {
		return
	}
	t.script = sql.Script
	assign := func(field, name string) {
		if variable, ok := p.assign(field, name); ok {
			t.variables = append(t.variables, variable)
		}
	}
	var outputs []int
	if t.script != nil {
		outputs, p.run = t.script.Outputs(), t.run
	}
	for _, position := range outputs {
		if name, ok := spec.LoneName(s.Parameters[position].Text); ok {
			assign("parameters", name)
		} else {
			p.errorf("parameters", "the SQL sets parameter %d, so it must be a variable, written ${name}", position+1)
		}
	}
	for _, result := range s.Results {
		assign("results", result.Variable)
	}
}

func (t *sqlTask) run(ctx context.Context, w *work) error {
	outcome, err := t.script.Run(ctx, w.scope, 1)
	if w.partDone = outcome.Committed; err != nil {
		return err
	}
	texts, err := t.pick(outcome.Result)
	if err != nil {
		return err
	}
	for i, text := range append(outcome.Outputs, texts...) {
		if w.assigned[t.variables[i].Name], err = convertText(text, t.variables[i]); err != nil {
			return err
		}
	}
	w.count("statements", int64(outcome.Statements))
	w.count("rows changed", outcome.Changed)
	return nil
}

// pick returns the value for each entry of the results setting.
func (t *sqlTask) pick(result *flow.Preview) (texts []*column.Vector, err error) {
	if len(t.results) == 0 {
		return nil, nil
	}
	if t.firstRow && result != nil {
		result.More = false
	}
	if err := sqldb.OneRow(result); err != nil {
		return nil, fmt.Errorf("the last query failed: %w", err)
	}
	positions, err := resultPositions(t.results, result.Columns)
	for _, position := range positions {
		texts = append(texts, result.Rows.Vectors[position])
	}
	return texts, err
}
