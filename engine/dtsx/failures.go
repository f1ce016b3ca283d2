package dtsx

import (
	"slices"

	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

// tolerates reports whether a task, container or package ends in success despite errors. They still count against all around it.
func tolerates(e *element) bool {
	return allowsErrors(e) && failsAnyway(e) == nil || e.attr("ForceExecutionResult") == "0"
}

func allowsErrors(e *element) bool {
	return e.attr("MaxErrorCount") != "" && e.attr("MaxErrorCount") != "1"
}

// failsAnyway returns a task whose failure fails a container whatever that allows, or nil. The Import and Export Wizard's packages have one.
func failsAnyway(container *element) *element {
	for e := range container.walk() {
		if e != container && (isTrue(e.attr("FailParentOnFailure")) && e.holder() == container || isTrue(e.attr("FailPackageOnFailure")) && container.parent == nil) {
			return e
		}
	}
	return nil
}

// ignoringFailure returns a task that runs some others once, and succeeds whatever they do.
func (p *part) ignoringFailure(name string, inside project.Container) project.Task {
	task := project.Task{Name: p.taskNames.claim(name, ""), Container: inside}
	define(&task, control.ForeachLoop, &control.ForeachSettings{
		Over: "list", Items: []control.Item{{Values: []spec.Value{"once"}}}, Variables: []spec.VariableName{spec.VariableName(p.spareVariable())}, OnFailure: "ignore",
	})
	return task
}

var stockDescription = lazyPattern(`(?i)^$|\b(task|container)$|^(t[aâ]che|conteneur|tarea|contenedor|tarefa) `)

// checkOptions reports on the settings that every task has in SSIS, and none in Sluice.
func (p *part) checkOptions() {
	e := p.element
	switch most := number(e.attr("MaxErrorCount")); {
	case !tolerates(e) && allowsErrors(e):
		p.ask("it put up with errors, except those of tasks such as %s; now any failure fails it", failsAnyway(e).attr("ObjectName"))
	case !tolerates(e):
	case most > 1:
		p.ask("it put up with %d errors; it now puts up with any number", most-1)
	case e.parent != nil:
		p.note("it succeeded despite errors, so the arrows from it no longer wait for success")
	}
	if forced := e.attr("ForceExecutionResult"); forced == "1" || forced == "2" {
		p.lose("its ForceExecutionResult was dropped, so it ends as its work does")
	}
	for around := e.parent; around != nil && e.attr("TransactionOption") == notSupported; around = around.parent {
		if around.attr("TransactionOption") == required {
			p.lose("it stayed outside the transaction around it, and now joins that; move it out, or to an on-error flow")
		}
	}
	for around := e.holder(); around != nil && isTrue(e.attr("FailPackageOnFailure")); around = around.holder() {
		if stopsErrors(e) || stopsErrors(around) {
			p.lose("its failure failed the package although its errors were kept from it, and now does not")
		}
	}
	if text := e.attr("Description"); text != e.attr("ObjectName") && !stockDescription().MatchString(text) {
		p.note("its description was: %s", text)
	}
}

// stopsErrors reports whether a task's OnError handler has set Propagate to false.
func stopsErrors(e *element) bool {
	return slices.ContainsFunc(e.all("EventHandlers", "EventHandler"), func(handler *element) bool {
		return handler.attr("EventName") == "OnError" && !propagates(handler)
	})
}

// absorbs reports whether a container has tasks, and none of them lets its errors reach it.
func absorbs(e *element) bool {
	tasks := e.all("Executables", "Executable")
	return tasks != nil && !slices.ContainsFunc(tasks, func(task *element) bool { return !stopsErrors(task) })
}
