package control

import (
	"context"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// DataFlow is the task that moves rows through components.
var DataFlow = &Kind{
	Kind: spec.Kind{
		Name: project.DataFlow, Title: "Data Flow", Icon: "data-flow",
		Help:        "Moves rows from sources through transformations to destinations: all of them, or on a failure none.",
		NewSettings: func() any { return new(struct{}) },
	},
	plan: planDataFlow,
}

func planDataFlow(plan *TaskPlan, _ *project.Package, task *project.Task, planning *flow.Context) {
	graph := flow.PlanGraph(task, planning)
	plan.Graph, plan.Problems = graph, append(plan.Problems, graph.Problems...)
	plan.Summary = english.Plural(len(graph.Nodes), "component", "")
	plan.changes, plan.makes = graph.Places(flow.Replace), map[string]spec.Shape{}
	for _, node := range graph.Nodes {
		if node.Plan.Makes != nil {
			plan.makes[node.Plan.Use.Place] = *node.Plan.Makes
		}
	}
	plan.run = func(ctx context.Context, w *work) error {
		r := w.run
		execution := flow.NewExecution(graph, flow.Setting{Tuning: r.tuning, Scope: w.scope, Budget: r.budget, Memory: &r.memory, Log: w.log})
		r.update(func() { w.task.execution = execution })
		return execution.Run(ctx)
	}
}
