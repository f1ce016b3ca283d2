// Package dtsx imports SSIS packages of formats 6 and 8. It reads only the files that it is
// given and those beside them, and contacts no server.
//
// Each task, component and connection is converted by a part, which can refuse; a placeholder then takes
// its place. Every package is checked at the end, against the columns that its own metadata gives.
//
// The converters nest: an importer has a pkg for each package, that a part for each of those, and a
// component's part is in a step. kinds.go says which function converts each class.
package dtsx

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"sluice/engine/spec"
	"sluice/project"
)

// Result is an imported project, and the report on it.
type Result struct {
	// Project has no package if all were refused.
	Project *project.Project
	Report  *Report
}

// importer is an import under way.
type importer struct {
	Result
	source   *source
	packages []*pkg
	// files has the packages by file, and nil for one that was refused.
	files   map[string]*pkg
	folders map[string]*folder
	// parameters has the names of the project's, and variables those in any package.
	parameters, variables, connections, packageNames names
	secrets                                          secretNames
	places                                           map[placeKey]*Place
	// made has the name of each connection, by its original name, kind and settings.
	made map[string]string
}

// folder is what the packages of one SSIS project share.
type folder struct {
	path        string
	connections []*element
	used        map[*element]bool
	declared    []*element
	parameters  map[string]*value
}

// Import converts a .dtsx, .dtproj or .ispac file, or all the packages in a folder.
// A package that cannot be read is no error: the report says why it was refused.
func Import(ctx context.Context, path string) (*Result, error) {
	source, err := openSource(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.close() }()
	if len(source.packages) == 0 {
		return nil, fmt.Errorf("%s has no .dtsx package", path)
	}
	return convert(ctx, source)
}

func convert(ctx context.Context, source *source) (*Result, error) {
	m := &importer{
		source: source, files: map[string]*pkg{}, folders: map[string]*folder{}, secrets: secretNames{},
		parameters: names{}, variables: names{}, connections: names{}, packageNames: names{}, places: map[placeKey]*Place{}, made: map[string]string{},
	}
	m.Project = &project.Project{Format: project.Format, Name: printable(source.name)}
	m.Report = &Report{Places: []*Place{}, Problems: []spec.Problem{}}
	for i := 0; i < len(source.packages) && ctx.Err() == nil; i++ {
		m.load(source.packages[i])
	}
	m.followSecrets()
	for _, stage := range []func(*pkg){(*pkg).declareParameters, (*pkg).declareValues, (*pkg).convert, (*pkg).verify} {
		for _, k := range m.packages {
			if ctx.Err() == nil {
				stage(k)
			}
		}
	}
	m.finish()
	return &m.Result, ctx.Err()
}

// load reads a package, and queues those that it calls.
func (m *importer) load(file string) {
	if _, loaded := m.files[file]; loaded {
		return
	}
	report := &PackageReport{File: file, Problems: []spec.Problem{}, listed: map[spec.Problem]bool{}}
	m.files[file], m.Report.Packages = nil, append(m.Report.Packages, report)
	root, err := m.source.load(file)
	if err == nil {
		err = checkFormat(root)
	}
	if err != nil {
		report.add(spec.Problem{Severity: spec.Error, Message: err.Error()})
		return
	}
	report.Package = m.packageNames.claim(stem(file), "Package")
	k := newPackage(m, root, report, m.folder(path.Dir(file)))
	m.files[file], m.packages = k, append(m.packages, k)
	m.secrets.addUsed(root)
	for e := range root.walk() {
		if e.name == "ExecutePackageTask" {
			if called := k.calledFile(e); called != "" {
				m.source.packages = append(m.source.packages, called)
			}
		}
	}
}

func checkFormat(root *element) error {
	switch format := number(root.property("PackageFormatVersion")); {
	case root.name != "Executable" || format == 0:
		return errors.New("it is not an SSIS package")
	case format < 6:
		return fmt.Errorf("it has format %d, from SSIS 2008 or earlier; upgrade it with the SSIS Package Upgrade Wizard, or open and save it in Visual Studio", format)
	case format != 6 && format != 8:
		return fmt.Errorf("it has format %d, and Sluice reads formats 6 and 8; save it for SQL Server 2012 or later", format)
	}
	if countParts(root) > mostParts {
		return fmt.Errorf("it has more than %d tasks, components, variables and connections; split it", mostParts)
	}
	return nil
}

func countParts(root *element) (parts int) {
	for e := range root.walk() {
		if slices.Contains([]string{"Executable", "EventHandler", "component", "Variable", "ConnectionManager"}, e.name) {
			parts++
		}
	}
	return parts
}

// mostParts keeps planning, some of which compares each part with every other, to seconds.
const mostParts = 5000

func (m *importer) folder(at string) *folder {
	if m.folders[at] != nil {
		return m.folders[at]
	}
	f := &folder{path: at, used: map[*element]bool{}, parameters: map[string]*value{}}
	m.folders[at] = f
	for _, file := range m.source.files {
		if path.Dir(file) != at || extension(file) != ".conmgr" && extension(file) != ".params" {
			continue
		}
		root, err := m.source.load(file)
		switch m.secrets.addUsed(root); {
		case err != nil:
			m.Report.Problems = append(m.Report.Problems, spec.Problem{Severity: spec.Warning, Message: fmt.Sprintf("%s was left out: %v", file, err)})
		case root.name == "ConnectionManager":
			f.connections = append(f.connections, root)
		default:
			f.declared = append(f.declared, root.all("Parameter")...)
		}
	}
	return f
}

func (m *importer) finish() {
	var roots []string
	for _, k := range m.packages {
		m.Project.Packages = append(m.Project.Packages, k.result)
		if k.checkCalls(); !k.called {
			roots = append(roots, k.result.Name)
		}
		for _, manager := range k.folder.connections {
			if !k.folder.used[manager] {
				k.folder.used[manager] = true
				m.Report.Problems = append(m.Report.Problems, spec.Problem{
					Severity: Note, Connection: manager.attr("ObjectName"), Message: "no imported package uses it, so it was left out",
				})
			}
		}
	}
	if len(roots) == 1 && len(m.packages) > 1 {
		m.Project.Entry = roots[0]
	}
	for _, report := range m.Report.Packages {
		report.finish()
	}
	slices.SortStableFunc(m.Report.Places, func(a, b *Place) int { return slices.Index(placeKinds, a.Kind) - slices.Index(placeKinds, b.Kind) })
	m.suggest(m.source.data)
}
