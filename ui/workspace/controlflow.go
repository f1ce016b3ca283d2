package workspace

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/control"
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

// RenamePackage renames a package.
func (d *Draft) RenamePackage(from, to string) {
	d.Project.Package(from).Name = to
	renameEnds(from, to, &d.Project.Entry, &d.View.Package)
}

// RemovePackage removes a package. A file of its own stays on disk.
func (d *Draft) RemovePackage(name string) {
	d.Project.Packages = slices.DeleteFunc(d.Project.Packages, func(pkg project.Package) bool { return pkg.Name == name })
	renameEnds(name, "", &d.Project.Entry)
}

// AddTask adds a task to the package, and returns its name.
func (d *Draft) AddTask(kind *control.Kind) string {
	pkg := d.Package()
	name := column.UnusedName(kind.Title, project.Names(pkg.Tasks))
	pkg.Tasks = append(pkg.Tasks, project.Task{Name: name, Kind: kind.Name})
	return name
}

// RenameTask renames a task, and with it its arrows and its place.
func (d *Draft) RenameTask(from, to string) {
	pkg := d.Package()
	pkg.Task(from).Name = to
	for i := range pkg.Precedence {
		renameEnds(from, to, &pkg.Precedence[i].From, &pkg.Precedence[i].To)
	}
	renameEnds(from, to, &d.View.Task)
	renamePlace(pkg.Layout, from, to)
}

// RemoveTask removes a task and its arrows.
func (d *Draft) RemoveTask(name string) {
	pkg := d.Package()
	pkg.Tasks = slices.DeleteFunc(pkg.Tasks, func(task project.Task) bool { return task.Name == name })
	pkg.Precedence = slices.DeleteFunc(pkg.Precedence, func(c project.Constraint) bool { return c.From == name || c.To == name })
	delete(pkg.Layout, name)
}

// Constrain makes one task follow another on an outcome, in place of any arrow between them.
func (d *Draft) Constrain(from, on, to string) {
	if d.Unconstrain(from, to); on == project.OnSuccess {
		on = ""
	}
	d.Package().Precedence = append(d.Package().Precedence, project.Constraint{From: from, On: on, To: to})
}

// Unconstrain removes the arrow from one task to another.
func (d *Draft) Unconstrain(from, to string) {
	pkg := d.Package()
	pkg.Precedence = slices.DeleteFunc(pkg.Precedence, func(c project.Constraint) bool { return c.From == from && c.To == to })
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
	pkg.Precedence = slices.DeleteFunc(pkg.Precedence, func(c project.Constraint) bool { return dangles(project.Names(pkg.Tasks), c.From, c.To) })
	for i, task := range pkg.Tasks {
		pkg.Tasks[i].Paths = slices.DeleteFunc(task.Paths, func(p project.Path) bool { return dangles(project.Names(task.Components), p.From, p.To) })
	}
	return found
}
