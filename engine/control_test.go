package engine_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
)

func TestAFailureRunsItsHandlersAndStillFailsThePackage(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("a.db", "CREATE TABLE log (task TEXT)")
	report := f.Run(f.Flow(`
task Load {"connection": "a.db", "sql": "INSERT INTO log VALUES ('load'); SELECT nothing"}
task Next {"connection": "a.db", "sql": "INSERT INTO log VALUES ('next')"}
task Handle {"connection": "a.db", "sql": "INSERT INTO log VALUES ('handle')"}
task Tidy {"connection": "a.db", "sql": "INSERT INTO log VALUES ('tidy')"}
Load => Next
Load =failure=> Handle
Load =completion=> Tidy`), engine.Options{})
	if got := f.SQL("a.db", "SELECT * FROM log"); got != "handle\ntidy\n" || report.Status != flow.Failed || report.Task("Next").Status != flow.Skipped {
		t.Errorf("the run %s, with %+v, and logged %q", report.Status, report.Tasks, got)
	}
}

const cachedFlow = `
connection Known cache {"path": "known", "index": [{"name": "id"}]}
task Fill
Ref flat-file-source {"connection": "ref.csv"}
Keep cache-transform {"connection": "Known"}
Ref -> Keep
task Use
In flat-file-source {"connection": "ref.csv", "columns": [{"name": "id"}]}
Find lookup {"connection": "Known", "keys": [{"input": "id", "reference": "id"}], "returns": [{"reference": "name"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Find -> Out
Fill => Use`

func TestACacheFileIsRefusedWhereverItIsCutOrChanged(t *testing.T) {
	f := enginetest.New(t)
	f.Write("ref.csv", "id,name\n1,oak\n2,elm\n")
	document := f.Flow(cachedFlow)
	f.Succeed(document, engine.Options{Task: "Fill"})
	whole := f.Read("known.caw")
	refused := func(content, reason string) {
		t.Helper()
		if err := os.WriteFile(f.Path("known.caw"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		run, err := document.Start(context.Background(), engine.Options{Task: "Use"})
		if err != nil {
			t.Fatal(err)
		}
		if report := run.Wait(); !report.Refused || !strings.Contains(report.Problems[0].Message, reason) {
			t.Fatalf("%q gave %v, want a refusal that says %q", content, report.Problems, reason)
		}
	}
	for at := 0; at < len(whole); at += 7 {
		refused(whole[:at], "cut short")
		refused(whole[:at]+string([]byte{whole[at] ^ 0x10})+whole[at+1:], "known.caw")
	}
	refused("\x03\x00\x00\x00\x02\x00\x00\x00i\x00d\x00", "written by SSIS")
	f.Write("known.caw", whole)
	f.Succeed(document, engine.Options{Task: "Use"})
	if got := f.Read("out.csv"); got != "id,name\n1,oak\n2,elm\n" {
		t.Errorf("the task alone wrote %q", got)
	}
}

func TestAPackageInItsOwnFileSavesLoadsAndRuns(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("a.db", "")
	document := f.Flow(`task Make {"connection": "a.db", "sql": "CREATE TABLE made (x)"}`)
	document.Project.Packages[0].File = "make.package.json"
	if err := document.Project.Save(f.Path("p.sluice.json")); err != nil {
		t.Fatal(err)
	}
	if text := f.Read("p.sluice.json"); !strings.Contains(text, `{"file": "make.package.json"}`) || strings.Contains(text, "CREATE") {
		t.Errorf("the project file is %s", text)
	}
	loaded, err := engine.Load(f.Path("p.sluice.json"))
	if err != nil {
		t.Fatal(err)
	}
	f.Succeed(loaded, engine.Options{})
	if got := f.SQL("a.db", "SELECT name FROM sqlite_schema"); got != "made\n" {
		t.Errorf("the tables are %q", got)
	}
}
