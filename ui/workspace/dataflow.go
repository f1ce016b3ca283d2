package workspace

import (
	"slices"

	"sluice/engine"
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
	renamePlace(task.Layout, from, to)
}

func renameEnds(from, to string, ends ...*string) {
	for _, end := range ends {
		if *end == from {
			*end = to
		}
	}
}

func renamePlace(layout map[string]project.Point, from, to string) {
	if at, placed := layout[from]; placed {
		delete(layout, from)
		layout[to] = at
	}
}

// RemoveComponent removes a component and its paths.
func (d *Draft) RemoveComponent(name string) {
	task := d.Task()
	task.Components = slices.DeleteFunc(task.Components, func(c project.Component) bool { return c.Name == name })
	task.Paths = slices.DeleteFunc(task.Paths, func(p project.Path) bool { return p.From == name || p.To == name })
	delete(task.Layout, name)
}

// Wire adds a path, and sets its component so that rows take it.
func (d *Draft) Wire(from, output, to string) {
	task := d.Task()
	path := project.Path{From: from, Output: output, To: to}
	if output == flow.OutputPort.Name {
		path.Output = ""
	}
	task.Paths = append(task.Paths, path)
	d.SetDiscarded(from, output, false)
	component := task.Component(from)
	kind, err := engine.Kinds.Component(component.Kind)
	if err != nil {
		return
	}
	changeSettings(kind.Kind, &component.Settings, func(settings any) {
		if handler, ok := settings.(flow.HandlesErrors); ok && output == flow.ErrorPort.Name {
			handler.Handling().OnError = flow.Redirect
		}
		if kind.Wire != nil {
			kind.Wire(settings, output)
		}
	})
}

// Unwire removes the path from one component into another.
func (d *Draft) Unwire(from, to string) {
	task := d.Task()
	task.Paths = slices.DeleteFunc(task.Paths, func(p project.Path) bool { return p.From == from && p.To == to })
}

// SetDiscarded says whether the rows of an unwired output are meant to be dropped.
func (d *Draft) SetDiscarded(name, output string, discarded bool) {
	component := d.Task().Component(name)
	component.Discard = slices.DeleteFunc(component.Discard, func(other string) bool { return other == output })
	if discarded {
		component.Discard = append(component.Discard, output)
	}
}

// SetViewer turns the data viewer on a path on or off.
func (d *Draft) SetViewer(from, to string, on bool) {
	for i, path := range d.Task().Paths {
		if path.From == from && path.To == to {
			d.Task().Paths[i].Viewer = on
		}
	}
}
