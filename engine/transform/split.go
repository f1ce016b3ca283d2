package transform

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// ConditionalSplitSettings configures a Conditional Split.
type ConditionalSplitSettings struct {
	Outputs []SplitOutput `json:"outputs,omitempty" label:"Outputs" help:"A row takes the first whose condition it meets."`
	Spelling
	flow.ErrorHandling
}

// SplitOutput takes the rows that meet its condition and no earlier one.
type SplitOutput struct {
	Name      string          `json:"name" label:"Output" missing:"an output has no name"`
	Condition spec.Expression `json:"condition" label:"Condition"`
}

// DefaultPort takes the rows that meet no condition.
var DefaultPort = flow.Port{Name: "default", Label: "Default"}

// ConditionalSplit routes each row by the first condition that it meets.
var ConditionalSplit = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "conditional-split", Title: "Conditional Split", Icon: "conditional-split",
		Help:    "Sends each row to the first output whose condition it meets, or else to the default output.",
		Aliases: []string{"filter", "where", "route", "if", "case", "switch"},
	},
	Role:    flow.Transforms,
	Outputs: flow.Ports{DefaultPort, flow.ErrorPort},
	NamedOutputs: func(settings any) (ports flow.Ports) {
		for _, output := range settings.(*ConditionalSplitSettings).Outputs {
			ports = append(ports, flow.Port{Name: output.Name, Label: output.Name})
		}
		return ports
	},
}, planConditionalSplit)

func planConditionalSplit(p *flow.Planner, s *ConditionalSplitSettings) flow.Plan {
	if len(s.Outputs) == 0 {
		p.Warnf("outputs", "there is no condition yet, so every row takes the default output")
	}
	split, scope := &splitter{input: p.Input}, s.scope(p)
	plan := flow.Plan{
		Outputs:  []flow.Output{p.Unchanged()},
		OpenStep: func(context.Context, *flow.Env) (flow.Step, error) { return split, nil },
	}
	for _, output := range s.Outputs {
		program, err := scope.Condition(string(output.Condition))
		if p.Input == nil {
			err = expr.CheckSyntax(string(output.Condition))
		}
		switch name := output.Name; {
		case strings.EqualFold(name, DefaultPort.Name) || strings.EqualFold(name, flow.ErrorPort.Name):
			p.Errorf("outputs", "every Conditional Split has an output named %q; give this one another name", strings.ToLower(name))
		case name != "" && slices.Contains(split.names, name):
			p.Errorf("outputs", "two outputs are named %q; rename one, or join their conditions with ||", name)
		case output.Condition == "":
			p.Errorf("outputs", "the output %q has no condition", name)
		case err != nil:
			p.Errorf("outputs", "the output %q: %v", name, err)
		}
		split.names, split.conditions = append(split.names, output.Name), append(split.conditions, program)
		plan.Outputs = append(plan.Outputs, p.Unchanged())
	}
	if plan.Summary = strings.Join(split.names, ", "); len(s.Outputs) == 1 {
		plan.Summary = strings.Join(strings.Fields(string(s.Outputs[0].Condition)), " ")
	}
	return plan
}

type splitter struct {
	input      column.Schema
	names      []string
	conditions []*expr.Program
}

type splitWorker struct {
	*splitter
	evaluators []*expr.Evaluator
	// rows has those of each output. The last are the ones that no condition has taken yet.
	rows    [][]int32
	filters []column.Filter
}

func (s *splitter) NewWorker() flow.Worker {
	w := &splitWorker{splitter: s, rows: make([][]int32, len(s.names)+1), filters: make([]column.Filter, len(s.names)+1)}
	for _, condition := range s.conditions {
		w.evaluators = append(w.evaluators, condition.NewEvaluator())
	}
	return w
}

func (w *splitWorker) Process(in *column.Batch, out *flow.Outlet) error {
	last := len(w.names)
	w.rows[last] = column.Except(w.rows[last][:0], in.Len(), nil)
	for output := range w.names {
		w.rows[last] = w.take(output, in, w.rows[last], &out.Faults)
	}
	dropped, err := out.Settle(in)
	for output, rows := range w.rows {
		if len(dropped) > 0 {
			rows = slices.DeleteFunc(rows, func(row int32) bool { _, found := slices.BinarySearch(dropped, row); return found })
		}
		out.Send(output, w.filters[output].Pick(in, rows))
	}
	return err
}

// take gives an output the rows that meet its condition, and returns the rest. A row at fault is
// among the rest, as that is where it belongs if the fault is ignored.
func (w *splitWorker) take(output int, in *column.Batch, rows []int32, faults *column.Faults) []int32 {
	known := len(faults.List)
	met := w.evaluators[output].EvaluateRows(in, rows, "", faults)
	failed := faults.List[known:]
	for i, null := range met.Nulls {
		if len(failed) > 0 && failed[0].Row == int(rows[i]) {
			failed = failed[1:]
		} else if null {
			faults.Add(int(rows[i]), "", column.BadValue, w.conditions[output].NullCondition())
		}
	}
	for i := known; i < len(faults.List); i++ {
		fault := &faults.List[i]
		fault.Column, fault.Message = w.blame(output, in, fault.Row), fmt.Sprintf("for the output %q, %s", w.names[output], fault.Message)
	}
	taken, count := column.Resize(w.rows[output], len(rows)), 0
	for i, row := range rows {
		taken[count], rows[i-count] = row, row
		count += int(met.Words[i])
	}
	w.rows[output] = taken[:count]
	return rows[:len(rows)-count]
}

// blame names the column that a fault of a condition is listed under: the first that is NULL, or else the first.
func (s *splitter) blame(output int, in *column.Batch, row int) string {
	read := s.conditions[output].Columns()
	if len(read) == 0 {
		return s.names[output]
	}
	null := slices.IndexFunc(read, func(position int) bool { return in.Vectors[position].IsNull(row) })
	return s.input[read[max(null, 0)]].Name
}
