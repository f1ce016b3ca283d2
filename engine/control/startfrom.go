package control

import (
	"fmt"
	"slices"

	"sluice/project"
)

// StartFrom changes a package so that it runs from one of its tasks on: that task, and those that arrows lead to from it
// or from a container around it. The others are disabled, so that they count as succeeded and their faults block nothing.
func StartFrom(pkg *project.Package, name string) error {
	if reason := StartRefusal(pkg, name); reason != "" {
		return fmt.Errorf("a run cannot start from %s: %s", name, reason)
	}
	for _, first := range append(pkg.Around(name), pkg.Task(name)) {
		tasks := pkg.FlowOf(first.Name)
		arrows := newPrecedence(pkg, tasks)
		for i, task := range tasks.Tasks {
			tasks.Tasks[i].Disabled = task.Name != first.Name && (task.Disabled || !arrows.reaches(first.Name, task.Name))
		}
		tasks.Precedence = slices.DeleteFunc(tasks.Precedence, func(c project.Constraint) bool { return c.To == first.Name })
	}
	return nil
}

// StartRefusal says why StartFrom would fail, or is empty.
func StartRefusal(pkg *project.Package, name string) string {
	if pkg.Task(name) == nil {
		return "the package has no such task" + project.Suggest(name, pkg.TaskNames())
	}
	const onError = "it is in an on-error flow, which only a failure starts"
	if !pkg.Holds(name) {
		return onError
	}
	for _, holder := range pkg.Around(name) {
		if !holder.Holds(name) {
			return onError
		} else if holder.Kind != Sequence.Name {
			return fmt.Sprintf("every pass of %s would leave out the tasks before it; start from the loop itself", holder.Name)
		}
	}
	return ""
}
