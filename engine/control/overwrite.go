package control

import (
	"fmt"
	"path/filepath"
	"slices"

	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// checkOverwrites warns of a file that each pass of a loop writes anew, so that the rows of all passes but the last are lost.
func (s *survey) checkOverwrites() {
	for _, task := range s.enabled {
		loop := task.loop()
		if task.Graph == nil || loop == nil {
			continue
		}
		for _, node := range task.Graph.Nodes {
			plan := node.Plan
			replaces := plan.Use.Access == flow.Replace && plan.Makes == nil && (!plan.Extends || plan.Part != "")
			if !replaces || s.mayMove(task, node) || s.isTakenUp(plan.Use.Place, task, loop) {
				continue
			}
			remedy := "append to it, or put a variable in its path"
			if plan.Part != "" {
				remedy = "put a variable in its path or the sheet's name"
			}
			task.remark(spec.Problem{Severity: spec.Warning, Component: node.Name, Field: "connection", Message: fmt.Sprintf(
				"each pass of %s overwrites %s, so only the rows of the last are kept; %s", loop.Name, filepath.Base(plan.Use.Place), remedy)})
		}
	}
}

// loop returns the innermost one that the task is in, or nil.
func (p *TaskPlan) loop() *TaskPlan {
	holder := p.holder
	for holder != nil && !holder.repeats {
		holder = holder.holder
	}
	return holder
}

// mayMove reports whether a component may write somewhere else from one pass to the next.
func (s *survey) mayMove(task *TaskPlan, node *flow.Node) bool {
	var used usage
	used.add(node.Kind.Kind, node.Component.Settings, s.context.Declared)
	names := task.variables.sources(slices.Concat(used.placing, used.substituted))
	return task.mayChange(names) || slices.ContainsFunc(names, func(name string) bool {
		variable := task.plan.pkg.Variable(name)
		return name == containerStartTime || expr.ReadsClock(name) || variable != nil && expr.ReadsClock(variable.Expression)
	})
}

// isTakenUp reports whether a task of the loop may read or move what the writer has put at a place.
func (s *survey) isTakenUp(place string, writer, loop *TaskPlan) bool {
	return loop.anywhere || touches(writer.reads, place) || slices.ContainsFunc(s.enabled, func(other *TaskPlan) bool {
		inside := !slices.Contains(writer.lineage(), other) && slices.Contains(other.lineage(), loop)
		return inside && touches(slices.Concat(other.reads, other.changes), place)
	})
}
