package workspace

import (
	"slices"

	"sluice/engine/control"
	"sluice/project"
)

// Holder names a control flow of a package: the tasks of a container, or its on-error flow. With no Task it is the package's own.
type Holder struct {
	Task    string
	OnError bool
}

// Container returns the holder's container or package, or nil.
func (h Holder) Container(pkg *project.Package) *project.Container {
	if h.Task == "" {
		return &pkg.Container
	}
	if task := pkg.Task(h.Task); task != nil {
		return &task.Container
	}
	return nil
}

// Flow returns the control flow, or nil.
func (h Holder) Flow(pkg *project.Package) *project.ControlFlow {
	switch container := h.Container(pkg); {
	case container == nil:
		return nil
	case h.OnError:
		return container.OnError
	default:
		return &container.ControlFlow
	}
}

// SetOnError gives a container, or with no name the package, an on-error flow, or removes that with its tasks.
func (d *Draft) SetOnError(task string, on bool) {
	if container := (Holder{Task: task}).Container(d.Package()); !on {
		container.OnError = nil
	} else if container.OnError == nil {
		container.OnError = &project.ControlFlow{}
	}
}

// Rewiring counts what became of the arrows of tasks that moved.
type Rewiring struct{ Changed, Removed int }

// MoveTasks puts siblings in another control flow, with the arrows among them. An arrow joins only siblings,
// so each of their others is redrawn to keep the order that it gave, or removed where none can.
func (d *Draft) MoveTasks(into Holder, names ...string) (result Rewiring) {
	pkg := d.Package()
	home := pkg.FlowOf(names[0])
	if home == into.Flow(pkg) {
		return result
	}
	moves := func(task string) bool { return slices.Contains(names, task) }
	tasks := slices.DeleteFunc(slices.Clone(home.Tasks), func(t project.Task) bool { return !moves(t.Name) })
	among := slices.DeleteFunc(slices.Clone(home.Precedence), func(c project.Constraint) bool { return !moves(c.From) || !moves(c.To) })
	arrows := slices.DeleteFunc(slices.Clone(home.Precedence), func(c project.Constraint) bool { return moves(c.From) == moves(c.To) })
	for _, name := range names {
		d.RemoveTask(name)
	}
	flow := into.Flow(pkg)
	flow.Tasks, flow.Precedence = append(flow.Tasks, tasks...), append(flow.Precedence, among...)
	kept := map[project.Constraint]bool{}
	for _, arrow := range arrows {
		for _, c := range redrawn(pkg, moves, arrow) {
			kept[arrow] = d.tryArrow(c) || kept[arrow]
		}
		if kept[arrow] {
			result.Changed++
		} else {
			result.Removed++
		}
	}
	// Where the tasks no longer link two others, they keep their order.
	for _, in := range arrows {
		for _, out := range arrows {
			if moves(in.To) && moves(out.From) && leads(among, in.To, out.From) && plain(in) && plain(out) && (!kept[in] || !kept[out]) {
				d.tryArrow(project.Constraint{From: in.From, To: out.To})
			}
		}
	}
	return result
}

// leads reports whether two tasks are the same, or arrows that only say "then" lead from one to the other.
func leads(arrows []project.Constraint, from, to string) bool {
	reached := []string{from}
	for i := 0; i < len(reached); i++ {
		for _, c := range arrows {
			if c.From == reached[i] && plain(c) && !slices.Contains(reached, c.To) {
				reached = append(reached, c.To)
			}
		}
	}
	return slices.Contains(reached, to)
}

// plain reports whether an arrow only says "then".
func plain(c project.Constraint) bool {
	return (c.On == "" || c.On == project.OnSuccess) && c.Condition == ""
}

// onErrorAround returns the innermost on-error flow that holds a task, or nil.
func onErrorAround(pkg *project.Package, task string) (innermost *project.ControlFlow) {
	containers := []*project.Container{&pkg.Container}
	for _, holder := range pkg.Around(task) {
		containers = append(containers, &holder.Container)
	}
	for _, c := range containers {
		if c.OnError != nil && c.OnError.Holds(task) {
			innermost = c.OnError
		}
	}
	return innermost
}

// tryArrow adds an arrow if it may be drawn, and reports whether the package then has it.
func (d *Draft) tryArrow(c project.Constraint) bool {
	flow := d.Package().FlowOf(c.From)
	if flow == nil {
		return false
	}
	if !slices.Contains(flow.Precedence, c) && control.ConstraintRefusal(d.Package(), c) == "" {
		flow.Precedence = append(flow.Precedence, c)
	}
	return slices.Contains(flow.Precedence, c)
}

// redrawn returns the arrows that stand for one whose end, moved, is no longer beside the other.
func redrawn(pkg *project.Package, moved func(task string) bool, c project.Constraint) (arrows []project.Constraint) {
	if pkg.Task(c.From) == nil || pkg.Task(c.To) == nil || onErrorAround(pkg, c.From) != onErrorAround(pkg, c.To) {
		return nil
	}
	from, to := ancestry(pkg, c.From), ancestry(pkg, c.To)
	shared := 0
	for shared < len(from) && shared < len(to) && from[shared] == to[shared] {
		shared++
	}
	if shared < len(from) && shared < len(to) {
		c.From, c.To = from[shared], to[shared]
		return []project.Constraint{c}
	}
	// One end now holds the other, which follows its last tasks or comes before its first.
	follows := moved(c.To)
	box, inner := c.To, from
	if follows {
		box, inner = c.From, to
	}
	if shared == len(inner) || follows && !plain(c) {
		return nil
	}
	flow, newcomer := pkg.Task(box).ControlFlow, inner[shared]
	for _, task := range project.Names(flow.Tasks) {
		switch {
		case task == newcomer || moved(task):
		case follows && isLast(flow, task):
			c.From, c.To = task, newcomer
			arrows = append(arrows, c)
		case !follows && isFirst(flow, task):
			c.From, c.To = newcomer, task
			arrows = append(arrows, c)
		}
	}
	return arrows
}

func isFirst(flow project.ControlFlow, task string) bool {
	return !slices.ContainsFunc(flow.Precedence, func(c project.Constraint) bool { return c.To == task })
}

// isLast leaves out a task that a failure leads to, since waiting for it would mean waiting for one.
func isLast(flow project.ControlFlow, task string) bool {
	return !slices.ContainsFunc(flow.Precedence, func(c project.Constraint) bool {
		return c.From == task && plain(c) || c.To == task && c.On == project.OnFailure
	})
}

// ancestry names the containers around a task, outermost first, and then the task.
func ancestry(pkg *project.Package, task string) (names []string) {
	for _, holder := range pkg.Around(task) {
		names = append(names, holder.Name)
	}
	return append(names, task)
}
