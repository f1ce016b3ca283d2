// Package workspace is the designer without its window: the open project, its
// undo history, what is known of its tables and files, and its current run. It
// imports no GUI library. All of it belongs to one goroutine, the UI's; slow
// work leaves that only through a Runner.
package workspace

import (
	"bytes"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Runner calls work in the background, and then the function it returns on the UI's goroutine.
type Runner = func(work func() (apply func()))

// Workspace is one open project at a time.
type Workspace struct {
	// OnChange is called after anything that the window shows has changed.
	OnChange func()
	Catalog  *Catalog
	// Pauses has the data viewers that hold up their rows in a run. They are not saved.
	Pauses *flow.Pauses

	background Runner
	state
	undo, redo []state
	// path is empty until the project has been saved, and saved is its text as it was then.
	path, folder string
	saved        []byte
	// onDisk has a digest of each of the project's files as it was opened or saved.
	onDisk map[string]string
	// saving is the latest save of this project, while it is under way.
	saving   *saving
	analysis *engine.Analysis
	run      *run
	disk     diskWatch
	// breakpoints, and the text typed for parameters, last while the project is open.
	breakpoints []control.Breakpoint
	typed       map[string]string
	// environment is no part of the history, so that no undo sends a run elsewhere.
	environment string
	// recalling is the ID of the past run that was last asked for.
	recalling int64
}

// New returns a workspace with a new project, whose relative paths start at
// folder. What is learnt about tables and files is kept in cacheFolder.
func New(background Runner, folder, cacheFolder string) *Workspace {
	w := &Workspace{OnChange: func() {}, background: background, folder: folder, Catalog: newCatalog(background, cacheFolder)}
	w.Catalog.Subscribe(w.analyse)
	w.Reset()
	return w
}

// Reset replaces the project with an empty one.
func (w *Workspace) Reset() {
	w.Catalog.restore("", nil)
	w.adopt(project.New("Untitled"), "", w.folder)
}

func (w *Workspace) adopt(p *project.Project, path, folder string) {
	w.Stop()
	w.state, w.undo, w.redo, w.run = state{project: p}, nil, nil, nil
	w.path, w.folder, w.saved, w.environment = path, folder, project.Compact(p), ""
	w.onDisk, w.saving, w.breakpoints, w.typed, w.Pauses = nil, nil, nil, nil, new(flow.Pauses)
	// A package that is just one data flow has nothing to show on its control flow.
	w.view = View{Package: p.Entry, Tab: DataFlowTab}
	if w.settleView(); w.Package() == nil || len(w.Package().TaskNames()) != 1 {
		w.view.Tab = ControlFlowTab
	}
	w.analyse()
}

// Background runs slow work off the UI's goroutine.
func (w *Workspace) Background(work func() (apply func())) { w.background(work) }

// Project is the open project. Only Edit may change it.
func (w *Workspace) Project() *project.Project { return w.project }

// Path is the project's file, or empty if it has none yet.
func (w *Workspace) Path() string { return w.path }

// Folder is where the project's relative paths start.
func (w *Workspace) Folder() string { return w.folder }

// Title names the project for people.
func (w *Workspace) Title() string { return w.Snapshot().Title() }

// Modified reports whether closing the project would lose something.
func (w *Workspace) Modified() bool { return !bytes.Equal(w.saved, project.Compact(w.project)) }

// Analysis is the project's plans and problems, as far as the catalog knows.
func (w *Workspace) Analysis() *engine.Analysis { return w.analysis }

// Context is what the project's tasks and connections are resolved in.
func (w *Workspace) Context() *flow.Context { return w.contextOf(w.document(w.project), w.view) }

func (w *Workspace) contextOf(document engine.Document, view View) *flow.Context {
	context, _ := document.Context(w.Catalog)
	if pkg := document.Project.Package(view.Package); pkg != nil {
		context, _ = control.WithVariables(context, pkg)
		w.foresee(context.Values, document, view)
	}
	return &context
}

// foresee gives the variables of loops the values of their first pass, so that a path such as ${File} can be previewed.
func (w *Workspace) foresee(values spec.Values, document engine.Document, view View) {
	pkg := document.Project.Package(view.Package)
	if len(pkg.Variables) == 0 {
		return
	}
	plan := document.Plan(pkg.Name, w.Catalog.lastKnown(func() {}))
	for _, task := range plan.Tasks {
		for _, variable := range pkg.Variables {
			if seen := task.Values[variable.Name]; seen != nil && (task.Name == view.Task && !seen.IsNull(0) || values[variable.Name] == nil || values[variable.Name].IsNull(0)) {
				values[variable.Name] = seen
			}
		}
	}
}

func (w *Workspace) document(p *project.Project) engine.Document {
	return w.documentIn(p, w.environment)
}

func (w *Workspace) documentIn(p *project.Project, environment string) engine.Document {
	document := engine.Document{Project: p, Path: w.path, Folder: w.folder, Environment: presentIn(p, environment)}
	if document.Environment == presentIn(p, w.environment) {
		document.Arguments = w.standIns(p)
	}
	return document
}

func (w *Workspace) analyse() {
	w.settleView()
	w.analysis = w.document(w.project).Check(w.Catalog)
	w.OnChange()
}
