package dtsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/control"
	"sluice/engine/expr"
	"sluice/project"
)

// systemValue returns the expression for a System variable, or "" if there is none. Those that are fixed become literals.
func (p *part) systemValue(name string) string {
	if source := p.sourceValue(name); source != "" {
		return source
	} else if slices.ContainsFunc(control.SystemVariables, func(v control.SystemVariable) bool { return v.Name == "System::"+name }) {
		return expr.VariableName("System::" + name)
	}
	task := p.element.around("Executable")
	switch name {
	case "PackageID":
		return quote(p.root.attr("DTSID"))
	case "TaskID":
		return quote(task.attr("DTSID"))
	case "ParentContainerGUID":
		return quote(cmp.Or(task, p.root).holder().attr("DTSID"))
	case "VersionGUID", "CreatorName", "CreatorComputerName", "VersionComments":
		return quote(p.root.attr(name))
	case "VersionBuild", "VersionMinor", "LocaleID":
		return strconv.Itoa(number(p.root.attr(name)))
	case "VersionMajor":
		return strconv.Itoa(cmp.Or(number(p.root.attr(name)), 1))
	case "CreationDate":
		if created := p.literal(&value{qualified: name, saved: p.root.attr(name), Parameter: project.Parameter{Type: "datetime"}}); created != nil {
			return "((DT_DBTIMESTAMP)" + quote(created.Text) + ")"
		}
	case "InteractiveMode", "OfflineMode":
		return "FALSE"
	case "ServerExecutionID":
		// So it is in SSIS too, outside its catalog.
		return "0"
	case "EventHandlerStartTime":
		return expr.VariableName("System::ContainerStartTime")
	case "ErrorCode":
		p.ask("System::ErrorCode is always -1, as Sluice's errors have no numbers; System::ErrorDescription has the message")
		return "(-1)"
	}
	return ""
}

// sourceValue returns the expression for a System variable that tells which task raised an event, or "" if the name is no such one.
func (p *part) sourceValue(name string) string {
	read := map[string]func(*element) string{
		"SourceName":        func(e *element) string { return e.attr("ObjectName") },
		"SourceID":          func(e *element) string { return e.attr("DTSID") },
		"SourceDescription": func(e *element) string { return e.attr("Description") },
		"SourceParentGUID":  func(e *element) string { return e.holder().attr("DTSID") },
	}[name]
	handler, failed := p.element.around("EventHandler"), expr.VariableName("System::SourceName")
	switch {
	case read == nil:
		return ""
	case handles(handler, before, after) && p.raiser == nil:
		p.refuse("System::%s differs for each copy of its handler; use it in the handler's tasks instead", name)
	case handles(handler, before, after):
		return quote(read(p.raiser))
	case name == "SourceName":
	default:
		return p.byFailedTask(handler.around("Executable"), failed, read)
	}
	return failed
}

// byFailedTask returns an expression that picks a text by the name of the task that failed inside a container.
func (p *part) byFailedTask(owner *element, failed string, read func(*element) string) string {
	const most = 50
	var cases []string
	for e := range owner.walk() {
		if name := p.named[e]; name != "" && e != owner && e.around("EventHandler") == nil {
			cases = append(cases, failed+" == "+quote(name)+" ? "+quote(read(e))+" : ")
		}
	}
	if len(cases) > most {
		p.refuse("it asks for more than the name of the task that failed, among over %d; use System::SourceName", most)
	}
	return "(" + strings.Join(cases, "") + quote(read(cmp.Or(owner, p.root))) + ")"
}
