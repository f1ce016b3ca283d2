package control

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Outcomes lists what a constraint can wait for.
var Outcomes = []string{project.OnSuccess, project.OnFailure, project.OnCompletion}

// precedence is a package's constraints, less those that cannot work.
type precedence struct {
	pkg      *project.Package
	into     map[string][]project.Constraint
	problems []spec.Problem
}

func newPrecedence(pkg *project.Package) *precedence {
	p := &precedence{pkg: pkg, into: map[string][]project.Constraint{}}
	for _, c := range pkg.Precedence {
		if reason := p.refusal(c); reason != "" {
			message := fmt.Sprintf("the arrow from %q to %q cannot work: %s", c.From, c.To, reason)
			p.problems = append(p.problems, spec.Problem{Severity: spec.Error, Package: pkg.Name, Message: message})
		} else {
			p.into[c.To] = append(p.into[c.To], c)
		}
	}
	return p
}

// ConstraintRefusal says why a constraint cannot be added to a package, or is empty if it can.
func ConstraintRefusal(pkg *project.Package, c project.Constraint) string {
	return newPrecedence(pkg).refusal(c)
}

func (p *precedence) refusal(c project.Constraint) string {
	for _, end := range []string{c.From, c.To} {
		if p.pkg.Task(end) == nil {
			return fmt.Sprintf("there is no task %q%s", end, project.Suggest(end, project.Names(p.pkg.Tasks)))
		}
	}
	switch {
	case c.On != "" && !slices.Contains(Outcomes, c.On):
		return fmt.Sprintf("it cannot be on %q%s", c.On, project.Suggest(c.On, Outcomes))
	case slices.ContainsFunc(p.into[c.To], func(other project.Constraint) bool { return other.From == c.From }):
		return fmt.Sprintf("%s already follows %s", c.To, c.From)
	case p.reaches(c.To, c.From, map[string]bool{}):
		return fmt.Sprintf("the tasks would wait in a circle back to %s", c.To)
	}
	return ""
}

func (p *precedence) reaches(from, to string, seen map[string]bool) bool {
	if from == to || seen[to] {
		return from == to
	}
	seen[to] = true
	return slices.ContainsFunc(p.into[to], func(c project.Constraint) bool { return p.reaches(from, c.From, seen) })
}

// order returns the tasks as they run: each after those it waits for, and otherwise as listed.
func (p *precedence) order() (tasks []*project.Task) {
	placed := map[string]bool{}
	for range p.pkg.Tasks {
		i := slices.IndexFunc(p.pkg.Tasks, func(task project.Task) bool {
			return !placed[task.Name] && !slices.ContainsFunc(p.into[task.Name], func(c project.Constraint) bool { return !placed[c.From] })
		})
		tasks, placed[p.pkg.Tasks[i].Name] = append(tasks, &p.pkg.Tasks[i]), true
	}
	return tasks
}

// allows reports whether a task may run, given how those before it ended.
func (p *precedence) allows(task *project.Task, ended map[string]flow.State) bool {
	met, constraints := 0, p.into[task.Name]
	for _, c := range constraints {
		succeeded, failed := ended[c.From] == flow.Done || ended[c.From] == flow.Disabled, ended[c.From] == flow.Failed
		if on := cmp.Or(c.On, project.OnSuccess); succeeded && on != project.OnFailure || failed && on != project.OnSuccess {
			met++
		}
	}
	return met == len(constraints) || met > 0 && task.WaitFor == project.WaitForAny
}

// following returns the tasks that can only run once the named one has.
func (p *precedence) following(name string) map[string]bool {
	after := map[string]bool{}
	for _, task := range p.order() {
		ensuring, constraints := 0, p.into[task.Name]
		for _, c := range constraints {
			if c.From == name || after[c.From] {
				ensuring++
			}
		}
		after[task.Name] = ensuring > 0 && (task.WaitFor != project.WaitForAny || ensuring == len(constraints))
	}
	return after
}
