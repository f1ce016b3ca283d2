// Package engine is what the designer and the command line call: it checks and
// runs projects, and lists the kinds that they are made of. The work is done in
// the packages below it.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Version is the version of Sluice.
const Version = "0.1.0"

// Document is a project, ready to be checked or run.
type Document struct {
	Project *project.Project
	// Path is the project's file, as an absolute path. It is empty if there is none.
	Path string
	// Folder is where its relative paths start.
	Folder string
	// Arguments has the values given for parameters, by name.
	Arguments map[string]string
	// Environment names the one whose values and settings count. If it is empty, the project's own do.
	Environment string
}

// Load reads the project file at path.
func Load(path string) (Document, error) {
	loaded, err := project.Load(path)
	if err != nil {
		return Document{}, err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	return Document{Project: loaded, Path: filepath.Join(folder, filepath.Base(path)), Folder: folder}, err
}

// Context returns what the document's tasks are planned in, and the problems with its parameters and environment.
func (d Document) Context(catalog spec.Catalog) (flow.Context, []spec.Problem) {
	var problems []spec.Problem
	fail := func(format string, args ...any) {
		problems = append(problems, spec.Problem{Severity: spec.Error, Message: fmt.Sprintf(format, args...)})
	}
	for _, fault := range d.environmentFaults() {
		fail("%s", fault)
	}
	values := spec.Values{}
	for _, parameter := range d.Project.Parameters {
		text, given := d.valueOf(parameter)
		if parameter.Expression != "" {
			fail("the parameter %s cannot have an expression; make it a variable of a package", parameter.Name)
		}
		t, err := column.ParseType(parameter.Type)
		if values[parameter.Name] = nil; err == nil && given {
			values[parameter.Name], err = column.ParseValue(text, t)
		}
		if err != nil {
			fail("the parameter %s: %v", parameter.Name, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Arguments)) {
		if _, declared := values[name]; !declared {
			fail("the project has no parameter %q%s", name, project.Suggest(name, project.Names(d.Project.Parameters)))
		}
	}
	return flow.Context{
		Kinds: Kinds, Declared: d.Connections(), Environment: d.Environment, Barred: d.barred(), Values: values, Folder: d.Folder, Catalog: catalog,
	}, problems
}

// Analysis is a checked project.
type Analysis struct {
	// Problems are all the project's, as the canvas and the command line show them.
	Problems []spec.Problem
	// Packages has the plan of each package, by name.
	Packages map[string]*control.Plan
}

// Check plans every package and returns all problems. It does no I/O but through the catalog.
func (d Document) Check(catalog spec.Catalog) *Analysis {
	context, problems := d.Context(catalog)
	if d.Project.Entry != "" {
		if _, err := d.Package(""); err != nil {
			problems = append(problems, spec.Problem{Severity: spec.Error, Message: "the entry: " + err.Error()})
		}
	}
	for _, declared := range context.Declared {
		// One that holds a variable means something only in a package, where its users are checked.
		if !control.HoldsVariable(d.Project, declared) || context.Barred[declared.Name] != "" {
			_, found := context.Resolve(declared)
			problems = append(problems, found...)
		}
	}
	analysis := &Analysis{Problems: append(problems, d.environmentDoubts()...), Packages: control.PlanProject(d.Project, context)}
	for _, pkg := range d.Project.Packages {
		analysis.Problems = append(analysis.Problems, analysis.Packages[pkg.Name].Problems...)
	}
	return analysis
}

// Plan is Check for one package, which must exist.
func (d Document) Plan(pkg string, catalog spec.Catalog) *control.Plan {
	context, _ := d.Context(catalog)
	return control.PlanPackage(d.Project, d.Project.Package(pkg), context)
}

// Package returns the named package. With no name it is the entry package, or the only one.
func (d Document) Package(name string) (*project.Package, error) {
	names := project.Names(d.Project.Packages)
	switch name = cmp.Or(name, d.Project.Entry); {
	case name != "":
	case len(names) == 0:
		return nil, errors.New("the project has no package")
	case len(names) > 1:
		return nil, fmt.Errorf("the project has several packages; choose one of %s with --package", strings.Join(names, ", "))
	default:
		name = names[0]
	}
	if pkg := d.Project.Package(name); pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("the project has no package %q%s", name, project.Suggest(name, names))
}
