package workspace

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sluice/engine/control"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
)

// Values points at the package's variables, or else the project's parameters.
func (d *Draft) Values(variables bool) *[]project.Parameter {
	if variables {
		return &d.Package().Variables
	}
	return &d.Project.Parameters
}

// TakenValueNames lists the names that a parameter or variable cannot be given. A
// variable that is new, and so has no uses to carry along, may have another package's.
func (d *Draft) TakenValueNames(newVariable bool) []string {
	names := project.Names(d.Project.Parameters)
	for _, pkg := range d.Project.Packages {
		if !newVariable || pkg.Name == d.View.Package {
			names = append(names, project.Names(pkg.Variables)...)
		}
	}
	return names
}

// RenameValue rewrites the uses of a variable, or else a parameter, for its new name.
func (d *Draft) RenameValue(variable bool, from, to string) {
	// Packages that share a connection must go on sharing the name of its variable.
	everywhere := !variable || control.Mentions(project.Compact(d.Project.Environments), []string{from})
	d.renameValueInEnvironments(from, to)
	for i := range d.Project.Connections {
		everywhere = everywhere || control.Mentions(d.Project.Connections[i].Settings, []string{from})
		renameInSettings(&d.Project.Connections[i].Settings, from, to)
	}
	for i, pkg := range d.Project.Packages {
		if everywhere || pkg.Name == d.View.Package {
			renameInPackage(&d.Project.Packages[i], from, to)
			d.renamePassed(pkg.Name, from, to)
		}
	}
}

func renameInPackage(pkg *project.Package, from, to string) {
	for i := range pkg.Variables {
		renameEnds(from, to, &pkg.Variables[i].Name)
		pkg.Variables[i].Expression = expr.RenameVariable(pkg.Variables[i].Expression, from, to)
	}
	for flow := range pkg.Flows() {
		for i, c := range flow.Precedence {
			flow.Precedence[i].Condition = expr.RenameVariable(c.Condition, from, to)
		}
	}
	for task := range pkg.AllTasks() {
		renameInSettings(&task.Settings, from, to)
		for i := range task.Paths {
			for _, limit := range []*project.Literal{&task.Paths[i].FailAboveRows, &task.Paths[i].FailAbovePercent} {
				limit.Text = renameInText(limit.Text, from, to)
			}
		}
		for i := range task.Components {
			renameInSettings(&task.Components[i].Settings, from, to)
		}
	}
	alone := &project.Project{Packages: []project.Package{*pkg}}
	eachTask(alone, func(_ *project.Task, settings any) {
		for i := range resultsOf(settings) {
			renameEnds(from, to, &resultsOf(settings)[i].Variable)
		}
	})
	eachField(alone, func(field spec.Field) {
		if _, isExpression := field.Value().(spec.Expression); isExpression {
			field.Set(expr.RenameVariable(field.Text(), from, to))
		} else if field.Value() == spec.VariableName(from) {
			field.Set(to)
		}
	})
}

func resultsOf(settings any) []control.Result {
	switch s := settings.(type) {
	case *control.ExecuteSQLSettings:
		return s.Results
	case *control.ForeachSettings:
		return s.Results
	}
	return nil
}

// renamePassed follows a package's variable into the tasks that run that package.
func (d *Draft) renamePassed(child, from, to string) {
	eachTask(d.Project, func(_ *project.Task, settings any) {
		if s, ok := settings.(*control.ExecutePackageSettings); ok && string(s.Package) == child {
			for i := range s.Values {
				renameEnds(from, to, &s.Values[i].Variable)
			}
		}
	})
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// renameInSettings rewrites every ${…} in some JSON, even if it cannot be read as settings.
func renameInSettings(settings *json.RawMessage, from, to string) {
	*settings = jsonString.ReplaceAllFunc(*settings, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) != nil || !slices.Contains(spec.Mentioned(text), from) {
			return quoted
		}
		return project.Compact(renameInText(text, from, to))
	})
}

func renameInText(text, from, to string) string {
	before, rest, found := strings.Cut(text, "${")
	if !found {
		return text
	}
	before += "${"
	name, after, closed := strings.Cut(rest, "}")
	switch end := expr.ClosingBrace(rest); {
	case strings.HasSuffix(before, "$${"):
	case closed && strings.TrimSpace(name) == from:
		before, rest = before+to+"}", after
	case end >= 0:
		before, rest = before+expr.RenameVariable(rest[:end], from, to), rest[end:]
	}
	return before + renameInText(rest, from, to)
}

// RemoveValue removes a variable of the package, or else a parameter and its value in each environment.
func (d *Draft) RemoveValue(variable bool, name string) {
	*d.Values(variable) = slices.DeleteFunc(*d.Values(variable), func(value project.Parameter) bool { return value.Name == name })
	for _, each := range d.Project.Environments {
		renameKey(each.Parameters, name, "")
	}
}
