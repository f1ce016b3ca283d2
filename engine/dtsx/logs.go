package dtsx

import (
	"slices"
	"strings"

	"sluice/engine/connect/sqlserver"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

// logTasks returns a Write Log task for each log provider that something logs to.
func (k *pkg) logTasks() (tasks []project.Task) {
	selected, events := k.logging()
	for _, provider := range k.root.all("LogProviders", "LogProvider") {
		name, target := provider.attr("ObjectName"), provider.attr("ConfigString")
		if !selected[provider.attr("DTSID")] {
			k.whole.note("the log provider %q was left out, as nothing logged to it", name)
			continue
		}
		p, s := k.newPart(provider, spec.Problem{Task: k.taskNames.claim(name, "Log")}), &control.WriteLogSettings{}
		switch class := className(provider); class {
		case "LogProviderTextFile":
			s.File = spec.FilePath(embed(p.filePath(target, File)))
			p.ask("its file now has other columns than SSIS wrote; move the old log away, or point the parameter at a new file")
		case "LogProviderSQLServer":
			s.Connection = p.connect(sqlserver.ConnectionKind, target).name
		default:
			p.refuse("Sluice logs to CSV files and tables, and has no %s", spaced(class))
		}
		if p.refuseOtherExpressions(); p.refusal != "" {
			k.whole.lose("the log provider %q was dropped: %s; sluice runs shows the log of each run", name, p.refusal)
			continue
		}
		s.Events = p.loggedEvents(events)
		task := project.Task{Name: p.place.Task}
		define(&task, control.WriteLog, s)
		p.became("Log provider", task.Kind)
		p.note("the log is now written as the package ends, for all its tasks, with Sluice's own messages")
		tasks = append(tasks, task)
	}
	return tasks
}

// logging returns the ids of the providers that are in use, and the events that any part of the package logs.
func (k *pkg) logging() (selected map[string]bool, events []string) {
	selected = map[string]bool{}
	for e := range k.root.walk() {
		if e.name != "LoggingOptions" || e.attr("LoggingMode") == "2" {
			continue
		}
		for _, provider := range e.all("SelectedLogProviders", "SelectedLogProvider") {
			selected[provider.attr("InstanceID")] = true
		}
		// The filter has their number, and then each one's length and name.
		listed := slices.DeleteFunc(strings.Split(e.property("EventFilter"), ","), func(word string) bool { return strings.Trim(word, "0123456789") == "" })
		if excludes := e.attr("FilterKind") != "0"; excludes && e.attr("LoggingMode") == "1" {
			listed = slices.DeleteFunc(slices.Clone(control.LogEvents), func(event string) bool { return slices.Contains(listed, event) })
		}
		events = append(events, listed...)
	}
	slices.Sort(events)
	return selected, slices.Compact(events)
}

// loggedEvents returns the setting for some events, and reports those that never happen in Sluice.
func (p *part) loggedEvents(events []string) (known []string) {
	var unknown []string
	for _, event := range events {
		if slices.Contains(control.LogEvents, event) {
			known = append(known, event)
		} else {
			unknown = append(unknown, event)
		}
	}
	if unknown != nil {
		p.ask("Sluice has no %s events, so its log has no such rows; change any query that looks for them", strings.Join(unknown, " or "))
	}
	return known
}
