package workspace

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/project"
)

// AddComponent adds a component to the data flow, and returns its name.
func (d *Draft) AddComponent(kind *flow.Kind) string {
	task := d.Task()
	name := column.UnusedName(kind.Title, project.Names(task.Components))
	task.Components = append(task.Components, project.Component{Name: name, Kind: kind.Name})
	return name
}

// RenameComponent renames a component, and with it its paths and its place.
func (d *Draft) RenameComponent(from, to string) {
	task := d.Task()
	task.Component(from).Name = to
	for i := range task.Paths {
		renameEnds(from, to, &task.Paths[i].From, &task.Paths[i].To)
	}
	renameKey(task.Layout, from, to)
}

// RemoveComponent removes a component and its paths.
func (d *Draft) RemoveComponent(name string) {
	task := d.Task()
	d.pinPaths()
	task.Components = slices.DeleteFunc(task.Components, func(c project.Component) bool { return c.Name == name })
	task.Paths = slices.DeleteFunc(task.Paths, func(p project.Path) bool { return p.From == name || p.To == name })
	delete(task.Layout, name)
}

// SetDiscarded says whether the rows of an unwired output are meant to be dropped.
func (d *Draft) SetDiscarded(name, output string, discarded bool) {
	component := d.Task().Component(name)
	component.Discard = slices.DeleteFunc(component.Discard, func(other string) bool { return other == output })
	if discarded {
		component.Discard = append(component.Discard, output)
	}
}
