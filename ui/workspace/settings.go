package workspace

import (
	"encoding/json"
	"slices"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

// changeSettings leaves settings as they were written if they cannot be read, or change does nothing.
func changeSettings(kind spec.Kind, raw *json.RawMessage, change func(settings any)) {
	settings, err := kind.Decode(*raw)
	if err != nil {
		return
	}
	before := spec.Encode(settings)
	change(settings)
	if after := spec.Encode(settings); !slices.Equal(before, after) {
		*raw = after
	}
}

// eachField visits every setting in the project, and keeps what visit changes.
func eachField(p *project.Project, visit func(spec.Field)) {
	each := func(settings any) {
		for _, field := range spec.Fields(settings) {
			visit(field)
		}
	}
	for i := range p.Connections {
		if kind, err := engine.Kinds.Connection(p.Connections[i].Kind); err == nil {
			changeSettings(kind.Kind, &p.Connections[i].Settings, each)
		}
	}
	changeOverrides(p, each)
	for at := range p.Packages {
		for task := range p.Packages[at].AllTasks() {
			if kind, err := control.KindNamed(task.Kind); err == nil {
				changeSettings(kind.Kind, &task.Settings, each)
			}
			for i := range task.Components {
				if kind, err := engine.Kinds.Component(task.Components[i].Kind); err == nil {
					changeSettings(kind.Kind, &task.Components[i].Settings, each)
				}
			}
		}
	}
}

// eachTask visits the settings of every task that has readable ones, and keeps what visit changes.
func eachTask(p *project.Project, visit func(task *project.Task, settings any)) {
	for _, pkg := range p.Packages {
		for task := range pkg.AllTasks() {
			if kind, err := control.KindNamed(task.Kind); err == nil {
				changeSettings(kind.Kind, &task.Settings, func(settings any) { visit(task, settings) })
			}
		}
	}
}

// changeOverrides is changeSettings for the connection settings of every environment.
func changeOverrides(p *project.Project, change func(settings any)) {
	for _, each := range p.Environments {
		for name, members := range each.Connections {
			declared := p.Connection(name)
			if declared == nil {
				continue
			}
			if kind, err := engine.Kinds.Connection(declared.Kind); err == nil {
				changed := members.Over(nil)
				changeSettings(kind.Kind, &changed, change)
				for key, value := range project.MembersOf(changed) {
					members[key] = value
				}
			}
		}
	}
}

// plainSettings returns a connection's settings as their kind saves them: in its order, and without defaults.
func plainSettings(c project.Connection) json.RawMessage {
	if kind, err := engine.Kinds.Connection(c.Kind); err == nil {
		if settings, err := kind.Decode(c.Settings); err == nil {
			return spec.Encode(settings)
		}
	}
	return c.Settings
}
