// Package control plans and runs packages: the order of their tasks, the values
// those see, and the scope that each commits.
package control

import (
	"fmt"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Plan is a planned package.
type Plan struct {
	Name  string
	Tasks []*TaskPlan
	// Problems are those of all its tasks.
	Problems []spec.Problem
}

// TaskPlan is a planned task.
type TaskPlan struct {
	Name string
	// Graph is set for a data flow.
	Graph    *flow.Graph
	Problems []spec.Problem
}

// Task returns the plan of the named task, or nil.
func (p *Plan) Task(name string) *TaskPlan {
	for _, task := range p.Tasks {
		if task.Name == name {
			return task
		}
	}
	return nil
}

// PlanPackage plans every task, allowing for what earlier ones may create.
func PlanPackage(pkg *project.Package, context flow.Context) *Plan {
	plan := &Plan{Name: pkg.Name}
	for i := range pkg.Tasks {
		task := planTask(pkg, &pkg.Tasks[i], &context)
		plan.Tasks, plan.Problems = append(plan.Tasks, task), append(plan.Problems, task.Problems...)
		if task.Graph != nil {
			context.Unsettled = append(context.Unsettled, task.Graph.Places(flow.Replace)...)
		}
	}
	return plan
}

func planTask(pkg *project.Package, task *project.Task, context *flow.Context) *TaskPlan {
	plan := &TaskPlan{Name: task.Name}
	if task.Kind == project.DataFlow {
		plan.Graph = flow.PlanGraph(task, context)
		plan.Problems = plan.Graph.Problems
	} else {
		message := fmt.Sprintf("there is no kind of task %q%s", task.Kind, project.Suggest(task.Kind, []string{project.DataFlow}))
		plan.Problems = []spec.Problem{{Severity: spec.Error, Message: message}}
	}
	for i := range plan.Problems {
		plan.Problems[i].Package, plan.Problems[i].Task = pkg.Name, task.Name
	}
	return plan
}
