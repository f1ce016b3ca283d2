package engine_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

func failsWith(t *testing.T, f enginetest.Folder, document engine.Document, want string) {
	t.Helper()
	before := f.State()
	report := f.Run(document, engine.Options{})
	if got := enginetest.Problems(report.Problems, spec.Error); report.Status != flow.Failed || !strings.Contains(got, want) {
		t.Errorf("the run %s with %q, want %q", report.Status, got, want)
	}
	f.Unchanged(before)
}

func TestAFileThatAReaderHoldsFailsBeforeTheDatabaseCommits(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "n\n1\n")
	f.Write("out.csv", "old\n")
	f.SQL("a.db", "CREATE TABLE t (n)")
	reader, err := os.Open(f.Path("out.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reader.Close() }()
	failsWith(t, f, f.Flow(`
In flat-file-source {"connection": "in.csv"}
File flat-file-destination {"connection": "out.csv"}
Table database-destination {"connection": "a.db", "table": "t"}
In -> File
In -> Table`), "another program has it open")
}

func TestNamesThatDifferInCaseAreOneFile(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "n\n1\n")
	const first = `
In flat-file-source {"connection": "in.csv"}
One flat-file-destination {"connection": "out.csv"}
In -> One
`
	failsWith(t, f, f.Flow(first+`Two flat-file-destination {"connection": "OUT.csv"}`+"\nIn -> Two"), "give each its own file")
	f.Succeed(f.Flow("package P transaction\ntask First"+first+`task Second
In flat-file-source {"connection": "in.csv"}
Two flat-file-destination {"connection": "OUT.csv", "mode": "append"}
In -> Two
First => Second`), engine.Options{})
	if got := f.Read("out.csv"); got != "n\n1\n1\n" {
		t.Errorf("the file has %q", got)
	}
}

func TestEverySpellingOfAPathFindsTheFile(t *testing.T) {
	f := enginetest.New(t)
	f.Write("sub/in.csv", "n\n1\n")
	whole := f.Path("sub/in.csv")
	rooted := whole[len(filepath.VolumeName(whole)):]
	for _, path := range []string{`sub\in.csv`, "SUB/In.csv", whole, filepath.ToSlash(whole), strings.ToLower(whole), rooted, filepath.ToSlash(rooted), `\\?\` + whole} {
		f.Succeed(f.Flow(`connection in.csv {"path": `+string(project.Compact(path))+`}
In flat-file-source {"connection": "in.csv"}
Out flat-file-destination {"connection": "out.csv"}
In -> Out`), engine.Options{})
		if got := f.Read("out.csv"); got != "n\n1\n" {
			t.Errorf("%s gave %q", path, got)
		}
	}
}

func TestABatchFileGetsItsArgumentsAndGivesItsResults(t *testing.T) {
	f := enginetest.New(t)
	f.Write("my job.cmd", "@echo [%1] [%2] %V%\r\n@exit /b 3\r\n")
	report := f.Succeed(f.Flow(`variable out text
task Run execute-process {"program": "./my job.cmd", "arguments": ["a & b", 7], "environment": [{"name": "V", "value": "set"}],
	"output": "out", "successCodes": 3}`), engine.Options{})
	var log string
	for _, line := range report.Log {
		log += line.String() + "\n"
	}
	if !strings.Contains(log, "a & b") || !strings.Contains(log, `] set"`) {
		t.Errorf("the log is\n%s", log)
	}
}

func TestStopEndsABatchFile(t *testing.T) {
	f := enginetest.New(t)
	f.Write("job.cmd", "@echo.>started\r\n:again\r\n@goto again\r\n")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	run, err := f.Flow(`task Run execute-process {"program": "./job.cmd"}`).Start(ctx, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, err := os.Stat(f.Path("started")); err != nil && run.Report().Status == flow.Running; _, err = os.Stat(f.Path("started")) {
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	if report := run.Wait(); report.Status != flow.Stopped {
		t.Errorf("the run %s: %v", report.Status, report.Problems)
	}
}
