package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/scope"
)

// runLog is how a run is told of: as text for people, or as JSON for programs.
type runLog interface {
	// refusal is the only entry of a run that could not be started.
	refusal(err error)
	start(document engine.Document, options engine.Options)
	line(report *control.Report, line control.Line)
	// complain tells of trouble beside the run, which does not change its outcome.
	complain(err error)
	end(report *control.Report, exitStatus int)
	showsProgress() bool
}

// logging adds the flags that choose a log. What it returns gives one, even for flags that are at fault.
func (c console) logging(flags *pflag.FlagSet) func() (runLog, error) {
	format := flags.String("log", "text", "write the log as text, or as json lines and nothing else (`FORMAT`)")
	quiet := flags.BoolP("quiet", "q", false, "print only warnings and errors, and the outcome of a run that does not succeed")
	verbose := flags.BoolP("verbose", "v", false, "print the log's notes even where there is no terminal")
	return func() (log runLog, err error) {
		log = textLog{console: c, quiet: *quiet, notes: !*quiet && (*verbose || c.width > 0)}
		switch {
		case *format == "json":
			log = jsonLog{c.err, *quiet}
		case *format != "text":
			err = fmt.Errorf("--log %q must be text or json", *format)
		}
		if *quiet && *verbose {
			err = errors.New("--quiet and --verbose contradict each other; give one")
		}
		return log, err
	}
}

type textLog struct {
	console
	quiet, notes bool
}

func (l textLog) refusal(err error) { l.complain(err) }

func (l textLog) complain(err error) { write(l.err, "sluice: %s\n", err) }

func (l textLog) start(document engine.Document, options engine.Options) {
	if options.DryRun && !l.quiet {
		write(l.err, "%s\n", scope.DryRunNotice)
	}
	if document.Environment != "" && l.notes {
		write(l.err, "note: the environment is %s\n", document.Environment)
	}
}

func (l textLog) line(report *control.Report, line control.Line) {
	if line.Severity != "" || l.notes {
		writeProblem(l.err, line.Problem, packagesToTell(line.Package != report.Package))
	}
}

func (l textLog) end(report *control.Report, _ int) {
	if !l.quiet || report.Status != flow.Done {
		writeReport(l.out, report)
	}
}

func (l textLog) showsProgress() bool { return l.width > 0 && !l.quiet }
