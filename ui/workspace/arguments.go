package workspace

import (
	"maps"

	"sluice/engine/column"
	"sluice/project"
)

// Typed has the text that was last given for each parameter. It is never saved.
func (w *Workspace) Typed() map[string]string { return w.typed }

// Give remembers values for parameters. Those without a default then serve previews and checks too.
func (w *Workspace) Give(arguments map[string]string) {
	w.typed = maps.Clone(arguments)
	w.analyse()
}

// standIns returns the given values that still fit a parameter without a default.
func (w *Workspace) standIns(p *project.Project) map[string]string {
	arguments := map[string]string{}
	for _, parameter := range parametersIn(p, w.environment) {
		if text, given := w.typed[parameter.Name]; given && parameter.Default == nil && CheckArgument(parameter, text) == nil {
			arguments[parameter.Name] = text
		}
	}
	return arguments
}

// CheckArgument says why a text is no value for a parameter.
func CheckArgument(parameter project.Parameter, text string) error {
	t, err := column.ParseType(parameter.Type)
	if err == nil {
		_, err = column.ParseValue(text, t)
	}
	return err
}
