package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/project/atomicfile"
)

func (c console) run(ctx context.Context, args []string) int {
	delayFirstCollection()
	flags := c.flags("run")
	var options engine.Options
	flags.StringVar(&options.Package, "package", "", "run the package with this `NAME`")
	flags.StringVar(&options.Task, "task", "", "run only the task with this `NAME`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "do the work and count the rows, then roll everything back")
	memory := flags.String("memory", "1GiB", "keep at most this `SIZE` of full caches and waiting rows in memory, and the rest on disk")
	reportPath := flags.String("report", "", "write the outcome as JSON to `FILE`")
	flags.BoolVar(&options.AllowOverlap, "allow-overlap", false, "start even while another run of the package is under way")
	timeLimit := flags.Duration("time-limit", 0, "stop and roll back after this `TIME`, such as 90m")
	logging, resume := c.logging(flags), resumeFlags(flags)
	document, err := loadProject(flags, args)
	if errors.Is(err, pflag.ErrHelp) {
		return exitSucceeded
	}
	log, logErr := logging()
	if err = cmp.Or(err, logErr); err == nil && flags.Changed("time-limit") && *timeLimit <= 0 {
		err = errors.New("--time-limit must be more than zero, such as 90m or 2h30m")
	}
	// Creating the report first finds a bad path before any rows are loaded.
	var reportFile *atomicfile.File
	if *reportPath != "" {
		var createErr error
		if reportFile, createErr = createReport(*reportPath, document); createErr != nil {
			log.refusal(createErr)
			return exitInvalid
		}
		defer reportFile.Discard()
	}
	if err == nil {
		options.Memory, err = parseSize(*memory)
	}
	ctx, stop := withTimeLimit(ctx, *timeLimit)
	defer stop()
	var run *history.Recording
	if err == nil {
		log.start(document, options)
		run, err = resume.start(ctx, document, options, log)
	}
	var report *control.Report
	if err == nil {
		report = c.follow(run, log)
		for _, trouble := range run.Finish() {
			log.complain(trouble)
		}
	} else {
		log.refusal(err)
		report = control.Refusal(err)
	}
	if reportFile != nil {
		// A scheduler that saw a failure here would load the same rows again, so the status stays the run's.
		if err := saveReport(reportFile, report); err != nil {
			log.complain(err)
		}
	}
	status := exitStatus(ctx, report)
	if err == nil {
		log.end(report, status)
	}
	return status
}

// withTimeLimit returns a context that the limit, unless it is 0, ends just as a signal does.
func withTimeLimit(ctx context.Context, limit time.Duration) (_ context.Context, stop func()) {
	if limit <= 0 {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { cancel(control.StopCause(fmt.Sprintf("the run was stopped at its time limit of %s", limit))) })
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

func parseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 {
		return 0, fmt.Errorf("--memory %q must be a size such as 256MB or 2GB", text)
	}
	return int64(size), nil
}

func exitStatus(ctx context.Context, report *control.Report) int {
	_, timedOut := errors.AsType[control.StopCause](context.Cause(ctx))
	switch {
	case report.Overlapped:
		return exitBusy
	case report.Refused:
		return exitInvalid
	case report.Status == flow.Stopped && timedOut:
		return exitTimedOut
	case report.Status == flow.Stopped:
		return exitStopped
	case report.Status == flow.Failed:
		return exitFailed
	}
	return exitSucceeded
}

// follow prints the run's log as it grows, under it a progress line on a terminal, and returns the final report.
func (c console) follow(run *history.Recording, log runLog) *control.Report {
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for printed, shown := 0, false; ; {
		select {
		case <-ticker.C:
		case <-run.Done():
		}
		report := run.Cleansed()
		if shown {
			_, _ = fmt.Fprint(c.err, "\r\x1b[K")
		}
		for ; printed < len(report.Log); printed++ {
			log.line(report, report.Log[printed])
		}
		if report.Status != flow.Running {
			return report
		}
		if shown = log.showsProgress(); shown {
			write(c.err, "%.*s", c.width-1, report.Summary())
		}
	}
}
