package dtsx

import (
	"cmp"
	"slices"

	"sluice/engine/spec"
	"sluice/project"
)

// The events that come before and after each task.
const (
	before = "OnPreExecute"
	after  = "OnPostExecute"
)

// mostCopies bounds the tasks and components that repeating handlers around every task may add to a package.
const mostCopies = 2000

// handlersOf returns the event handlers that do something.
func handlersOf(e *element) []*element {
	return slices.DeleteFunc(e.all("EventHandlers", "EventHandler"), func(handler *element) bool {
		return handler.first("Executables", "Executable") == nil
	})
}

func handles(handler *element, events ...string) bool {
	return slices.Contains(events, handler.attr("EventName")) && !isTrue(handler.attr("Disabled"))
}

// otherHandlers gives a container the handlers of an element, but for those before and after it.
func (p *part) otherHandlers(c *project.Container) {
	for _, handler := range handlersOf(p.element) {
		switch {
		case handles(handler, before, after):
		case !handles(handler, "OnError", "OnTaskFailed"):
			c.Tasks = append(c.Tasks, p.unknownHandler(handler)...)
		case c.OnError == nil:
			c.OnError = new(p.controlFlow(handler))
		default:
			// It has both, and each runs whatever becomes of the other.
			c.OnError = &project.ControlFlow{Tasks: []project.Task{p.sequence("First handler", *c.OnError)}}
			runLast(c.OnError, p.sequence(handler.attr("EventName"), p.controlFlow(handler)))
		}
	}
}

// unknownHandler returns a placeholder for a handler of an event that Sluice lacks, and its tasks in a disabled Sequence.
func (p *part) unknownHandler(handler *element) []project.Task {
	event := printable(handler.attr("EventName"))
	tasks := p.sequence(event+" tasks", p.controlFlow(handler))
	if tasks.Disabled = true; isTrue(handler.attr("Disabled")) {
		return []project.Task{tasks}
	}
	q := p.newPart(handler, spec.Problem{Task: p.taskNames.claim(event, "Event")})
	q.refuse("Sluice has no such event; its tasks are in the disabled Sequence %q, to be wired in where they are needed", tasks.Name)
	return []project.Task{q.placeholderTask(event+" event handler", nil), tasks}
}

// raised returns a Sequence for each handler that hears an event of the part's. In SSIS those of all the containers around it do too.
func (p *part) raised(event string) (tasks []project.Task) {
	outer := p.raiser
	defer func() { p.raiser = outer }()
	p.raiser = p.element
	for e := p.element; e != nil && e.name != "EventHandler"; e = e.parent {
		for _, handler := range handlersOf(e) {
			if !handles(handler, event) {
				continue
			}
			if e != p.element {
				if p.copies += countParts(handler); isTrue(p.element.attr("Disabled")) {
					return tasks
				} else if p.copies > mostCopies {
					p.whole.lose("a container's %s handler no longer runs for every task inside, as there are too many to repeat it for each", event)
					return tasks
				}
				p.whole.note("a container's %s handler ran for every task inside it too, so each of those has a copy", event)
			}
			tasks = append(tasks, p.sequence(event+" of "+cmp.Or(p.place.Task, p.result.Name), p.controlFlow(handler)))
			if !propagates(handler) {
				return tasks
			}
		}
	}
	return tasks
}

func propagates(handler *element) bool {
	return !slices.ContainsFunc(handler.all("Variables", "Variable"), func(v *element) bool {
		return v.attr("ObjectName") == "Propagate" && !isTrue(v.first("VariableValue").text())
	})
}

// withHandlers puts a task in a Sequence with the handlers that it needs. A container has those for failure already.
func (p *part) withHandlers(task project.Task, holds bool) project.Task {
	var c project.Container
	c.Tasks = []project.Task{task}
	if surround(&c.ControlFlow, p.raised(before), p.raised(after)); !holds {
		p.otherHandlers(&c)
	}
	if len(c.Tasks) == 1 && c.OnError == nil {
		return task
	}
	around := p.sequence(task.Name+" and its handlers", project.ControlFlow{})
	around.Container = c
	return around
}

// surround adds tasks that run in turn ahead of all others and after them, whatever fails.
func surround(c *project.ControlFlow, first, last []project.Task) {
	for _, task := range slices.Backward(first) {
		for _, name := range unjoined(c, func(arrow project.Constraint) string { return arrow.To }) {
			c.Precedence = append(c.Precedence, project.Constraint{From: task.Name, On: project.OnCompletion, To: name})
		}
		c.Tasks = slices.Insert(c.Tasks, 0, task)
	}
	for _, task := range last {
		runLast(c, task)
	}
}

func runLast(c *project.ControlFlow, task project.Task) {
	ends := unjoined(c, func(arrow project.Constraint) string { return arrow.From })
	mayBeSkipped := func(name string) bool {
		return slices.ContainsFunc(c.Precedence, func(a project.Constraint) bool { return a.To == name })
	}
	if start := nth(unjoined(c, func(arrow project.Constraint) string { return arrow.To }), 0); start != "" &&
		slices.ContainsFunc(c.Precedence, func(a project.Constraint) bool { return a.On != project.OnCompletion || a.Condition != "" }) {
		// A skipped task meets no arrow, so one comes from a task that always runs.
		if task.WaitFor = project.WaitForAny; !slices.ContainsFunc(ends, func(name string) bool { return !mayBeSkipped(name) }) {
			ends = append(ends, start)
		}
	}
	for _, name := range ends {
		c.Precedence = append(c.Precedence, project.Constraint{From: name, On: project.OnCompletion, To: task.Name})
	}
	c.Tasks = append(c.Tasks, task)
}

// unjoined names the tasks that are at one end of no arrow.
func unjoined(c *project.ControlFlow, end func(project.Constraint) string) (found []string) {
	joined := map[string]bool{}
	for _, arrow := range c.Precedence {
		joined[end(arrow)] = true
	}
	for _, task := range c.Tasks {
		if !joined[task.Name] {
			found = append(found, task.Name)
		}
	}
	return found
}
