package control

import (
	"slices"

	"sluice/engine/flow"
	"sluice/engine/spec"
)

// blind is a catalog that knows nothing, under which only the faults of the project itself show.
var blind = spec.CatalogFunc(func(spec.Subject) (spec.Shape, error) { return spec.Shape{}, spec.ErrUnknown })

// postponeErrors makes warnings of the errors that may be gone when the task is planned again for its run.
func (s *survey) postponeErrors(plan *TaskPlan, context flow.Context) {
	if !spec.HasErrors(plan.Problems) {
		return
	}
	const varies = "an earlier task or a loop sets a variable that this may depend on"
	used := s.usageOf(plan.task)
	if plan.mayChange(used.substituted) || used.unseen && len(*plan.changing) > 0 {
		plan.postpone(varies, nil)
		return
	}
	context.Catalog = blind
	certain := s.planTask(plan.plan.pkg, plan.task, context).Problems
	switch {
	case plan.mayChange(used.placing):
		plan.postpone(varies, slices.DeleteFunc(certain, func(p spec.Problem) bool { return p.Field == "connection" }))
	case plan.optional != "":
		plan.postpone(plan.optional, certain)
	case plan.retries():
		plan.postpone("it is tried again if it fails", certain)
	case s.mayCreate(plan.reads):
		plan.postpone("an earlier task may see to that", certain)
	}
}

// mayCreate reports whether an earlier task may create some places without naming them, as by copying their folder.
func (s *survey) mayCreate(places []string) bool {
	return s.vague || slices.ContainsFunc(places, func(place string) bool {
		return slices.ContainsFunc(s.context.Unsettled, func(changed string) bool { return changed != place && covers(changed, place) })
	})
}

// postpone makes warnings of the errors in settings, except those that are certain.
func (p *TaskPlan) postpone(reason string, certain []spec.Problem) {
	p.placeProblems(p.plan.pkg)
	for i, problem := range p.Problems {
		if problem.Severity == spec.Error && problem.Field != "" && !slices.Contains(certain, problem) {
			p.Problems[i].Severity, p.Problems[i].Message = spec.Warning, problem.Message+" ("+reason+")"
		}
	}
}
