// Package control plans and runs packages: the order of their tasks, the values
// those see, and the scope that each commits.
package control

import (
	"slices"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Plan is a planned package.
type Plan struct {
	Name string
	// Tasks are those at every depth, in the order of their turns, and each container ahead of its own.
	Tasks []*TaskPlan
	// Problems are the package's own, and those of the tasks that are not disabled.
	Problems []spec.Problem

	pkg *project.Package
	// caller is the task that runs this package, if it was planned as a child.
	caller *TaskPlan
	fixes  map[spec.Problem]*Fix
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

// family returns the plan, and those of the packages that it runs.
func (p *Plan) family() []*Plan {
	plans := []*Plan{p}
	for _, task := range p.Tasks {
		if task.child != nil {
			plans = append(plans, task.child.family()...)
		}
	}
	return plans
}

// PlanPackage is PlanProject for one package, and plans no more of the others than it must.
func PlanPackage(p *project.Project, pkg *project.Package, context flow.Context) *Plan {
	if calledPackages(p)[pkg.Name] {
		return PlanProject(p, context)[pkg.Name]
	}
	return planAlone(p, pkg, context, designSystem())
}

// PlanProject plans every package, by name. One that another runs is planned as that
// runs it: with the values that it is passed, and after what the other has done by then.
func PlanProject(p *project.Project, context flow.Context) map[string]*Plan {
	plans := map[string]*Plan{}
	called := calledPackages(p)
	for _, roots := range []bool{true, false} {
		for i := range p.Packages {
			pkg := &p.Packages[i]
			if roots && called[pkg.Name] && pkg.Name != p.Entry || !roots && plans[pkg.Name] != nil {
				continue
			}
			family := planAlone(p, pkg, context, designSystem()).family()
			plans[pkg.Name] = family[0].adding(plans[pkg.Name])
			for _, child := range family[1:] {
				plans[child.Name] = plans[child.Name].adding(child)
			}
		}
	}
	return plans
}

// adding returns the plan with the errors that another plan of the same package has. Either may be nil.
func (p *Plan) adding(other *Plan) *Plan {
	if p == nil {
		return other
	}
	if other != nil {
		for _, problem := range other.Problems {
			if problem.Severity == spec.Error && !slices.Contains(p.Problems, problem) {
				p.Problems = append(p.Problems, problem)
			}
		}
	}
	return p
}

// planAlone plans a package as a run of it would go, the packages that it runs included.
func planAlone(p *project.Project, pkg *project.Package, context flow.Context, system spec.Values) *Plan {
	context.Values, context.Made = withSystem(context.Values, system), map[string]spec.Shape{}
	s := &survey{setting: newSetting(p, context)}
	plan := &Plan{Name: pkg.Name, pkg: pkg}
	err := flow.Guard(func() error {
		plan = s.planPackage(pkg, nil, nil)
		checkCaches(s.enabled)
		checkTransactions(s.enabled)
		checkReloads(s.enabled)
		s.checkOverwrites()
		return nil
	})
	if err != nil {
		plan.Problems = append(plan.Problems, spec.Problem{Severity: spec.Error, Package: pkg.Name, Message: err.Error()})
	}
	for _, task := range s.enabled {
		task.plan.Problems = append(task.plan.Problems, task.Problems...)
	}
	return plan
}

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
