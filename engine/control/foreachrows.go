package control

import (
	"context"
	"errors"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// SQLSource returns the settings that can give the query.
func (s *ForeachSettings) SQLSource() flow.SQLSource {
	return flow.SQLSource{Key: "query", Text: s.Query, Expression: s.QueryExpression, File: s.QueryFile}
}

// mostRows bounds the memory that a query's rows take while they wait for their passes.
const mostRows = 1 << 20

func (l *foreach) planRows(p *planner, s *ForeachSettings) {
	for _, result := range s.Results {
		l.set(p, "results", spec.VariableName(result.Variable))
	}
	if s.Connection == "" && !p.faulty("connection") {
		p.errorf("connection", "choose the database connection")
	}
	script := p.script(s.Connection, s.SQLSource(), s.Parameters, "write the query whose rows to loop over")
	if script.Script == nil {
		return
	}
	rows, err := script.database.Dataset(flow.Request{Selection: flow.Selection{Query: spec.SQL(script.text)}, Arguments: script.arguments})
	if err != nil {
		p.errorf(s.SQLSource().Field(), "%v", err)
		return
	}
	p.foresee = func() firstPass {
		shape, err := p.Catalog.Shape(rows)
		if p.mismatch(s.SQLSource().Field(), rows.Place(), err); err == nil {
			_, err = resultPositions(s.Results, shape.Columns)
			p.mismatch("results", rows.Place(), err)
		}
		return firstPass{}
	}
	p.run = func(ctx context.Context, w *work) error {
		if before := w.earlier(); before != nil && before.list != nil {
			return nil
		}
		outcome, err := script.Run(ctx, w.scope, mostRows)
		switch {
		case err != nil:
			return err
		case outcome.Result == nil:
			return errors.New("the SQL gave no result to loop over; write a query")
		case outcome.Result.More:
			return fmt.Errorf("the query gave more than %s; narrow it, or use a data flow", flow.RowCount(mostRows))
		}
		return l.takeRows(outcome.Result, s.Results)
	}
}

func (l *foreach) takeRows(result *flow.Preview, results []Result) error {
	positions, err := resultPositions(results, result.Columns)
	l.count, l.item = result.Rows.Len(), func(row int) (string, []*column.Vector) {
		texts := make([]*column.Vector, len(positions))
		for i, position := range positions {
			texts[i] = new(column.Vector)
			texts[i].Gather(result.Rows.Vectors[position], []int32{int32(row)})
		}
		return describeTexts(texts), texts
	}
	return err
}
