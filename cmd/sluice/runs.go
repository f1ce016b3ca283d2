package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/project"
)

// runs lists the history, or shows one run of it.
func (c console) runs(ctx context.Context, args []string) int {
	flags := c.flags("runs")
	var filter history.Filter
	flags.StringVar(&filter.Package, "package", "", "only the runs of the package with this `NAME`")
	flags.StringVar(&filter.Environment, "env", "", "only the runs in the environment with this `NAME`")
	flags.IntVar(&filter.Limit, "limit", 20, "list the latest `COUNT` runs, or with 0 all")
	asJSON := flags.Bool("json", false, "print JSON")
	if err := flags.Parse(args); err != nil {
		return c.refuse(err)
	}
	words, shows := flags.Args(), flags.Arg(0) == "show"
	if shows {
		words = words[1:]
	}
	if len(words) > 1 {
		return c.refuse(errors.New("runs takes one project file, or the ID of one run; see sluice --help"))
	} else if filter.Limit < 0 {
		return c.refuse(errors.New("--limit cannot be negative"))
	}
	store := history.Default()
	if len(words) == 1 {
		if id, err := strconv.ParseInt(words[0], 10, 64); err == nil {
			return c.showRun(ctx, store, id, *asJSON)
		}
		// The project's file need not exist any more.
		path, _ := filepath.Abs(words[0])
		filter.Project = history.ProjectOf(engine.Document{Path: path})
	}
	runs, err := store.List(ctx, filter)
	switch {
	case err != nil:
		return c.refuse(err)
	case shows && runs == nil:
		return c.refuse(errors.New("the history has no such run"))
	case shows:
		return c.showRun(ctx, store, runs[0].ID, *asJSON)
	case *asJSON:
		c.writeJSON(append([]history.Run{}, runs...))
	case runs == nil:
		write(c.out, "No runs are on record%s.\n", strings.Repeat(" for "+filter.Project, len(words)))
	default:
		c.listRuns(runs)
	}
	return exitSucceeded
}

func (c console) listRuns(runs []history.Run) {
	const mostOfError = 100
	rows := [][]string{{"ID", "Started", "Project", "Package", "Environment", "Status", "Time", "Rows read", ""}}
	for _, run := range runs {
		failure := []rune(strings.Join(strings.Fields(run.Error), " "))
		if len(failure) > mostOfError {
			failure = append(failure[:mostOfError], '…')
		}
		rows = append(rows, []string{
			fmt.Sprint(run.ID), run.Started.Format(time.DateTime), strings.TrimSuffix(filepath.Base(run.Project), project.Extension), run.Package,
			cmp.Or(run.Environment, "-"), string(run.Status), control.Duration(run.Seconds), humanize.Comma(run.Rows),
			strings.Trim(run.Manner()+" · "+string(failure), " ·"),
		})
	}
	writeTable(c.out, rows, 7)
}

func (c console) showRun(ctx context.Context, store *history.Store, id int64, asJSON bool) int {
	run, err := store.Get(ctx, id)
	if err != nil {
		return c.refuse(err)
	} else if asJSON {
		c.writeJSON(run)
		return exitSucceeded
	}
	facts := [][]string{
		{"Run", strings.TrimSuffix(fmt.Sprint(run.ID, ", ", run.Manner()), ", ")}, {"Status", string(run.Status)},
		{"Started", run.Started.Format(time.DateTime + " -07:00")}, {"Project", run.Project}, {"Package", run.Package},
	}
	if run.Environment != "" {
		facts = append(facts, []string{"Environment", run.Environment})
	}
	for _, name := range slices.Sorted(maps.Keys(run.Parameters)) {
		facts = append(facts, []string{"Parameter", name + " = " + run.Parameters[name]})
	}
	writeTable(c.out, facts, -1)
	write(c.out, "\n")
	report := run.Report
	for _, line := range report.Log {
		write(c.out, "%s ", line.Time.Local().Format(time.TimeOnly))
		writeProblem(c.out, line.Problem, packagesToTell(line.Package != report.Package))
	}
	if len(report.Log) > 0 {
		write(c.out, "\n")
	} else if run.Error != "" {
		write(c.out, "error: %s\n", run.Error)
	}
	c.writeTimes(run)
	writeReport(c.out, report)
	c.offerResume(store, run)
	return exitSucceeded
}

func (c console) writeTimes(run *history.Run) {
	rows := [][]string{{"Task", "Time"}}
	for _, task := range run.Report.Tasks {
		if task.Runs > 0 {
			rows = append(rows, []string{strings.Repeat("  ", task.Depth) + task.Name, control.Duration(task.Seconds)})
		}
	}
	if len(rows) > 1 {
		writeTable(c.out, rows, 1)
		write(c.out, "\n")
	}
}

// offerResume prints how to go on with a run, if that can be done.
func (c console) offerResume(store *history.Store, run *history.Run) {
	if run.Status == flow.Done {
		return
	}
	document, err := engine.Load(run.Project)
	if document.Environment = run.Environment; err != nil || document.Project.Package(run.Package) == nil {
		return
	}
	resumable, err := store.Resumable(document, run.Package)
	if err != nil || !resumable.Is(run) {
		return
	}
	command := "sluice run " + shellWord(run.Project) + " --package " + shellWord(run.Package)
	if len(document.Project.Environments) > 0 {
		command += " --env " + shellWord(cmp.Or(run.Environment, project.NoEnvironment))
	}
	for _, name := range resumable.Secrets {
		command += " --param " + shellWord(name+"=…")
	}
	if write(c.out, "\nTo go on from there: %s --resume\n", command); resumable.Doubts != nil {
		write(c.out, "That needs your word on:\n%s\n", adviceOn(resumable.Doubts))
	}
}
