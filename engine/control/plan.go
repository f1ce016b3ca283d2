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
