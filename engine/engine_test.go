package engine_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/column"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/sqlite"
	"sluice/engine/control"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

const endless = "WITH n(k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM n) SELECT t.k FROM n CROSS JOIN t"

// privateTemp gives the test an empty folder in the place of the system's temporary one.
func privateTemp(t *testing.T) enginetest.Folder {
	temp := enginetest.New(t)
	t.Setenv("TMPDIR", temp.Root)
	t.Setenv("TMP", temp.Root)
	return temp
}

// stopWhen starts a run that would never end, and stops it once ready is true.
func stopWhen(t *testing.T, document engine.Document, ready func(*control.Report) bool) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	run, err := document.Start(ctx, enginetest.Tunings[2])
	if err != nil {
		t.Fatal(err)
	}
	for report := run.Report(); report.Status == flow.Running && !ready(report); report = run.Report() {
		runtime.Gosched()
	}
	stop()
	if report := run.Wait(); report.Status != flow.Stopped || len(report.Problems) > 0 {
		t.Errorf("the run %s, with the problems %v", report.Status, report.Problems)
	}
}

func TestStoppingChangesNothing(t *testing.T) {
	f, temp := enginetest.New(t), privateTemp(t)
	f.SQL("in.db", "CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (1)")
	f.SQL("out.db", "CREATE TABLE t (k INTEGER)")
	f.Write("out.csv", "k\n0\n")
	before := f.Files()
	stopWhen(t, f.Flow(`
In database-source {"connection": "in.db", "query": "`+endless+`"}
Table database-destination {"connection": "out.db", "table": "t"}
File flat-file-destination {"connection": "out.csv", "mode": "append"}
Waits row-sampling
In -> Table
In -> File
In -> Waits`), func(report *control.Report) bool {
		spilled, _ := os.ReadDir(temp.Root)
		return len(spilled) > 0 && enginetest.Count(report, "Table", "inserted") > 0
	})
	if after := f.Files(); !maps.Equal(before, after) {
		t.Errorf("the folder changed, and has %q", slices.Sorted(maps.Keys(after)))
	}
	if left := temp.Files(); len(left) > 0 {
		t.Errorf("%d temporary files are left", len(left))
	}
}

func TestStoppingInterruptsAQueryThatGivesNoRow(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("in.db", "CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (1)")
	document := f.Flow(`In database-source {"connection": "in.db", "query": "` + endless + ` WHERE n.k < 0"}`)
	stopWhen(t, document, func(report *control.Report) bool {
		return len(report.Tasks[0].Components) > 0 && report.Tasks[0].Components[0].State == flow.Running
	})
}

func TestStoppingInterruptsABatchWithManyMatches(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "k\n"+strings.Repeat("1\n", 3))
	f.Write("many.csv", "k\n"+strings.Repeat("1\n", 100_000))
	// The two Lookups make more rows of the one batch than any run would see the end of.
	const all = `lookup {"connection": "many.csv", "keys": [{"input": "k", "reference": "k"}], "severalMatches": "all"}`
	stopWhen(t, f.Flow(`
In flat-file-source {"connection": "in.csv"}
First `+all+`
Second `+all+`
In -> First -> Second`), func(report *control.Report) bool {
		return slices.ContainsFunc(report.Paths, func(path control.PathReport) bool { return path.From == "Second" && path.Rows > 0 })
	})
}

func TestSamplingSplitsItsInputInOrderThroughASpool(t *testing.T) {
	f, temp := enginetest.New(t), privateTemp(t)
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("%04d", i))
	}
	f.Write("in.csv", "k\n"+strings.Join(lines, "\n"))
	rowsOf := func(name string) []string { return strings.Fields(f.Read(name))[1:] }
	samples := map[string]bool{}
	for _, seed := range []string{"1", "2"} {
		for _, options := range enginetest.Tunings {
			report := f.Succeed(f.Flow(`
In flat-file-source {"connection": "in.csv"}
Pick row-sampling {"rows": 1200, "seed": `+seed+`}
Yes flat-file-destination {"connection": "yes.csv"}
No flat-file-destination {"connection": "no.csv"}
In -> Pick -> Yes
Pick:unselected -> No`), options)
			yes, no := rowsOf("yes.csv"), rowsOf("no.csv")
			if len(yes) != 1200 || !slices.IsSorted(yes) || !slices.IsSorted(no) || !slices.Equal(slices.Sorted(slices.Values(slices.Concat(yes, no))), lines) {
				t.Fatalf("%+v: the outputs are not the input, split and in order:\n%s", options, enginetest.Paths(report))
			}
			samples[f.Read("yes.csv")] = true
		}
	}
	if left := temp.Files(); len(samples) != 2 || len(left) > 0 {
		t.Errorf("two seeds gave %d samples and left %d temporary files", len(samples), len(left))
	}
}

