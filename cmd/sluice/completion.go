package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sluice/project"
)

var shells = []string{"bash", "zsh", "fish", "powershell"}

// completion prints a shell's script, which calls complete whenever Tab is pressed.
func (c console) completion(_ context.Context, args []string) int {
	flags := c.flags("completion")
	if err := flags.Parse(args); err != nil {
		return c.refuse(err)
	} else if flags.NArg() != 1 {
		return c.refuse(errors.New("completion takes one of " + strings.Join(shells, ", ")))
	}
	var err error
	switch root := (&cobra.Command{Use: "sluice"}); flags.Arg(0) {
	case "bash":
		err = root.GenBashCompletionV2(c.out, true)
	case "zsh":
		err = root.GenZshCompletion(c.out)
	case "fish":
		err = root.GenFishCompletion(c.out, true)
	case "powershell":
		err = root.GenPowerShellCompletionWithDesc(c.out)
	default:
		err = fmt.Errorf("there is no script for the shell %q%s", flags.Arg(0), project.Suggest(flags.Arg(0), shells))
	}
	if err != nil {
		return c.refuse(err)
	}
	return exitSucceeded
}

// complete answers a shell's script. Cobra does that from a copy of the commands, which runs none of them.
func (c console) complete(ctx context.Context, args []string) int {
	root := &cobra.Command{Use: "sluice", CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true}}
	root.Flags().Bool("version", false, "print the version")
	for _, command := range commands() {
		copied := &cobra.Command{Use: command.name, Short: command.summary, ValidArgsFunction: command.arguments, Run: func(*cobra.Command, []string) {}}
		flags := command.flags(ctx)
		copied.Flags().AddFlagSet(flags)
		flags.VisitAll(func(flag *pflag.Flag) {
			// This fails only for a flag that is unknown or has been registered.
			_ = copied.RegisterFlagCompletionFunc(flag.Name, flagValues(flag))
		})
		root.AddCommand(copied)
	}
	root.SetArgs(args)
	root.SetOut(c.out)
	root.SetErr(io.Discard)
	if err := root.ExecuteContext(ctx); err != nil {
		return c.refuse(err)
	}
	return exitSucceeded
}

// flags returns those that the command declares, by having it print its help to nowhere.
func (command command) flags(ctx context.Context) (declared *pflag.FlagSet) {
	silent := console{out: io.Discard, err: io.Discard, onFlags: func(flags *pflag.FlagSet) { declared = flags }}
	command.do(silent, ctx, []string{"--help"})
	return declared
}
