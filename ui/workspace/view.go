package workspace

import (
	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/project"
)

// View is the part of the project that is being edited.
type View struct {
	Package string
	// Task is the data flow that the Data Flow tab holds, or empty if the package has none.
	Task string
	Tab  Tab
}

// Tab is a page of the window's middle.
type Tab int

// The tabs.
const (
	ControlFlowTab Tab = iota
	DataFlowTab
	ParametersTab
)

// View is the package and task being edited.
func (w *Workspace) View() View { return w.view }

// Show turns to another package or task.
func (w *Workspace) Show(view View) {
	w.view = view
	w.settleView()
	w.OnChange()
}

// Package is the package being edited, or nil if the project has none.
func (w *Workspace) Package() *project.Package { return w.project.Package(w.view.Package) }

// Task is the data flow being edited, or nil if the package has none.
func (w *Workspace) Task() *project.Task { return w.view.TaskIn(w.project) }

// Graph is the plan of that data flow, or nil.
func (w *Workspace) Graph() *flow.Graph { return w.view.graph(w.analysis) }

// TaskIn returns the view's data flow in a project, or nil.
func (v View) TaskIn(p *project.Project) *project.Task {
	if pkg := p.Package(v.Package); pkg != nil {
		return pkg.Task(v.Task)
	}
	return nil
}

func (v View) graph(analysis *engine.Analysis) *flow.Graph {
	if plan := v.plan(analysis); plan != nil {
		return plan.Graph
	}
	return nil
}

func (v View) plan(analysis *engine.Analysis) *control.TaskPlan {
	if plan := analysis.Packages[v.Package]; plan != nil {
		return plan.Task(v.Task)
	}
	return nil
}

// settleView moves the view to what exists, if what it showed does not.
func (w *Workspace) settleView() {
	pkg := w.project.Package(w.view.Package)
	if pkg == nil {
		if len(w.project.Packages) == 0 {
			w.view = View{Tab: w.view.Tab}
			if w.view.Tab == DataFlowTab {
				w.view.Tab = ControlFlowTab
			}
			return
		}
		pkg = &w.project.Packages[0]
		w.view = View{Package: pkg.Name, Tab: w.view.Tab}
	}
	if task := pkg.Task(w.view.Task); task != nil && task.Kind == project.DataFlow {
		return
	}
	for task := range pkg.AllTasks() {
		if task.Kind == project.DataFlow {
			w.view.Task = task.Name
			return
		}
	}
	if w.view.Task = ""; w.view.Tab == DataFlowTab {
		w.view.Tab = ControlFlowTab
	}
}

// SameCanvas reports whether two views show the same cards.
func (v View) SameCanvas(other View) bool {
	return v.Package == other.Package && v.Tab == other.Tab && (v.Tab != DataFlowTab || v.Task == other.Task)
}
