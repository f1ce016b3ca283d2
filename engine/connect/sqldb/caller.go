package sqldb

import (
	"context"
	"errors"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
)

const countAffected = "rows affected"

// caller is a running SQL Command.
type caller struct {
	*command
	env      *flow.Env
	session  *session
	prepared Command
}

func (c *command) open(ctx context.Context, env *flow.Env) (flow.Step, error) {
	s, err := c.database.join(ctx, env, true)
	if err != nil {
		return nil, err
	}
	err = mayRun(ctx, env.Scope(), s, c.statement)
	// Unless the rows after it need its outputs, the rest of the data flow can do without it.
	if skip, skipped := errors.AsType[*scope.Skip](err); skipped && c.places == nil {
		return flow.PassOver(ctx, env, skip.Reason)
	} else if err != nil {
		return nil, err
	}
	env.Declare(countAffected)
	prepared, err := c.prepare(ctx, s)
	return &caller{c, env, s, prepared}, err
}

func (c *caller) NewWorker() flow.Worker {
	w := &callWorker{caller: c, calls: c.prepared.NewCalls(), arguments: make([]*column.Vector, len(c.inputs)), outputs: make([]column.Vector, len(c.places))}
	w.sent.Vectors = make([]*column.Vector, len(c.passed))
	return w
}

type callWorker struct {
	*caller
	calls     Calls
	arguments []*column.Vector
	// nulls is the argument for an output that has no input column.
	nulls        column.Vector
	faulty, rows []int32
	// outputs have a value for each row that has run.
	outputs []column.Vector
	misfits column.Faults
	filter  column.Filter
	sent    column.Batch
}

func (w *callWorker) Process(in *column.Batch, out *flow.Outlet) error {
	for i, input := range w.inputs {
		if input >= 0 {
			w.arguments[i] = in.Vectors[input]
			continue
		}
		w.nulls.SetNulls(column.Type{}, in.Len())
		w.arguments[i] = &w.nulls
	}
	w.calls.Encode(w.arguments, &out.Faults)
	for i, fault := range out.Faults.List {
		// The statement cannot run without the value, so the whole row is at fault.
		out.Faults.List[i].Column, out.Faults.List[i].Message = "", fmt.Sprintf("for %s, %s", fault.Column, fault.Message)
	}
	w.faulty = out.Faults.Rows(w.faulty[:0])
	w.rows = column.Except(w.rows[:0], in.Len(), w.faulty)
	return nil
}

func (w *callWorker) Apply(ctx context.Context, in *column.Batch, out *flow.Outlet) error {
	for i, place := range w.places {
		w.outputs[i].Reset(w.passed[place].Type)
	}
	if err := (isolator[Called]{w.session, w.calls.Run, w.keep, w.settings.OnError == flow.Fail}).apply(ctx, w.rows, &out.Faults); err != nil {
		return among(w.env, in, err)
	}
	if len(w.misfits.List) > 0 {
		return fmt.Errorf("cannot take the output %s: %s", w.misfits.List[0].Column, w.misfits.List[0].Message)
	}
	dropped, err := out.Settle(in)
	w.rows = column.Except(w.rows[:0], in.Len(), dropped)
	passed := w.filter.Pick(in, w.rows)
	w.sent.Origins = passed.Origins
	copy(w.sent.Vectors, passed.Vectors)
	for i, place := range w.places {
		w.sent.Vectors[place] = &w.outputs[i]
	}
	out.Send(0, &w.sent)
	return err
}

func (w *callWorker) keep(called Called) {
	w.env.Count(countAffected, called.Affected)
	for i, place := range w.places {
		converter := column.Converter{To: w.passed[place]}
		for _, values := range called.Outputs {
			converter.AppendValue(&w.outputs[i], values[i], &w.misfits)
		}
	}
}
