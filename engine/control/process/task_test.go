//go:build unix

package process_test

import (
	"context"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/enginetest/loopback"
	"sluice/engine/flow"
)

// running returns a project that runs a script with more settings, and has variables for its results.
func running(t *testing.T, f enginetest.Folder, script, settings string) engine.Document {
	if err := os.WriteFile(f.Path("my job.sh"), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return f.Flow("variable out text\nvariable err text\nvariable n int\nvariable odd text = a b; $(touch x) 'c\" *\n" +
		`task Run execute-process {"program": "./my job.sh"` + settings + "}")
}

func TestAProgramGetsWhatItIsGivenAndItsResultsAreKept(t *testing.T) {
	for _, c := range []struct {
		script, settings string
		state            flow.State
		log              string
	}{
		{`printf '[%s]' "$@"`, `, "arguments": ["${odd}", "", 7, "${out}", "$${x}"]`, flow.Done, `wrote: [a b; $(touch x) 'c" *][][7][][${x}]`},
		{`echo "$V $HOME"`, `, "environment": [{"name": "V", "value": "${odd}"}]`, flow.Done, `'c" * ` + os.Getenv("HOME")},
		{`ls`, ``, flow.Done, "wrote: in\nmy job.sh"},
		{`ls`, `, "folder": "in"`, flow.Done, "wrote: a.csv"},
		{`ls`, `, "folder": "absent"`, flow.Failed, "absent to run in"},
		{`tr a-z A-Z`, `, "input": "é ab\n\n", "output": "out"`, flow.Done, `set out to "é AB"`},
		{`cat; echo 42`, `, "output": "n"`, flow.Done, "set n to 42"},
		{`echo many`, `, "output": "n"`, flow.Failed, `cannot set the variable n: "many"`},
		{`echo oh >&2`, `, "errorOutput": "err"`, flow.Done, `set err to "oh"`},
		{`printf '\033[2Joh' >&2`, ``, flow.Done, "standard error: [2Joh"},
		{`echo no disk >&2; exit 3`, ``, flow.Failed, "my job.sh ended with exit code 3: no disk"},
		{`exit 3`, `, "successCodes": "0, 2-7", "exitCode": "n"`, flow.Done, "set n to 3"},
		{`exit 0`, `, "successCodes": 1`, flow.Failed, "exit code 0"},
		{`exit 255`, `, "successCodes": "any", "exitCode": "n"`, flow.Done, "set n to 255"},
		{`kill -9 $$`, `, "successCodes": "any"`, flow.Failed, "ended from outside, or crashed"},
		{`printf '\202'`, `, "output": "out"`, flow.Failed, "line 1 is not UTF-8"},
		{`printf '\377\376\351\000'`, `, "output": "out"`, flow.Done, `set out to "é"`},
		{`cat; printf '\202'`, `, "input": "ü", "output": "out", "encoding": "IBM850"`, flow.Done, `set out to "üé"`},
		{`yes | head -c 5000000; echo last`, ``, flow.Done, "y\ny\nlast"},
		{`yes | head -c 5000000`, `, "output": "out"`, flow.Failed, "too long for the variable out"},
		{`echo waiting >&2; sleep 600`, `, "timeout": 1`, flow.Failed, "ended by its time-out of 1 s"},
	} {
		t.Run(c.script, func(t *testing.T) {
			f := enginetest.New(t)
			f.Write("in/a.csv", "")
			report, log := f.Run(running(t, f, c.script, c.settings), engine.Options{}), ""
			for _, line := range report.Log {
				log += line.String() + "\n"
			}
			if report.Status != c.state || !strings.Contains(log, c.log) || len(log) > 5000 || len(f.Files()) != 2 {
				t.Errorf("the run %s, and logged\n%.5000s\nwant %s", report.Status, log, c.log)
			}
		})
	}
}

func TestStopEndsAllThatTheProgramStarted(t *testing.T) {
	f := enginetest.New(t)
	if err := syscall.Mkfifo(f.Path("alive"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	run := loopback.Must(running(t, f, `(trap '' TERM; sleep 3600 >alive; :) & wait`, "").Start(ctx, engine.Options{}))
	// The pipe opens when the grandchild has started, and ends only when that has gone.
	alive := loopback.Must(os.Open(f.Path("alive")))
	defer func() { _ = alive.Close() }()
	stop()
	if report := run.Wait(); report.Status != flow.Stopped {
		t.Errorf("the run %s: %v", report.Status, report.Problems)
	}
	loopback.Must(io.ReadAll(alive))
}

func TestAChildThatLingersIsNotWaitedFor(t *testing.T) {
	f := enginetest.New(t)
	// The child ends when the test's folder goes.
	report := f.Succeed(running(t, f, `while [ -e "$0" ]; do sleep 1; done &`, ""), engine.Options{})
	if len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Message, "left something running") {
		t.Errorf("the problems are %v", report.Problems)
	}
}