func TestViewerKeepsTheFirstRows(t *testing.T) {
	f := enginetest.New(t)
	var rows string
	for i := range flow.ViewerRows {
		rows += fmt.Sprintln("row", i)
	}
	f.Write("in.csv", "k\n"+rows+"one more\n")
	document := f.Flow("In flat-file-source {\"connection\": \"in.csv\"}\nOut flat-file-destination {\"connection\": \"out.csv\"}\nIn -> Out")
	document.Project.Packages[0].Tasks[0].Paths[0].Viewer = true
	for _, options := range enginetest.Tunings {
		if got := enginetest.Rows(f.Succeed(document, options).Paths[0].Viewed.Rows); got != rows {
			t.Errorf("%+v: the viewer has\n%s", options, got)
		}
	}
}

func TestAnUnknownCatalogSilencesOnlyWhatDependsOnIt(t *testing.T) {
	f := enginetest.New(t)
	document := f.Flow(`
In flat-file-source {"connection": "in.csv", "columns": [{"name": "k", "type": "int"}]}
Find lookup {"connection": "a.db", "table": "r", "keys": [{"input": "kk", "reference": "k"}], "returns": [{"reference": "v"}]}
Out database-destination {"connection": "a.db", "table": "t", "columns": [{"input": "w"}]}
In -> Find -> Out`)
	problems := document.Check(spec.CatalogFunc(func(spec.Subject) (spec.Shape, error) { return spec.Shape{}, spec.ErrUnknown })).Problems
	want := spec.Problem{Severity: spec.Error, Package: "Package", Task: "Data flow", Component: "Find", Field: "keys",
		Message: `the input has no column "kk"; did you mean "k"?`}
	if !slices.Equal(problems, []spec.Problem{want}) || len(f.Files()) > 0 {
		t.Errorf("got %+v", problems)
	}
}

// The designer checks components that were only just dropped, and projects written by hand.
func TestEveryKindReportsEmptyOrWrongSettings(t *testing.T) {
	f := enginetest.New(t)
	for _, kind := range engine.Kinds.Components {
		for _, settings := range []string{"", `{"misspelt": 1}`, `{"connection": "${nothing}"}`, `{"connection": "Nothing"}`} {
			problems := f.Flow("It " + kind.Name + " " + settings).Check(spec.LiveCatalog(t.Context())).Problems
			if !spec.HasErrors(problems) || problems[0].Component != "It" {
				t.Errorf("%s %s: got %v", kind.Name, settings, problems)
			}
		}
	}
}

func TestSuggestedTypesReadTheFile(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "id;zip;amount;day;ok\n1;01234;1.250,50;04/05/2026;true\n2;98765;3;25/05/2026;FALSE\n")
	document := f.Flow(`In flat-file-source {"connection": "in.csv"}`)
	node := document.Check(spec.LiveCatalog(t.Context())).Packages["Package"].Tasks[0].Graph.Node("In")
	suggestion, err := node.Dataset.(*flatfile.File).Suggest(t.Context())
	got := fmt.Sprintln(suggestion.Columns.Names(), suggestion.Columns.Types(), suggestion.Separator, suggestion.DecimalMark, suggestion.DateOrder)
	if err != nil || got != "[id zip amount day ok] [int text decimal(15,2) date bool] ; , dmy\n" {
		t.Fatal(got, err)
	}
	preview, err := flow.Peek(t.Context(), node.Dataset, suggestion.Columns, 1)
	if err != nil || !preview.More || enginetest.Rows(preview.Rows) != "1|01234|1250.50|2026-05-04|true\n" {
		t.Fatal(preview, err)
	}
}

func TestADraftedTableHasTheTypesItWasDraftedFrom(t *testing.T) {
	var want column.Schema
	for _, name := range strings.Fields("text text(5) int decimal(15,2) decimal(38,0) float bool date time datetime datetimetz uuid bytes") {
		want = append(want, column.Column{Name: name, Type: spec.TypeName(name).Type()})
	}
	f := enginetest.New(t)
	f.SQL("a.db", sqlite.Open("").CreateTable("t", want))
	analysis := f.Flow(`In database-source {"connection": "a.db", "table": "t"}`).Check(spec.LiveCatalog(t.Context()))
	if got := analysis.Packages["Package"].Tasks[0].Graph.Node("In").Shape.Columns; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAScriptRunsWhollyOrNotAtAll(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("a.db", "CREATE TABLE t (k INTEGER UNIQUE); BEGIN; INSERT INTO t VALUES (1); COMMIT\nGO\nBEGIN; INSERT INTO t VALUES (2); ROLLBACK")
	_, err := sqlite.Open(f.Path("a.db")).Execute(t.Context(), "INSERT INTO t VALUES (3);\nINSERT INTO t VALUES (1)", 0)
	if got := f.SQL("a.db", "SELECT k FROM t"); got != "1\n" || !strings.Contains(fmt.Sprint(err), "line 2 failed: UNIQUE") {
		t.Errorf("the table has %q after %v", got, err)
	}
}
