package control

import (
	"context"
	"fmt"
	"strings"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// ExecutePackageSettings configures an Execute Package task.
type ExecutePackageSettings struct {
	Package PackageName   `json:"package,omitempty" label:"Package" missing:"choose the package to run"`
	Values  []PassedValue `json:"values,omitempty" label:"Values for its variables"`
}

// PackageName is the name of one of the project's packages.
type PackageName string

// PassedValue gives a variable of the child package its first value.
type PassedValue struct {
	Variable string `json:"variable" label:"Its variable" missing:"a value names no variable"`
	// Value keeps its type, and NULL, if it is a lone ${…}.
	Value project.Literal `json:"value" label:"Value" help:"The variable's first value. A lone ${…} keeps its type."`
}

const executePackage = "execute-package"

// ExecutePackage is the task that runs another package of the project.
var ExecutePackage = define(spec.Kind{
	Name: executePackage, Title: "Execute Package", Icon: "execute-package",
	Help:    "Runs another package of the project, which joins the transaction around the task.",
	Aliases: []string{"child", "call", "master"},
}, planExecutePackage)

func planExecutePackage(p *planner, s *ExecutePackageSettings) {
	if p.faulty("package") {
		return
	}
	name := string(s.Package)
	if p.callee = p.project.Package(name); p.callee == nil {
		p.errorf("package", "the project has no package %q%s", name, project.Suggest(name, project.Names(p.project.Packages)))
		return
	}
	p.Summary = name
	passed := spec.Values{}
	for _, given := range s.Values {
		if p.faulty("values") {
			break
		} else if err := passValue(passed, given, p.callee, p.Values); err != nil {
			p.errorf("values", "%v", err)
		}
	}
	p.foresee = func() firstPass { return firstPass{values: passed} }
	p.lead = func(ctx context.Context, l *leader) error { return l.runPackage(ctx, p.callee, passed) }
}

func passValue(passed spec.Values, given PassedValue, callee *project.Package, values spec.Values) error {
	variable, err := settable(callee, "the package "+callee.Name, given.Variable)
	if err != nil {
		return err
	}
	if passed[given.Variable] != nil {
		return fmt.Errorf("the variable %s is given two values", given.Variable)
	}
	// The child is planned with the variable marked as passed, even if there is no value for it yet.
	passed[given.Variable] = null(variable.Type)
	// A number is read as the variable's type, so that no digit is lost to a float.
	value, err := values.Argument(project.Literal{Text: given.Value.Text})
	if err != nil {
		return variableError(given.Variable, err)
	}
	if !column.Convertible(value.Type, variable.Type) {
		return fmt.Errorf("the variable %s is %s, and cannot take %s", variable.Name, variable.Type, value.Type)
	}
	if value, err = convert(value, variable); err == nil {
		passed[given.Variable] = value
	}
	return err
}

// calledPackages returns the packages that an enabled task names as the one to run.
func calledPackages(p *project.Project) map[string]bool {
	called := map[string]bool{}
	for _, pkg := range p.Packages {
		for task := range pkg.AllTasks() {
			if task.Kind == ExecutePackage.Name && !task.Disabled {
				settings, _ := ExecutePackage.Decode(task.Settings)
				called[string(settings.(*ExecutePackageSettings).Package)] = true
			}
		}
	}
	return called
}

func circleError(packages []string) error {
	return fmt.Errorf("the packages would run each other in a circle: %s", strings.Join(packages, " → "))
}
