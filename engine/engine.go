// Package engine is what the designer and the command line call: it checks and
// runs projects, and lists the kinds that they are made of. The work is done in
// the packages below it.
package engine

import (
	"cmp"
	"context"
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
	"sluice/engine/spill"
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

// Options chooses what to run, and how. The zero value is the default.
type Options struct {
	Package string
	// Task, if set, is run alone: inside the containers that hold it, for the first pass of their loops.
	Task string
	// From, if set, is where the run starts; see control.StartFrom.
	From string
	// Breakpoints halt the run until it is told to continue.
	Breakpoints []control.Breakpoint
	// Journal, if set, is where the run notes its steps, and what it resumes.
	Journal *control.Journal
	// Cleanse, if set, takes the secrets out of a report, for a task that writes the log somewhere.
	Cleanse func(*control.Report)
	// Pauses, if set, lets data viewers hold up their paths.
	Pauses *flow.Pauses
	// DryRun does the work in one scope that never commits, and skips what that could not undo.
	DryRun bool
	// AllowOverlap lets the run start beside another of the same package and environment.
	AllowOverlap bool
	// Memory is the budget in bytes for rows that must wait.
	Memory int64
	flow.Tuning
}

// Start runs a package in the background, on a copy of the project. An error
// means that the package or the parameters were wrongly given.
func (d Document) Start(ctx context.Context, options Options) (*control.Run, error) {
	d.Project = d.Project.Clone()
	pkg, err := d.Package(options.Package)
	if err != nil {
		return nil, err
	}
	settings := control.Options{Tuning: options.Tuning, Memory: cmp.Or(options.Memory, spill.DefaultBudget), DryRun: options.DryRun}
	settings.Breakpoints, settings.Journal = options.Breakpoints, options.Journal
	settings.Pauses, settings.Cleanse = options.Pauses, options.Cleanse
	if options.From != "" {
		if err := control.StartFrom(pkg, options.From); err != nil {
			return nil, err
		}
	}
	if options.Task != "" {
		if pkg.Task(options.Task) == nil {
			return nil, fmt.Errorf("the package has no task %q%s", options.Task, project.Suggest(options.Task, pkg.TaskNames()))
		}
		isolate(&pkg.Container, options.Task)
		settings.OnePass = pkg.Around(options.Task)
	}
	context, problems := d.Context(nil)
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}
	if !options.DryRun && !options.AllowOverlap && d.Path != "" {
		settings.Guard = func() (func(), error) { return d.guard(pkg.Name) }
	}
	return control.Start(ctx, d.Project, pkg, context, settings), nil
}

// isolate leaves a container with just one task, and the containers on the way to it.
func isolate(c *project.Container, name string) {
	tasks := c.Tasks
	if !c.Holds(name) {
		tasks, c.Transaction = c.OnError.Tasks, false
	}
	kept := tasks[slices.IndexFunc(tasks, func(task project.Task) bool { return task.Name == name || task.Task(name) != nil })]
	if kept.Disabled = false; kept.Name != name {
		isolate(&kept.Container, name)
	}
	c.ControlFlow, c.OnError = project.ControlFlow{Tasks: []project.Task{kept}}, nil
}
