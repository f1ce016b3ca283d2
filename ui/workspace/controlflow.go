package workspace

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

// AddPackage adds an empty package, and turns to it.
func (d *Draft) AddPackage() {
	name := column.UnusedName("Package", project.Names(d.Project.Packages))
	// Commands that ran the only package without naming it keep working.
	if len(d.Project.Packages) == 1 {
		d.Project.Entry = d.Project.Packages[0].Name
	}
	d.Project.Packages, d.View = append(d.Project.Packages, project.Package{Name: name}), View{Package: name}
}

// RenamePackage renames a package, and with it every setting that names it.
func (d *Draft) RenamePackage(from, to string) {
	d.Project.Package(from).Name = to
	renameEnds(from, to, &d.Project.Entry, &d.View.Package)
	eachField(d.Project, func(field spec.Field) {
		if field.Value() == control.PackageName(from) {
			field.Set(to)
		}
	})
}

// RemovePackage removes a package. A file of its own stays on disk.
func (d *Draft) RemovePackage(name string) {
	d.Project.Packages = slices.DeleteFunc(d.Project.Packages, func(pkg project.Package) bool { return pkg.Name == name })
	renameEnds(name, "", &d.Project.Entry)
}

// AddTask adds a task to the package, and returns its name.
func (d *Draft) AddTask(kind *control.Kind) string {
	pkg := d.Package()
	name := column.UnusedName(kind.Title, pkg.TaskNames())
	pkg.Tasks = append(pkg.Tasks, project.Task{Name: name, Kind: kind.Name})
	return name
}

// RenameTask renames a task, and with it its arrows and its place.
func (d *Draft) RenameTask(from, to string) {
	flow := d.Package().FlowOf(from)
	d.Package().Task(from).Name = to
	for i := range flow.Precedence {
		renameEnds(from, to, &flow.Precedence[i].From, &flow.Precedence[i].To)
	}
	renameEnds(from, to, &d.View.Task)
	renameKey(flow.Layout, from, to)
}

// RemoveTask removes a task with its arrows, and with the tasks that it holds.
func (d *Draft) RemoveTask(name string) {
	flow := d.Package().FlowOf(name)
	flow.Tasks = slices.DeleteFunc(flow.Tasks, func(task project.Task) bool { return task.Name == name })
	flow.Precedence = slices.DeleteFunc(flow.Precedence, func(c project.Constraint) bool { return c.From == name || c.To == name })
	delete(flow.Layout, name)
}

// Arrow returns the arrow from one task to another, or nil.
func (d *Draft) Arrow(from, to string) *project.Constraint {
	flow := d.Package().FlowOf(from)
	if i := slices.IndexFunc(flow.Precedence, func(c project.Constraint) bool { return c.From == from && c.To == to }); i >= 0 {
		return &flow.Precedence[i]
	}
	return nil
}

// Constrain makes one task follow another on an outcome. An arrow that is there keeps its condition.
func (d *Draft) Constrain(from, on, to string) {
	if flow := d.Package().FlowOf(from); d.Arrow(from, to) == nil {
		flow.Precedence = append(flow.Precedence, project.Constraint{From: from, To: to})
	}
	if on == project.OnSuccess {
		on = ""
	}
	d.Arrow(from, to).On = on
}

// Unconstrain removes the arrow from one task to another.
func (d *Draft) Unconstrain(from, to string) {
	flow := d.Package().FlowOf(from)
	flow.Precedence = slices.DeleteFunc(flow.Precedence, func(c project.Constraint) bool { return c.From == from && c.To == to })
}

// RemoveDanglingArrows removes the package's constraints and paths that name
// something it lacks, and so cannot be drawn. It reports whether there were any.
func (d *Draft) RemoveDanglingArrows() (found bool) {
	pkg := d.Package()
	if pkg == nil {
		return false
	}
	dangles := func(names []string, from, to string) bool {
		missing := !slices.Contains(names, from) || !slices.Contains(names, to)
		found = found || missing
		return missing
	}
	for flow := range pkg.Flows() {
		flow.Precedence = slices.DeleteFunc(flow.Precedence, func(c project.Constraint) bool { return dangles(project.Names(flow.Tasks), c.From, c.To) })
	}
	for task := range pkg.AllTasks() {
		task.Paths = slices.DeleteFunc(task.Paths, func(p project.Path) bool { return dangles(project.Names(task.Components), p.From, p.To) })
	}
	return found
}
