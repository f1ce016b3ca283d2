package control

import (
	"slices"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// setting is what all the tasks of a plan or run have in common.
type setting struct {
	project *project.Project
	// kinds is Kinds, which the containers in it could not name without a cycle of initialisation.
	kinds []*Kind
	// context has the parameters and the System variables, but no package's variables.
	context flow.Context
	usages  *memo[*project.Task, usage]
	arrows  *memo[*project.ControlFlow, *precedence]
}

func newSetting(p *project.Project, context flow.Context) setting {
	return setting{p, Kinds, context, new(memo[*project.Task, usage]), new(memo[*project.ControlFlow, *precedence])}
}

func (s setting) kindOf(task *project.Task) (*Kind, error) {
	return spec.FindKind("task", s.kinds, task.Kind)
}

func (s setting) usageOf(task *project.Task) usage {
	return s.usages.get(task, func() usage { return s.newUsage(task) })
}

func (s setting) arrowsOf(pkg *project.Package, tasks *project.ControlFlow) *precedence {
	return s.arrows.get(tasks, func() *precedence { return newPrecedence(pkg, tasks) })
}

// planTask plans a task, without those that it holds or runs.
func (s setting) planTask(pkg *project.Package, task *project.Task, context flow.Context) *TaskPlan {
	plan := &TaskPlan{Name: task.Name, Values: context.Values}
	var err error
	if plan.Kind, err = s.kindOf(task); err != nil {
		plan.errorf("", "%v", err)
	} else {
		plan.Settings, plan.Problems = plan.Kind.Resolve(task.Settings, context.Values, context.Folder)
		p := &planner{TaskPlan: plan, Context: &context, Values: context.Values, project: s.project, pkg: pkg, task: task}
		if err := flow.Guard(func() error { plan.Kind.plan(p); p.checkPaths(s.usageOf(task)); return nil }); err != nil {
			plan.errorf("", "%v", err)
		}
	}
	if plan.Graph == nil && len(task.Components)+len(task.Paths) > 0 {
		plan.errorf("", "only a data flow has components and paths")
	}
	holds := len(task.Tasks)+len(task.Precedence) > 0 || task.Transaction || task.Parallel || task.OnError != nil
	if holds && plan.Kind != nil && !plan.Kind.Container {
		plan.errorf("", "only a container has tasks, precedence, transaction, parallel and onError; put the task in a Sequence")
	}
	if choices := []string{project.WaitForAll, project.WaitForAny}; task.WaitFor != "" && !slices.Contains(choices, task.WaitFor) {
		plan.errorf("", "waitFor cannot be %q%s", task.WaitFor, project.Suggest(task.WaitFor, choices))
	}
	plan.checkRetry(task)
	plan.placeProblems(pkg)
	return plan
}

func (p *TaskPlan) placeProblems(pkg *project.Package) {
	for i := range p.Problems {
		p.Problems[i].Package, p.Problems[i].Task = pkg.Name, p.Name
	}
}
