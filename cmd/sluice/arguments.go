package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"sluice/engine"
	"sluice/project"
)

func parseParams(params []string) (map[string]string, error) {
	arguments := map[string]string{}
	for _, param := range params {
		name, value, ok := strings.Cut(param, "=")
		if !ok {
			return nil, fmt.Errorf("--param %q must be NAME=VALUE", param)
		}
		arguments[name] = value
	}
	return arguments, nil
}

// loadProject parses the arguments of a command that takes a project and --param.
func loadProject(flags *pflag.FlagSet, args []string) (engine.Document, error) {
	params := flags.StringArray("param", nil, "give a parameter its value, as `NAME=VALUE`")
	environment := flags.String("env", "", "use the values and connections of the environment with this `NAME`, or with "+project.NoEnvironment+" the project's own")
	if err := flags.Parse(args); err != nil {
		return engine.Document{}, err
	}
	if flags.NArg() != 1 {
		return engine.Document{}, fmt.Errorf("%s takes one project file; see sluice --help", flags.Name())
	}
	arguments, err := parseParams(*params)
	if err != nil {
		return engine.Document{}, err
	}
	document, err := engine.Load(flags.Arg(0))
	if document.Arguments = arguments; err != nil {
		return document, err
	}
	return document, chooseEnvironment(&document, flags, *environment)
}

// chooseEnvironment makes a run say where it is to go, since a scheduler's job that forgot would load the test database unnoticed.
func chooseEnvironment(document *engine.Document, flags *pflag.FlagSet, name string) error {
	names := project.Names(document.Project.Environments)
	switch {
	case name == project.NoEnvironment:
	case name == "" && flags.Changed("env"):
		return errors.New("--env is empty; name an environment")
	case name == "" && len(names) > 0 && flags.Name() == "run":
		return fmt.Errorf("the project has environments; choose with --env from %s, or %s for the project's own settings", strings.Join(names, ", "), project.NoEnvironment)
	default:
		document.Environment = name
	}
	return document.EnvironmentError()
}
