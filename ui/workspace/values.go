package workspace

import (
	"bytes"
	"encoding/json"

	"sluice/engine/control"
	"sluice/project"
)

// Values points at the package's variables, or else the project's parameters.
func (d *Draft) Values(variables bool) *[]project.Parameter {
	if variables {
		return &d.Package().Variables
	}
	return &d.Project.Parameters
}

// TakenValueNames lists the names that a parameter or variable cannot be given. A
// variable that is new, and so has no uses to carry along, may have another package's.
func (d *Draft) TakenValueNames(newVariable bool) []string {
	names := project.Names(d.Project.Parameters)
	for _, pkg := range d.Project.Packages {
		if !newVariable || pkg.Name == d.View.Package {
			names = append(names, project.Names(pkg.Variables)...)
		}
	}
	return names
}

// RenameValue rewrites the uses of a variable, or else a parameter, for its new name.
func (d *Draft) RenameValue(variable bool, from, to string) {
	spelling := func(name string) []byte { return bytes.Trim(project.Compact("${"+name+"}"), `"`) }
	rewrite := func(settings *json.RawMessage) {
		// $${name} is plain text, and stays.
		escaped := append([]byte("$"), spelling(from)...)
		parts := bytes.Split(*settings, escaped)
		for i, part := range parts {
			parts[i] = bytes.ReplaceAll(part, spelling(from), spelling(to))
		}
		*settings = bytes.Join(parts, escaped)
	}
	// Packages that share a connection must go on sharing the name of its variable.
	everywhere := !variable
	for i := range d.Project.Connections {
		everywhere = everywhere || control.Mentions(d.Project.Connections[i].Settings, []string{from})
		rewrite(&d.Project.Connections[i].Settings)
	}
	for _, pkg := range d.Project.Packages {
		if !everywhere && pkg.Name != d.View.Package {
			continue
		}
		for i := range pkg.Variables {
			renameEnds(from, to, &pkg.Variables[i].Name)
		}
		for i := range pkg.Tasks {
			task := &pkg.Tasks[i]
			rewrite(&task.Settings)
			for j := range task.Components {
				rewrite(&task.Components[j].Settings)
			}
			if task.Kind == control.ExecuteSQL.Name {
				changeSettings(control.ExecuteSQL.Kind, &task.Settings, func(settings any) {
					results := settings.(*control.ExecuteSQLSettings).Results
					for j := range results {
						renameEnds(from, to, &results[j].Variable)
					}
				})
			}
		}
	}
}
