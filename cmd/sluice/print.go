package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

func writeProblem(w io.Writer, problem spec.Problem, packages int) {
	place := problem.PlaceAmong(packages)
	if place != "" {
		place += ": "
	}
	write(w, "%s: %s%s\n", cmp.Or(string(problem.Severity), "note"), oneLine(place), indented(problem.Message))
	for _, line := range problem.Details() {
		write(w, "  %s\n", indented(line))
	}
}

// writeTable prints rows in columns, of which the one at position numeric is aligned right.
func writeTable(w io.Writer, rows [][]string, numeric int) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			width := -widths[i]
			if i == numeric {
				width = widths[i]
			}
			fmt.Fprintf(&line, "%*s  ", width, oneLine(cell))
		}
		write(w, "%s\n", strings.TrimRight(line.String(), " "))
	}
}

func writeReport(w io.Writer, report *control.Report) {
	for i, task := range report.Tasks {
		if report.Refused {
			break
		}
		var lines strings.Builder
		writeTask(&lines, task)
		for line := range strings.Lines(lines.String()) {
			write(w, "%s%s", strings.Repeat("  ", task.Depth), line)
		}
		// Inside a container, the tasks that take one line each stay together.
		if i+1 == len(report.Tasks) || report.Tasks[i+1].Depth == 0 || strings.Count(lines.String(), "\n") > 1 {
			write(w, "\n")
		}
	}
	writeSkipped(w, report.Skipped)
	write(w, "%s\n", report.Summary())
}

func writeSkipped(w io.Writer, skipped []control.Skipped) {
	if len(skipped) == 0 {
		return
	}
	write(w, "The dry run skipped these, so what depends on them may differ in the real run:\n")
	for _, each := range skipped {
		place := spec.Problem{Package: each.Package, Task: each.Task, Component: each.Component}
		write(w, "  %s: %s\n", place.PlaceAmong(packagesToTell(each.Package != "")), each.Reason)
	}
	write(w, "\n")
}

// packagesToTell is what PlaceAmong takes to name a child package, and not the one that was run.
func packagesToTell(inChild bool) int {
	if inChild {
		return 2
	}
	return 1
}

func writeTask(w io.Writer, task control.TaskReport) {
	name := task.Name
	if task.OnError {
		name = "On error, " + name
	}
	write(w, "%s: %s\n", oneLine(name), indented(task.Outcome()))
	rows := [][]string{{"", "From", "Output", "To", "Rows"}}
	for _, path := range task.Paths {
		if path.To != "" || path.Rows > 0 || path.Output != flow.ErrorPort.Name {
			rows = append(rows, []string{"", path.From, path.Output, cmp.Or(path.To, "(nowhere)"), humanize.Comma(path.Rows)})
		}
	}
	if len(rows) > 1 {
		writeTable(w, rows, 4)
	}
	counted := task.WasKept()
	for _, component := range task.Components {
		counts := component.Counts.String()
		switch kept := task.KeptBy(component.Name); {
		case kept > 0 && counted:
			write(w, "  %s: %s; %s kept through a rollback\n", component.Name, counts, humanize.Comma(kept))
		case counts != "" && counted:
			write(w, "  %s: %s\n", component.Name, counts)
		}
		if component.Cache != nil && counted {
			write(w, "    %s\n", component.Cache)
		}
		if component.Misses != nil && (component.State == flow.Done || component.State == flow.Failed) {
			writeMisses(w, component)
		}
	}
}

func writeMisses(w io.Writer, component flow.ComponentProgress) {
	misses := component.Misses
	write(w, "    Why %s did not match in %s:\n", flow.RowCount(misses.Rows), component.Name)
	var rows [][]string
	for _, cause := range misses.Causes {
		count, advice := humanize.Comma(cause.Rows), ""
		if misses.Estimated {
			count = "about " + count
		}
		if cause.Fix != nil {
			advice = strings.TrimSpace("Set " + cause.Fix.Settings() + ". " + cause.Fix.Warning)
		}
		rows = append(rows, []string{"    ", count, cause.Text, cause.ExampleText(), advice})
	}
	if rows != nil {
		writeTable(w, rows, 1)
	}
	if misses.Note != "" {
		write(w, "    %s\n", misses.Note)
	}
}

func (c console) writeJSON(value any) { _, _ = c.out.Write(inert(project.Indented(value))) }
