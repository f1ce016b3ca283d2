package control_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

func TestAStopWhileReadingOnForRejectsTellsOfTheFailure(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("a.db", "CREATE TABLE one(v INTEGER); INSERT INTO one VALUES (1)")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	run, err := f.Flow(`In database-source {"connection": "a.db", "query": "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c) SELECT v FROM c CROSS JOIN one"}
Divide derived-column {"columns": [{"name": "v", "expression": "v / (v - 1)"}]}
Reject flat-file-destination {"connection": "rejects.csv", "keepRows": true}
In -> Divide -> Reject`).Start(ctx, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for report := run.Report(); report.Status == flow.Running && len(report.Log) == 0; report = run.Report() {
		time.Sleep(time.Millisecond)
	}
	stop()
	report := run.Wait()
	if warnings := enginetest.Problems(report.Problems, spec.Warning); report.Status != flow.Stopped || !strings.Contains(warnings, "Divide: before the stop") {
		t.Errorf("the run %s, with the problems %v", report.Status, report.Problems)
	}
}
