package control_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// stopWhen runs a project until its report is ready, stops it, and returns the final report.
func stopWhen(t *testing.T, document engine.Document, ready func(*control.Report) bool) (last *control.Report) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	run, err := document.Start(ctx, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for then := run.Report(); !ready(then); then = run.Report() {
		if then.Status != flow.Running {
			t.Fatalf("the run %s too soon:\n%s%v", then.Status, enginetest.Tasks(then), then.Problems)
		}
		time.Sleep(time.Millisecond)
	}
	stop()
	if last = run.Wait(); last.Status != flow.Stopped {
		t.Errorf("the run %s: %v", last.Status, last.Problems)
	}
	return last
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n%s\nwant:\n%s", what, got, want)
	}
}

func TestALongLoopLeavesAShortReport(t *testing.T) {
	const passes = 1000
	f := enginetest.New(t)
	f.Write("in.csv", "id\n1\n2\n")
	f.SQL("a.db", "")
	report := f.Run(f.Flow(fmt.Sprintf(`
variable N int
variable Rows int
connection Each flat-file {"path": "${@N %% 2 == 0 ? \"in\" : \"lost\"}.csv"}
task Loop foreach-loop {"over": "rows", "connection": "a.db", "results": [{"variable": "N"}], "onFailure": "continue",
  "query": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) SELECT i FROM n"}
task Read
In flat-file-source {"connection": "Each"}
Count row-count {"variable": "Rows"}
In -> Count
end`, passes)), engine.Options{})
	loop := report.Task("Loop").Loop
	if loop == nil || loop.Passes != passes || loop.Failures != passes/2 || report.RowsRead() != passes {
		t.Fatalf("read %d rows in\n%s%v", report.RowsRead(), enginetest.Tasks(report), report.Problems)
	}
	if len(loop.Failed) > 100 || len(report.Log) > 210 {
		t.Errorf("the report lists %d failed passes and %d lines", len(loop.Failed), len(report.Log))
	}
	if errs := enginetest.Problems(report.Problems, spec.Error); !strings.Contains(errs, "(pass 1 of Loop") || !strings.Contains(errs, "(pass 999 of Loop") {
		t.Errorf("the first or last error is missing from\n%s", errs)
	}
	expect(t, "the last line", report.Log[len(report.Log)-1].String(), "Read: 798 more lines from later passes left out")
}

func TestAStopEndsALoopAndRollsBackItsTransaction(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("a.db", "CREATE TABLE log (what TEXT)")
	before := f.State()
	report := stopWhen(t, f.Flow(`
task Endless for-loop transaction {"while": "TRUE"}
task Put {"connection": "a.db", "sql": "INSERT INTO log VALUES ('pass')"}
on-error
task Note {"connection": "a.db", "sql": "INSERT INTO log VALUES ('error')"}
end`), func(report *control.Report) bool { return report.Task("Put").Runs > 3 })
	f.Unchanged(before)
	if put := report.Task("Put"); put.Undone < 3 || report.Task("Endless").Status != flow.Stopped {
		t.Error(enginetest.Tasks(report))
	}
}

func TestAStopEndsALoopWithNoTasks(t *testing.T) {
	stopWhen(t, enginetest.New(t).Flow("task Endless for-loop {\"while\": \"TRUE\"}\nend"), func(report *control.Report) bool { return report.Tasks[0].Loop != nil })
}

const fileLoop = `
variable Path text
connection Each flat-file {"path": "${Path}"}
task Before {"connection": "a.db", "sql": "INSERT INTO sale VALUES (0)"}
task Files foreach-loop {"folder": "in", "pathVariable": "Path"}
task Load
In flat-file-source {"connection": "Each"}
Out database-destination {"connection": "a.db", "table": "sale"}
In -> Out
on-error
task Note {"connection": "a.db", "sql": "INSERT INTO sale VALUES (-1)"}
end`

func withFiles(t *testing.T) enginetest.Folder {
	f := enginetest.New(t)
	f.Write("in/a.csv", "id\n1\n")
	f.Write("in/b.csv", "id\n2\n")
	f.SQL("a.db", "CREATE TABLE sale (id INTEGER)")
	return f
}

func TestEditorsInALoopSeeTheFirstFile(t *testing.T) {
	f := withFiles(t)
	plan := f.Flow(fileLoop).Plan("Package", spec.LiveCatalog(t.Context())).Task("Load")
	expect(t, "the path", plan.Values["Path"].String(0), f.Path("in/a.csv"))
	expect(t, "the columns", strings.Join(plan.Graph.Node("Out").Input.Names(), ","), "id")
}

func TestATaskRunAloneHasItsLoopsFirstPass(t *testing.T) {
	f := withFiles(t)
	for _, task := range []string{"Load", "Note", "Files"} {
		f.Succeed(f.Flow(fileLoop), engine.Options{Task: task})
	}
	expect(t, "the rows", f.SQL("a.db", "SELECT group_concat(id, ' ') FROM sale"), "1 -1 1 2\n")
}

func TestATaskOfAnOnErrorFlowRunsAloneThoughItsContainerIsRetried(t *testing.T) {
	f := enginetest.New(t)
	document := f.Flow("task Box sequence transaction\ntask Inner sequence\nend\non-error\ntask Note sequence\nend\nend")
	document.Project.Packages[0].Task("Box").Retry = &project.Retry{Times: 1}
	expect(t, "the tasks", enginetest.Tasks(f.Succeed(document, engine.Options{Task: "Note"})), "Box: succeeded\n  Note: succeeded\n")
}

func TestContainersAreSavedAsTheyWereRead(t *testing.T) {
	text := enginetest.New(t).Flow(fileLoop).Project.Encode()
	parsed, err := project.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the project", string(parsed.Clone().Encode()), string(text))
	if _, err := project.Parse([]byte(strings.Replace(string(text), `"Note"`, `"Before"`, 1))); err == nil || !strings.Contains(err.Error(), `two tasks named "Before"`) {
		t.Errorf("a name used at two depths gave %v", err)
	}
}
