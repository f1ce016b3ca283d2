package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/history"
	"sluice/engine/spec"
)

// resuming is the flags with which a run goes on from an earlier one.
type resuming struct {
	asked   bool
	settled []string
}

func resumeFlags(flags *pflag.FlagSet) *resuming {
	r := new(resuming)
	flags.BoolVar(&r.asked, "resume", false, "go on with the package's latest run, which did not succeed, skipping what that has done")
	flags.StringArrayVar(&r.settled, "settle", nil, "with --resume, take a task that is in doubt or has failed as done, or run it again: `TASK=done|redo`")
	return r
}

// request returns nil for a run from the start.
func (r *resuming) request() (*history.Resume, error) {
	if !r.asked && r.settled != nil {
		return nil, errors.New("--settle needs --resume")
	} else if !r.asked {
		return nil, nil
	}
	resume := &history.Resume{Settled: map[string]bool{}}
	for _, text := range r.settled {
		name, done := strings.CutSuffix(text, "=done")
		if !done {
			var redo bool
			if name, redo = strings.CutSuffix(text, "=redo"); !redo {
				return nil, fmt.Errorf("--settle %q must be TASK=done or TASK=redo", text)
			}
		}
		if before, twice := resume.Settled[name]; twice && before != done {
			return nil, fmt.Errorf("--settle says both done and redo of %s", name)
		}
		resume.Settled[name] = done
	}
	return resume, nil
}

// start starts a run that the history records.
func (r *resuming) start(ctx context.Context, document engine.Document, options engine.Options, log runLog) (*history.Recording, error) {
	resume, err := r.request()
	if err != nil {
		return nil, err
	}
	run, err := history.Default().Start(ctx, document, options, resume)
	if doubt, ok := errors.AsType[*history.DoubtError](err); ok {
		return nil, errors.New("cannot resume without guessing:\n" + adviceOn(doubt.Doubts))
	} else if err == nil && resume != nil {
		note := spec.Problem{Message: "going on with the run of " + run.Resumed.Format(time.DateTime)}
		log.line(&control.Report{}, control.Line{Time: time.Now(), Problem: note})
	}
	return run, err
}

func adviceOn(doubts []control.Doubt) string {
	var text strings.Builder
	for _, doubt := range doubts {
		fmt.Fprintf(&text, "  %s: %s\n    to skip it:      --settle %s\n    to run it again: --settle %s\n",
			doubt.Name, doubt.Reason, shellWord(doubt.Name+"=done"), shellWord(doubt.Name+"=redo"))
	}
	return text.String() + "Look at its targets. Skip it if all its work is there; run it again if none is, or if that does no harm."
}

var plainWord = regexp.MustCompile(`^[\w./=:-]+$`)

// shellWord quotes a word of a command that is to be pasted.
func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
