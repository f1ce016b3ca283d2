// Command sluice checks and runs Sluice projects. It links no GUI library.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"sluice/engine"
	"sluice/engine/reference"
	"sluice/project"
)

// The exit statuses.
const (
	exitSucceeded = 0
	exitFailed    = 1
	exitInvalid   = 2
	// exitBusy is sysexits.h's EX_TEMPFAIL, and exitTimedOut what timeout(1) gives.
	exitBusy     = 75
	exitTimedOut = 124
	exitStopped  = 130
)

const synopsis = `Usage:
  sluice run PROJECT [--env NAME] [--package NAME] [--task NAME] [--param NAME=VALUE]... [--dry-run] [--memory SIZE] [--report FILE]
             [--time-limit TIME] [--allow-overlap] [--log text|json] [--quiet | --verbose] [--resume [--settle TASK=done|redo]...]
  sluice runs [PROJECT] [--env NAME] [--package NAME] [--limit COUNT] [--json]
  sluice runs show [ID | PROJECT] [--json]
  sluice check PROJECT [--env NAME] [--param NAME=VALUE]...
  sluice sample [NAME DIR]
  sluice import PATH --out PROJECT [--report FILE] [--param NAME=VALUE]... [--force]
  sluice schema [project|package|environment]
  sluice completion bash|zsh|fish|powershell
  sluice --version
`

const exitStatuses = `Exit status: 0 succeeded, 1 failed, 2 bad call or invalid project,
75 another run is under way, 124 time limit reached, 130 stopped.
`

// command is one thing that sluice does. do declares and parses its flags before it does anything else.
type command struct {
	name, summary string
	do            func(c console, ctx context.Context, args []string) int
	// arguments completes those that are not flags.
	arguments cobra.CompletionFunc
}

func commands() []command {
	return []command{
		{"run", "runs a package and prints the rows on every path; with --dry-run it changes nothing", console.run, inTurn(projectFiles)},
		{"runs", "lists past runs, or shows one: by default the latest", console.runs, runsArguments},
		{"check", "lists the project's problems, changing nothing", console.check, inTurn(projectFiles)},
		{"sample", "lists the samples, or sets one up in DIR", console.sample, inTurn(sampleNames, folders)},
		{"import", "converts SSIS packages: a .dtsx, .dtproj or .ispac file, or a folder", console.importSSIS, inTurn(ssisFiles)},
		{"schema", "prints the JSON Schema of a project's files, for text editors", console.schema, inTurn(words(reference.Files...))},
		{"completion", "prints the script with which a shell completes these commands", console.completion, inTurn(words(shells...))},
	}
}

func usage() string {
	text := synopsis + "\n"
	for _, command := range commands() {
		text += fmt.Sprintf("%-11s %s\n", command.name, command.summary)
	}
	return text + "\n" + exitStatuses
}

// console is where a command talks to its user.
type console struct {
	out, err io.Writer
	// width is that of the terminal which err is, or 0 if it is none.
	width int
	// onFlags, if set, is given the set in which a command is about to declare its flags.
	onFlags func(*pflag.FlagSet)
}

func main() {
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal rolls back; a second ends the program at once.
	context.AfterFunc(ctx, restore)
	// A terminal that closes may send several of these, so none counts as a second. Under nohup they stay ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	var width int
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && takesEscapes(os.Stderr) {
		// Serial consoles and some containers are terminals that give no size.
		width = cmp.Or(columns, 80)
	}
	os.Exit(console{out: os.Stdout, err: os.Stderr, width: width}.main(ctx, os.Args[1:]))
}

func (c console) main(ctx context.Context, args []string) int {
	if len(args) == 0 {
		write(c.err, "%s", usage())
		return exitInvalid
	}
	var names []string
	for _, command := range commands() {
		if command.name == args[0] {
			return command.do(c, ctx, args[1:])
		}
		names = append(names, command.name)
	}
	switch args[0] {
	case cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd:
		return c.complete(ctx, args)
	case "--version", "version":
		write(c.out, "sluice %s\n", engine.Version)
		return exitSucceeded
	case "--help", "-h", "help":
		write(c.out, "%s", usage())
		return exitSucceeded
	}
	return c.refuse(fmt.Errorf("there is no command %q%s", args[0], project.Suggest(args[0], names)))
}

// refuse reports a bad call or an invalid project.
func (c console) refuse(err error) int {
	if errors.Is(err, pflag.ErrHelp) {
		return exitSucceeded
	}
	write(c.err, "sluice: %s\n", err)
	return exitInvalid
}

// flags returns the flags of a command, which prints its help on standard output.
func (c console) flags(command string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(command, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() { write(c.out, "%s\n%s", usage(), flags.FlagUsages()) }
	if c.onFlags != nil {
		c.onFlags(flags)
	}
	return flags
}
