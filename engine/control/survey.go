package control

import (
	"maps"
	"slices"

	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// survey plans tasks ahead of their run, in the order of their turns, allowing for what earlier ones may create or set.
type survey struct {
	setting
	// enabled has the tasks so far that could run.
	enabled []*TaskPlan
	// vague is set once one of them may create files or tables at places that cannot be told.
	vague bool
	// called counts the tasks of the packages that have been planned for a call.
	called int
}

// A package is planned anew for each task that runs it, so a few that each run the next twice would take for ever.
const mostCallDepth, mostCalledTasks = 100, 20_000

// site is where in a package a survey is.
type site struct {
	plan      *Plan
	variables *variables
	// changing names the variables whose values at this point only the run will tell.
	changing *[]string
	// holder is the container, or the task that runs the package. It is nil at the top.
	holder *TaskPlan
	// optional, if set, says why the tasks here may never run.
	optional string
	onError  bool
	disabled bool
}

// position is where a task stands among the others.
type position struct {
	site
	task   *project.Task
	arrows *precedence
}

// planPackage plans a package for a task that runs it with some values, or else with a nil caller.
func (s *survey) planPackage(pkg *project.Package, caller *TaskPlan, passed spec.Values) *Plan {
	plan := &Plan{Name: pkg.Name, pkg: pkg, caller: caller, fixes: map[spec.Problem]*Fix{}}
	at := site{plan: plan, holder: caller, changing: new(slices.Collect(maps.Keys(passed)))}
	if caller != nil {
		at.optional, at.disabled = caller.optional, caller.disabled
	}
	at.variables, plan.Problems = newVariables(pkg, s.context.Values)
	at.variables.set(passed)
	s.planContainer(&pkg.Container, at)
	return plan
}

// planContainer returns the plans of a container's tasks, and of those in its on-error flow.
func (s *survey) planContainer(c *project.Container, at site) []*TaskPlan {
	at.onError = false
	plans := s.planFlow(&c.ControlFlow, at)
	if c.OnError != nil {
		at.onError, at.optional = true, "it runs only after a failure"
		at.variables = at.variables.fork(errorValues("The failed task", "Its message"))
		*at.changing = append(*at.changing, sourceName, errorDescription)
		plans = append(plans, s.planFlow(c.OnError, at)...)
	}
	return plans
}

func (s *survey) planFlow(tasks *project.ControlFlow, at site) (plans []*TaskPlan) {
	arrows := s.arrowsOf(at.plan.pkg, tasks)
	if !at.disabled {
		at.plan.Problems = append(at.plan.Problems, arrows.problems...)
	}
	conditional := arrows.conditional()
	for _, task := range arrows.order {
		here := position{at, task, arrows}
		if here.disabled = at.disabled || task.Disabled; conditional[task.Name] {
			here.optional = "it runs only if a condition holds"
		}
		plans = append(plans, s.planAt(here))
	}
	return plans
}

func (s *survey) planAt(at position) *TaskPlan {
	context := s.contextAt(at)
	plan := s.planTask(at.plan.pkg, at.task, context)
	plan.position, at.plan.Tasks = at, append(at.plan.Tasks, plan)
	var first firstPass
	if plan.foresee != nil {
		first = plan.foresee()
	}
	used := s.usageOf(at.task)
	plan.mentions = at.variables.sources(used.mentioned)
	if used.unseen {
		plan.mentions = slices.Concat(plan.mentions, at.variables.settable)
	}
	plan.unsure = used.unseen || at.mayChange(used.placing) || spec.HasErrors(plan.Problems)
	s.postponeErrors(plan, context)
	before := *s
	if at.disabled {
		// What a disabled container's tasks would do matters only among themselves.
		s.context.Made, at.changing, at.variables = maps.Clone(s.context.Made), new(slices.Clone(*at.changing)), at.variables.detach()
	} else {
		s.enabled = append(s.enabled, plan)
	}
	s.vague = s.vague || plan.anywhere || at.mayChange(used.placing) && len(plan.unsettles()) > 0
	s.context.Unsettled = append(s.context.Unsettled, plan.unsettles()...)
	maps.Copy(s.context.Made, plan.makes)
	*at.changing = append(*at.changing, plan.assigns...)
	if plan.Kind != nil && plan.Kind.Container {
		s.planInside(plan, first, at.site)
	} else if plan.callee != nil {
		s.planCall(plan, first.values)
	}
	if at.task.Disabled {
		*s, plan.footprint = before, footprint{}
	}
	plan.checkConditions()
	plan.placeProblems(at.plan.pkg)
	return plan
}

func (s *survey) contextAt(at position) flow.Context {
	context := s.context
	context.Values, _ = at.variables.view(spec.Values{taskName: textValue(at.task.Name)}, nil)
	context.Variables = at.variables.settable
	return context
}

// firstPass is what planning can tell of a loop's first pass, or of a call.
type firstPass struct {
	// values are those that variables would be given.
	values spec.Values
	// imagined, if set, is a path among them that leads to no file.
	imagined string
}

func (s *survey) planInside(plan *TaskPlan, first firstPass, at site) {
	at.holder = plan
	if at.variables.set(first.values); first.imagined != "" {
		// A place that is made has unknown columns, and is not looked for.
		s.context.Made[spec.PlaceIn(s.context.Catalog, first.imagined)] = spec.Shape{}
	}
	var inside footprint
	known := len(s.enabled)
	for _, inner := range s.planContainer(&plan.task.Container, at) {
		inside.add(inner.footprint)
	}
	// In a loop's next pass, a task also sees what those after it have set.
	for _, inner := range s.enabled[known:] {
		inside.unsure = inside.unsure || plan.repeats && inner.mayChange(s.usageOf(inner.task).placing)
	}
	if plan.add(inside); plan.review != nil && !spec.HasErrors(plan.Problems) {
		plan.review(inside)
	}
}

func (s *survey) planCall(plan *TaskPlan, passed spec.Values) {
	plan.calleeVaries = plan.mayChange(s.usageOf(plan.task).placing)
	circle := []string{plan.callee.Name}
	for at := plan; at != nil; at = at.plan.caller {
		if circle = append(circle, at.plan.Name); at.plan.Name == plan.callee.Name {
			slices.Reverse(circle)
			plan.errorf("package", "%v", circleError(circle))
			return
		}
	}
	if len(circle)-1 > mostCallDepth {
		plan.errorf("package", "packages run each other more than %d deep", mostCallDepth)
		return
	}
	if s.called += len(plan.callee.TaskNames()); s.called > mostCalledTasks {
		plan.errorf("package", "the packages that are run have more than %d tasks, counted once for each task that runs them; use a loop", mostCalledTasks)
		return
	}
	plan.child = s.planPackage(plan.callee, plan, passed)
	for _, inner := range plan.child.Tasks {
		// Its variables are its own.
		places := inner.footprint
		places.assigns, places.mentions = nil, nil
		plan.add(places)
	}
}

// mayChange reports whether any of the variables may have another value when a task here runs.
func (at site) mayChange(names []string) bool {
	return overlap(at.variables.sources(names), *at.changing)
}

// unsettles lists the places whose tables or columns the task may change. A data flow changes only a table's rows.
func (p *TaskPlan) unsettles() []string {
	if p.Graph != nil {
		return p.Graph.Places(flow.Replace)
	}
	return p.changes
}

// checkConditions checks those on the arrows from the task, which are decided as it ends.
func (p *TaskPlan) checkConditions() {
	for _, c := range p.arrows.from[p.Name] {
		if c.Condition == "" {
			continue
		}
		p.mentions = append(p.mentions, p.variables.sources(expr.Variables(c.Condition))...)
		if err := conditionError(c, ConditionError(c.Condition, p.Values)); err != nil {
			if p.errorf("", "%v", err); p.task.Disabled {
				// The arrows of a disabled task still count.
				p.placeProblems(p.plan.pkg)
				p.plan.Problems = append(p.plan.Problems, p.Problems[len(p.Problems)-1])
			}
		}
	}
}
