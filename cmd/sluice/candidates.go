package main

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sluice/project"
	"sluice/samples"
)

// flagValues returns what completes the value of a flag.
func flagValues(flag *pflag.Flag) cobra.CompletionFunc {
	switch flag.Name {
	case "package":
		return fromProject(func(p *project.Project, _ string) []string { return project.Names(p.Packages) })
	case "env":
		return fromProject(func(p *project.Project, _ string) []string {
			return append(project.Names(p.Environments), project.NoEnvironment)
		})
	case "task":
		return fromProject(taskNames)
	case "param":
		return assignments(fromProject(func(p *project.Project, _ string) []string { return project.Names(p.Parameters) }))
	case "settle":
		return assignments(fromProject(taskNames))
	case "log":
		return words("text", "json")
	}
	if placeholder, _ := pflag.UnquoteUsage(flag); placeholder == "FILE" {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.NoFileCompletions
}

// inTurn completes each argument with the function at its position, and offers nothing after the last.
func inTurn(completers ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(completers) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completers[len(args)](cmd, args, typed)
	}
}

// words offers those that start as typed. One with a control character would break the script's protocol, or reach the terminal.
func words(all ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return slices.DeleteFunc(slices.Clone(all), func(word string) bool {
			return !strings.HasPrefix(word, typed) || strings.ContainsFunc(word, unicode.IsControl)
		}), cobra.ShellCompDirectiveNoFileComp
	}
}

// fromProject offers names out of the project that the call names, if it can be read. pkg is the value of --package.
func fromProject(names func(p *project.Project, pkg string) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		var found []string
		if len(args) > 0 {
			if loaded, err := project.Load(args[len(args)-1]); err == nil {
				pkg, _ := cmd.Flags().GetString("package")
				found = names(loaded, pkg)
			}
		}
		return words(found...)(cmd, args, typed)
	}
}

// taskNames lists the tasks of the named package, or else of all.
func taskNames(p *project.Project, pkg string) (names []string) {
	for _, each := range p.Packages {
		if pkg == "" || pkg == each.Name {
			names = append(names, each.TaskNames()...)
		}
	}
	return names
}

// assignments offers NAME= for each name, and leaves the cursor there.
func assignments(names cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		found, directive := names(cmd, args, typed)
		for i := range found {
			found[i] += "="
		}
		return found, directive | cobra.ShellCompDirectiveNoSpace
	}
}

func sampleNames(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, sample := range samples.List() {
		names = append(names, sample.Name)
	}
	return words(names...)(cmd, args, typed)
}

var (
	projectFiles = cobra.FixedCompletions([]string{strings.TrimPrefix(project.Extension, ".")}, cobra.ShellCompDirectiveFilterFileExt)
	ssisFiles    = cobra.FixedCompletions([]string{"dtsx", "dtproj", "ispac"}, cobra.ShellCompDirectiveFilterFileExt)
	folders      = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
)

// runsArguments completes a project, which "show" may come before.
func runsArguments(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	show := words("show")
	if len(args) > 0 && args[0] == "show" {
		return inTurn(show, projectFiles)(cmd, args, typed)
	}
	if matches, _ := filepath.Glob(typed + "*"); len(args) == 0 && typed != "" && matches == nil && strings.HasPrefix("show", typed) {
		return show(cmd, args, typed)
	}
	return inTurn(projectFiles)(cmd, args, typed)
}
