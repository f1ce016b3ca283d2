package workspace

import (
	"slices"

	"sluice/project"
)

// Environment names the active environment. It is empty while the project's own settings count, as they do when it is opened.
func (w *Workspace) Environment() string { return presentIn(w.project, w.environment) }

func presentIn(p *project.Project, environment string) string {
	if p.Environment(environment) == nil {
		return ""
	}
	return environment
}

// SetEnvironment makes plans, previews and runs follow another environment, unless a run is under way.
func (w *Workspace) SetEnvironment(name string) {
	if w.Running() || name == w.environment {
		return
	}
	// What was typed for one environment, and leave to contact its servers, do not hold for another.
	w.environment, w.typed = name, nil
	if w.Catalog.allowNoMore(); w.run != nil {
		w.run.outdated, w.run.mending, w.run.mends = true, false, nil
	}
	// A new round also starts the previews again. A catalog that still sleeps is left to.
	if w.Catalog.round != nil {
		w.Catalog.Refresh()
	} else {
		w.analyse()
	}
}

// Parameters returns the project's, with the active environment's values as their defaults.
func (w *Workspace) Parameters() []project.Parameter { return parametersIn(w.project, w.environment) }

func parametersIn(p *project.Project, environment string) []project.Parameter {
	parameters := slices.Clone(p.Parameters)
	if chosen := p.Environment(environment); chosen != nil {
		for i, parameter := range parameters {
			if value, set := chosen.Parameters[parameter.Name]; set {
				parameters[i].Default = &value
			}
		}
	}
	return parameters
}

func (d *Draft) renameConnectionInEnvironments(from, to string) {
	for _, each := range d.Project.Environments {
		renameKey(each.Connections, from, to)
	}
}

// renameValueInEnvironments follows a parameter or variable into the values and settings of each.
func (d *Draft) renameValueInEnvironments(from, to string) {
	for _, each := range d.Project.Environments {
		renameKey(each.Parameters, from, to)
		for _, members := range each.Connections {
			for key, value := range members {
				renameInSettings(&value, from, to)
				members[key] = value
			}
		}
	}
}
