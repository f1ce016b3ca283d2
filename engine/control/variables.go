package control

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// WithVariables returns a context that also has a package's variables at their first values, and the problems with those.
func WithVariables(context flow.Context, pkg *project.Package) (flow.Context, []spec.Problem) {
	var problems []spec.Problem
	context.Values = maps.Clone(context.Values)
	for _, variable := range pkg.Variables {
		t, err := column.ParseType(variable.Type)
		value := &column.Vector{Type: t}
		if value.AppendNull(); err == nil && variable.Default != nil {
			value, err = column.ParseValue(variable.Default.Text, t)
		}
		if context.Values[variable.Name] = value; err != nil {
			problems = append(problems, spec.Problem{Severity: spec.Error, Package: pkg.Name, Message: fmt.Sprintf("the variable %s: %v", variable.Name, err)})
		}
	}
	return context, problems
}

// Mentions reports whether some JSON holds ${name} for any of the names.
func Mentions(text []byte, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(text, bytes.Trim(project.Compact("${"+name+"}"), `"`)) })
}

// dependsOn reports whether a task's settings, or those of a connection that it names, hold any of the variables.
func dependsOn(task *project.Task, connections []project.Connection, variables []string) bool {
	if len(variables) == 0 {
		return false
	}
	text := project.Compact(task)
	return Mentions(text, variables) || slices.ContainsFunc(connections, func(c project.Connection) bool {
		return Mentions(c.Settings, variables) && bytes.Contains(text, append([]byte(`"connection":`), project.Compact(c.Name)...))
	})
}
