package enginetest

import (
	"encoding/json"
	"fmt"
	"strings"

	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/spec"
)

// Rows returns a line per row, with | between values.
func Rows(batch *column.Batch) string {
	var lines strings.Builder
	for row := range batch.Len() {
		values := make([]string, len(batch.Vectors))
		for i, v := range batch.Vectors {
			values[i] = v.String(row)
		}
		lines.WriteString(strings.Join(values, "|") + "\n")
	}
	return lines.String()
}

// Paths returns a line such as "Find:match -> Out 5" for each path that is wired or took rows.
func Paths(report *control.Report) string {
	var lines strings.Builder
	for _, path := range report.Paths {
		if path.To != "" {
			fmt.Fprintf(&lines, "%s:%s -> %s %d\n", path.From, path.Output, path.To, path.Rows)
		} else if path.Rows > 0 {
			fmt.Fprintf(&lines, "%s:%s %d\n", path.From, path.Output, path.Rows)
		}
	}
	return lines.String()
}

// Counts returns a line such as "Out: 5 inserted" for each component that has counts.
func Counts(report *control.Report) string {
	var lines strings.Builder
	for _, task := range report.Tasks {
		for _, component := range task.Components {
			if len(component.Counts) > 0 {
				fmt.Fprintf(&lines, "%s: %s\n", component.Name, component.Counts)
			}
		}
	}
	return lines.String()
}

// Tasks returns a line such as "Load: succeeded" for each task, indented by its depth.
func Tasks(report *control.Report) string {
	var lines strings.Builder
	for _, task := range report.Tasks {
		fmt.Fprintf(&lines, "%s%s: %s\n", strings.Repeat("  ", task.Depth), task.Name, task.Outcome())
	}
	return lines.String()
}

// Count returns one of a component's counts, or 0 if it has none of that name.
func Count(report *control.Report, component, name string) (value int64) {
	for _, task := range report.Tasks {
		for _, progress := range task.Components {
			if progress.Name == component {
				value += progress.Counts.Of(name)
			}
		}
	}
	return value
}

// Outcomes returns a line such as "committed" or "partial 4" for each target, as the report's JSON has them.
func Outcomes(report *control.Report) string {
	var lines strings.Builder
	for _, task := range report.Tasks {
		var targets []struct {
			Outcome string
			Rows    json.Number
		}
		text, _ := json.Marshal(task.Targets)
		_ = json.Unmarshal(text, &targets)
		for _, target := range targets {
			fmt.Fprintln(&lines, strings.TrimSpace(target.Outcome+" "+target.Rows.String()))
		}
	}
	return lines.String()
}

// Problems returns a line for each problem of that severity.
func Problems(problems []spec.Problem, severity spec.Severity) string {
	var lines strings.Builder
	for _, problem := range problems {
		if problem.Severity == severity {
			fmt.Fprintln(&lines, problem)
		}
	}
	return lines.String()
}

// Skipped returns a line such as "Load/Call: the SQL on line 1 has EXEC, which may commit" for all that a dry run left out.
func Skipped(report *control.Report) string {
	var lines strings.Builder
	for _, skipped := range report.Skipped {
		fmt.Fprintf(&lines, "%s: %s\n", strings.TrimSuffix(skipped.Task+"/"+skipped.Component, "/"), skipped.Reason)
	}
	return lines.String()
}
