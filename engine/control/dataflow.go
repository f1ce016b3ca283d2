package control

import (
	"context"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// DataFlow is the task that moves rows through components.
var DataFlow = define(spec.Kind{
	Name: project.DataFlow, Title: "Data Flow", Icon: "data-flow",
	Help: "Moves rows from sources through transformations to destinations: all of them, or on a failure none.",
}, planDataFlow)

func planDataFlow(p *planner, _ *struct{}) {
	graph := flow.PlanGraph(p.task, p.Context)
	p.Graph, p.Problems = graph, append(p.Problems, graph.Problems...)
	p.Summary = english.Plural(len(graph.Nodes), "component", "")
	p.makes = map[string]spec.Shape{}
	for _, node := range graph.Nodes {
		writes, reachesOut := effectsOfSQL(node)
		p.anywhere = p.anywhere || reachesOut
		switch use := node.Plan.Use; {
		case use.Place == "":
		case use.Access >= flow.Write || writes:
			p.changes = append(p.changes, use.Place)
		default:
			p.reads = append(p.reads, use.Place)
		}
		if p.assigns = append(p.assigns, node.Plan.Assigns...); node.Plan.Makes != nil {
			p.makes[node.Plan.Use.Place] = *node.Plan.Makes
		}
	}
	p.run = func(ctx context.Context, w *work) error {
		r := w.run
		execution := flow.NewExecution(graph, flow.Setting{
			Tuning: r.options.Tuning, Scope: w.scope, Budget: r.budget, Memory: &r.memory, Log: w.log, Keeps: true, KeptBefore: w.keptBefore(),
		})
		execution.PauseAt(r.options.Pauses, w.pkg.Name, w.record.name())
		r.update(func() { w.record.execution = execution })
		err := execution.Run(ctx)
		w.assigned = execution.Assigned()
		w.holdKeepsakes(execution.Keepsakes())
		return err
	}
}

// effectsOfSQL says what a component's own SQL may do. Even a source's may write, through a procedure or function.
func effectsOfSQL(node *flow.Node) (writes, reachesOut bool) {
	database, onDatabase := node.Connection.(*sqldb.Database)
	settings, hasSQL := node.Settings.(interface{ SQLSource() flow.SQLSource })
	if !onDatabase || !hasSQL || !settings.SQLSource().IsSet() {
		return false, false
	}
	// Its markers have no values here, and need none.
	script, _ := database.Script(string(settings.SQLSource().Text), nil)
	return settings.SQLSource().Text == "" || !script.OnlyReads(), script.ReachesOut()
}
