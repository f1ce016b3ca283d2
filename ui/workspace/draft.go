package workspace

import (
	"slices"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Draft is a copy of the project to make changes in. They count only once it is committed.
type Draft struct {
	Project *project.Project
	View    View
	// Environment is the one that it is seen in. If OnlyEnvironment is set, all changes to a connection go there.
	Environment     string
	OnlyEnvironment bool

	workspace *Workspace
	// parent is the draft that this one is committed into, or nil for the workspace.
	parent *Draft
}

// Draft returns a copy of the open project.
func (w *Workspace) Draft() *Draft {
	return &Draft{Project: w.project.Clone(), View: w.view, Environment: w.Environment(), workspace: w}
}

// Draft returns a copy of the draft, for a dialog that is opened from another.
func (d *Draft) Draft() *Draft {
	return &Draft{Project: d.Project.Clone(), View: d.View, Environment: d.Environment, workspace: d.workspace, parent: d}
}

// Commit makes the changes, as one step to undo.
func (d *Draft) Commit() {
	if d.parent != nil {
		d.parent.Project, d.parent.View = d.Project, d.View
	} else {
		d.workspace.commit(state{d.Project.Clone(), d.View})
	}
}

// Workspace is where the draft came from.
func (d *Draft) Workspace() *Workspace { return d.workspace }

// Task is the data flow being edited, or nil.
func (d *Draft) Task() *project.Task { return d.View.TaskIn(d.Project) }

// Context is what the draft's tasks and connections are resolved in.
func (d *Draft) Context() *flow.Context { return d.workspace.contextOf(d.Document(), d.View) }

// Package is the package being edited, or nil.
func (d *Draft) Package() *project.Package { return d.Project.Package(d.View.Package) }

// Plan plans a task of the package being edited. So that editors work offline, a
// table or file that cannot be read is a problem, but keeps its remembered columns.
func (d *Draft) Plan(task string) *control.TaskPlan {
	stale := false
	plan := d.planWith(d.workspace.Catalog.lastKnown(func() { stale = true }), task)
	if stale {
		unread := slices.DeleteFunc(d.planWith(d.workspace.Catalog, task).Problems, func(p spec.Problem) bool { return slices.Contains(plan.Problems, p) })
		plan.Problems = append(unread, plan.Problems...)
	}
	return plan
}

func (d *Draft) planWith(catalog spec.Catalog, task string) *control.TaskPlan {
	return d.Document().Plan(d.View.Package, catalog).Task(task)
}

// RenameConnection renames a connection, and with it every setting that names it.
func (d *Draft) RenameConnection(from, to string) {
	d.Project.Connection(from).Name = to
	d.renameConnectionInEnvironments(from, to)
	eachField(d.Project, func(field spec.Field) {
		if field.Value() == spec.ConnectionName(from) {
			field.Set(to)
		}
	})
}

// RemoveConnection removes a connection. What used it is left with a problem that says so.
func (d *Draft) RemoveConnection(name string) {
	d.renameConnectionInEnvironments(name, "")
	d.Project.Connections = slices.DeleteFunc(d.Project.Connections, func(c project.Connection) bool { return c.Name == name })
}

// Document is the draft as it would be run in its environment.
func (d *Draft) Document() engine.Document { return d.workspace.documentIn(d.Project, d.Environment) }
