package dtsx

import (
	"strings"

	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

// Values of TransactionOption.
const notSupported, required = "0", "2"

// container converts the tasks and event handlers of the package or of a container.
func (p *part) container() project.Container {
	c := project.Container{Transaction: p.element.attr("TransactionOption") == required, ControlFlow: p.controlFlow(p.element)}
	p.otherHandlers(&c)
	if absorbs(p.element) && p.element.first("ForEachEnumerator") == nil || p.element.parent == nil && tolerates(p.element) {
		p.note("errors did not fail it, so its tasks are in a loop of one pass that ignores failure")
		return project.Container{ControlFlow: project.ControlFlow{Tasks: []project.Task{p.ignoringFailure("Ignoring failure", c)}}}
	}
	return c
}

func (k *pkg) sequence(name string, inside project.ControlFlow) project.Task {
	return project.Task{Name: k.taskNames.claim(name, "Sequence"), Kind: control.Sequence.Name, Container: project.Container{ControlFlow: inside}}
}

// controlFlow converts the tasks and arrows directly inside an element.
func (k *pkg) controlFlow(e *element) (tasks project.ControlFlow) {
	var cards []*card
	byID := map[string]int{}
	executables, absorbed := e.all("Executables", "Executable"), absorbs(e)
	tolerant, wrapped := make([]bool, len(executables)), make([]bool, len(executables))
	for i, executable := range executables {
		task := k.task(executable)
		if tolerant[i], wrapped[i] = tolerates(executable), stopsErrors(executable) && !absorbed; wrapped[i] {
			task = k.whole.ignoringFailure(task.Name+", ignoring failure", project.Container{ControlFlow: project.ControlFlow{Tasks: []project.Task{task}}})
		}
		tasks.Tasks, byID[executable.attr("refId")] = append(tasks.Tasks, task), i
		cards = append(cards, k.plans.card(executable.attr("refId"), task.Name, sizeOf(&task)))
	}
	constraints := e.all("PrecedenceConstraints", "PrecedenceConstraint")
	arriving := map[int]int{}
	for _, constraint := range constraints {
		from, hasFrom := byID[constraint.attr("From")]
		to, hasTo := byID[constraint.attr("To")]
		if !hasFrom || !hasTo {
			k.whole.lose("the precedence constraint %q was dropped, as a task that it joins is missing", constraint.attr("ObjectName"))
			continue
		}
		arrow := k.arrow(constraint, tasks.Tasks[from].Name, tasks.Tasks[to].Name)
		if arrow.On == "" && tolerant[from] {
			arrow.On = project.OnCompletion
		} else if arrow.On == project.OnFailure && tolerant[from] {
			k.whole.lose("the failure arrow from %s is now met by its first error, which it used to put up with", arrow.From)
		}
		if wrapped[from] && arrow.On != project.OnCompletion {
			k.whole.lose("%s kept its errors from its container; it now succeeds despite them, so its arrows need a look", arrow.From)
		}
		tasks.Precedence = append(tasks.Precedence, arrow)
		if arriving[to]++; arriving[to] > 1 && !isTrue(constraint.attr("LogicalAnd")) {
			tasks.Tasks[to].WaitFor = project.WaitForAny
		}
	}
	tasks.Layout, tasks.Notes = arrange(cards, k.plans.notes[e.attr("refId")])
	return tasks
}

func (k *pkg) arrow(e *element, from, to string) project.Constraint {
	arrow := project.Constraint{From: from, To: to, On: map[string]string{"1": project.OnFailure, "2": project.OnCompletion}[e.attr("Value")]}
	p := k.newPart(e, spec.Problem{Task: to})
	switch operation := e.attr("EvalOp"); operation {
	case "1", "3", "4":
		if arrow.Condition = p.translate(e.attr("Expression"), reading{}); operation == "1" {
			arrow.On = project.OnCompletion
		} else if operation == "4" {
			arrow.Needs = project.NeedsEither
		}
	}
	if p.refuseOtherExpressions(); p.refusal != "" {
		p.lose("the arrow from %s needs mending: %s", from, p.refusal)
	}
	return arrow
}

func define(t *project.Task, kind *control.Kind, settings any) {
	t.Kind, t.Settings = kind.Name, spec.Encode(settings)
}

func (k *pkg) task(e *element) project.Task {
	p := k.newPart(e, spec.Problem{Task: k.taskNames.claim(e.attr("ObjectName"), "Task")})
	task := project.Task{Name: p.place.Task}
	k.named[e] = task.Name
	class, unless := className(e), p.take("Disable")
	was, convert := taskKind(class)
	convert(p, &task)
	holds := strings.HasPrefix(strings.ToUpper(class), "STOCK:")
	switch p.refuseOtherExpressions(); {
	case p.refusal == "":
		p.became(was, task.Kind)
	case task.Kind == project.DataFlow:
		p.lose("%s", p.refusal)
	case !holds:
		task = p.placeholderTask(was, e)
	}
	if holds {
		if task.Container = p.container(); p.refusal != "" {
			// Its tasks stay, beside what stands for the looping.
			q := k.newPart(e, spec.Problem{Task: k.taskNames.claim(task.Name+" loop", "Loop")})
			q.refusal, task.Kind, task.Settings = p.refusal, control.Sequence.Name, nil
			task.Tasks = append(task.Tasks, q.placeholderTask(was, e))
		}
	}
	if e.attr("TransactionOption") == required && (task.Kind == project.DataFlow || task.Kind == control.ExecutePackage.Name) {
		// Only a container can be one. Execute SQL is one already, and the other tasks change no database.
		task = p.sequence(task.Name+" transaction", project.ControlFlow{Tasks: []project.Task{task}})
		task.Transaction = true
	}
	task = p.withHandlers(task, holds)
	p.checkOptions()
	if unless != "" {
		return p.unless(unless, task)
	}
	task.Disabled = isTrue(e.attr("Disabled"))
	return task
}

// unless puts a task whose Disable property has an expression behind a condition, in a Sequence that succeeds either way.
func (p *part) unless(disabled string, task project.Task) project.Task {
	p.refusal = ""
	test := p.sequence("Test "+task.Name, project.ControlFlow{})
	arrow := project.Constraint{From: test.Name, To: task.Name, Condition: "!(DT_BOOL)(" + p.translate(disabled, reading{}) + ")"}
	if p.refusal != "" {
		p.lose("the expression that disables it needs mending: %s", p.refusal)
	}
	return p.sequence(task.Name+" unless disabled", project.ControlFlow{Tasks: []project.Task{test, task}, Precedence: []project.Constraint{arrow}})
}
