package scope_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

func TestAStopGivesUpOnACommitThatIsNeverAnswered(t *testing.T) {
	usual := *scope.CommitPatience
	*scope.CommitPatience = time.Millisecond
	defer func() { *scope.CommitPatience = usual }()
	f := enginetest.NewOn(t, enginetest.Postgres)
	f.SQL("a.db", `CREATE TABLE t (v text);
		CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION stall()`)
	f.Write("in.csv", "v\nnew\n")
	f.Write("out.csv", "old")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	run, err := f.Flow(`In flat-file-source {"connection": "in.csv"}
Table database-destination {"connection": "a.db", "table": "t"}
File flat-file-destination {"connection": "out.csv"}
In -> Table
In -> File`).Start(ctx, engine.Options{})
	must(t, err)
	for f.SQL("a.db", "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()") == "" && run.Report().Status == flow.Running {
		time.Sleep(5 * time.Millisecond)
	}
	stop()
	report := run.Wait()
	if got := enginetest.Problems(report.Problems, spec.Error); !strings.Contains(got, "went unanswered for 1ms after the stop") {
		t.Errorf("the errors are %q", got)
	}
	if got := enginetest.Outcomes(report) + f.Read("out.csv"); got != "unknown\nunchanged\nold" {
		t.Errorf("the outcomes and the file are %q", got)
	}
}
