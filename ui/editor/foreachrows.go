package editor

import (
	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
)

// queryColumns returns what the catalog knows of a query's columns. Asking runs nothing.
func (e *taskEditor) queryColumns(name spec.ConnectionName, source *sqlSource, parameters []project.Literal) column.Schema {
	rows := e.queryRows(name, source, parameters)
	if rows == nil {
		return nil
	}
	shape, _ := e.catalog().Shape(rows)
	return shape.Columns
}

// queryRows returns nil for a query that is not complete.
func (e *taskEditor) queryRows(name spec.ConnectionName, source *sqlSource, parameters []project.Literal) flow.Dataset {
	connection, err := e.draft.Context().Connect(string(name), spec.Database)
	if err != nil {
		return nil
	}
	query, known := source.text(connection)
	if !known || query == "" {
		return nil
	}
	arguments, err := e.plan.Values.Arguments(parameters)
	if err != nil {
		return nil
	}
	rows, err := connection.Dataset(flow.Request{Selection: flow.Selection{Query: spec.SQL(query)}, Arguments: arguments})
	if err != nil {
		return nil
	}
	return rows
}

func (e *taskEditor) foreachRows(s *control.ForeachSettings) foreachPart {
	// Planning asks the database about the query, so it waits for a button or another change.
	source, arguments, fit := e.newScriptRows(&s.Connection, "query", 3, &s.Parameters, func() { e.dialog.SetMessage(kit.Info, "") })
	source.entry.SetPlaceHolder("SELECT … ORDER BY …")
	columns := func() column.Schema { return e.queryColumns(s.Connection, source, s.Parameters) }
	var results *resultList
	taking := false
	e.onRefresh(func() {
		if !taking || e.catalog().Busy() {
			return
		}
		taking = false
		var all []control.Result
		for _, c := range columns() {
			all = append(all, control.Result{Column: c.Name, Variable: c.Name})
		}
		if all != nil {
			results.set(all)
		}
	})
	results = e.newResultList(&s.Results, columns, kit.NewButton("Take All Columns", func() {
		taking = true
		if rows := e.queryRows(s.Connection, source, s.Parameters); rows != nil {
			e.catalog().Try(rows)
		}
		e.replan()
	}).WithStyle(kit.Bare))
	follow := func() {
		fit()
		e.replan()
	}
	return foreachPart{
		content: kit.VBox(gap, e.connectionRow(e.field("connection"), follow), source.originRow(follow), labelled("Query", source.content, ""),
			arguments, labelled("Variables", results.content, "")),
		keep: func(kept *control.ForeachSettings) {
			kept.Connection, kept.Parameters, kept.Results = s.Connection, s.Parameters, s.Results
			kept.Query, kept.QueryExpression, kept.QueryFile = s.Query, s.QueryExpression, s.QueryFile
		},
		needs: results.needs,
	}
}
