package history_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/engine/spec"
	"sluice/project"
)

// bench is a project with a history of its own. Its database has the table t, and gate, which refuses what is in closed.
type bench struct {
	enginetest.Folder
	t        *testing.T
	data     string
	document engine.Document
	troubles []error
}

// setUp takes a sketch in which PUT(x) is a task's settings that put x in t, and GATE(x) those that fail while x is closed.
func setUp(t *testing.T, sketch string) *bench {
	b := &bench{Folder: enginetest.New(t), t: t, data: filepath.Join(t.TempDir(), "data")}
	t.Setenv(history.FolderVariable, b.data)
	b.SQL("a.db", `CREATE TABLE t(v); CREATE TABLE closed(v TEXT); CREATE TABLE gate(v TEXT);
		CREATE TRIGGER guard BEFORE INSERT ON gate WHEN new.v IN (SELECT v FROM closed) BEGIN SELECT raise(ABORT, 'closed'); END`)
	b.document = b.Flow(strings.NewReplacer(
		"PUT(", `{"connection": "a.db", "sql": "INSERT INTO t VALUES (?)", "parameters": ["`,
		"GATE(", `{"connection": "a.db", "sql": "INSERT INTO gate VALUES (?)", "parameters": ["`, ")\n", "\"]}\n").Replace(sketch + "\n"))
	b.document.Path = b.Path("p.sluice.json")
	return b
}

func (b *bench) close(values ...string) {
	b.SQL("a.db", "DELETE FROM closed")
	for _, value := range values {
		b.SQL("a.db", "INSERT INTO closed VALUES ('"+value+"')")
	}
}

func (b *bench) start(resume *history.Resume) (*control.Report, error) {
	run, err := history.Default().Start(b.t.Context(), b.document, engine.Options{Tuning: flow.Tuning{BatchRows: 1}}, resume)
	if err != nil {
		return nil, err
	}
	b.troubles = run.Finish()
	return run.Report(), nil
}

func (b *bench) run(resume *history.Resume, want flow.State) *control.Report {
	b.t.Helper()
	report, err := b.start(resume)
	if err != nil {
		b.t.Fatal(err)
	} else if report.Status != want {
		b.t.Fatalf("the run %s:\n%s", report.Status, enginetest.Problems(report.Problems, spec.Error))
	}
	return report
}

func (b *bench) refused(why string) {
	b.t.Helper()
	if _, err := b.start(plain); err == nil || !strings.Contains(err.Error(), why) {
		b.t.Fatalf("resuming gave %v; want %q", err, why)
	}
}

func (b *bench) expect(want string) {
	b.t.Helper()
	if got := strings.Join(strings.Fields(b.SQL("a.db", "SELECT v FROM t")), " "); got != want {
		b.t.Errorf("t has %q; want %q", got, want)
	}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

var plain = &history.Resume{}

func settle(name string, done bool) *history.Resume {
	return &history.Resume{Settled: map[string]bool{name: done}}
}

var resumeCases = []struct{ name, sketch, want string }{
	{"a transaction that rolled back runs whole", `task A PUT(a)
task Box sequence transaction
task B PUT(b)
task G GATE(x)
B => G
end
A => Box`, "a b"},
	{"a transaction that committed is skipped", `task Box sequence transaction
task B PUT(b)
end
task G GATE(x)
Box => G`, "b"},
	{"tasks side by side", `package P parallel
task G GATE(x)
task Out
In flat-file-source {"connection": "in.csv"}
To flat-file-destination {"connection": "out.csv", "mode": "append"}
In -> To
task Back
In flat-file-source {"connection": "out.csv"}
To database-destination {"connection": "a.db", "table": "t"}
In -> To
G => Back
Out => Back`, "1 2"},
	{"a child in a loop keeps its own variables", `package Main
variable V text
task Each foreach-loop {"over": "list", "items": ["w", "x", "w"], "variables": ["V"]}
task Call execute-package {"package": "Child", "values": [{"variable": "V", "value": "${V}"}]}
task After PUT(${V})
Call => After
end
package Child
variable V text
variable Was text
task Mark expression {"assignments": [{"variable": "Was", "expression": "@V"}, {"variable": "V", "expression": "@V + \"1\""}]}
task A PUT(${V})
task G GATE(${Was})
task B PUT(${V}b)
Mark => A => G => B`, "w1 w1b w x1 x1b x w1 w1b w"},
	{"a for loop and a condition", `variable i int
variable Sum int = 0
task Loop for-loop {"start": "@i = 1", "while": "@i <= 3", "step": "@i = @i + 1"}
task Add expression {"assignments": [{"variable": "Sum", "expression": "@Sum + @i"}]}
task G GATE(${@i == 2 ? \"x\" : \"w\"})
task A PUT(${i})
Add => G => A
end
task End PUT(${Sum})
Loop => End if @i == 4`, "1 2 3 6"},
	{"a for loop whose own tasks count", `variable i int
task Loop for-loop {"start": "@i = 0", "while": "@i < 4"}
task Count expression {"assignments": [{"variable": "i", "expression": "@i + 1"}]}
task G GATE(${@i == 3 ? \"x\" : \"w\"})
task A PUT(${i})
Count => G => A
end`, "1 2 3 4"},
	{"a pass that has changed its item's variable", `variable V text
task Each foreach-loop {"over": "list", "items": ["W", "X", "Y"], "variables": ["V"]}
task Lower expression {"assignments": [{"variable": "V", "expression": "LOWER(@V)"}]}
task G GATE(${LOWER(@V )})
task A PUT(${V})
Lower => G => A
end`, "w x y"},
	{"a total survives passes that ended out of order", `variable V text
variable N int = 0
variable Own text
task Each foreach-loop {"over": "list", "items": ["w", "x", "y"], "variables": ["V"], "onFailure": "continue"}
task Add expression {"assignments": [{"variable": "N", "expression": "@N + 1"}]}
task Name expression {"assignments": [{"variable": "Own", "expression": "UPPER( @V )"}]}
task G GATE(${V})
task A PUT(${Own})
Add => Name => G => A
end
task End PUT(${N})
Each => End`, "W Y X 3"},
	{"a total counts passes that failed before and after adding to it", `variable V text
variable N int = 0
task Each foreach-loop {"over": "list", "items": ["w", "early", "y", "late"], "variables": ["V"], "onFailure": "continue"}
task Before GATE(${@V == \"early\" ? \"x\" : \"w\"})
task Add expression {"assignments": [{"variable": "N", "expression": "@N + 1"}]}
task After GATE(${@V == \"late\" ? \"x\" : \"w\"})
Before => Add => After
end
task End PUT(${N})
Each => End`, "4"},
	{"a row that its pass took out of the query is finished", `variable V text
task Fill {"connection": "a.db", "sql": "CREATE TABLE q AS SELECT 'w' AS v UNION SELECT 'x' UNION SELECT 'y'"}
task Each foreach-loop {"over": "rows", "connection": "a.db", "query": "SELECT v FROM q ORDER BY v", "results": [{"variable": "V"}]}
task Take {"connection": "a.db", "sql": "DELETE FROM q WHERE v = ?", "parameters": ["${V}"]}
task G GATE(${V})
task A PUT(${V})
Take => G => A
end
Fill => Each`, "w x y"},
	{"a query that claims its rows is not asked again", `variable V text
task Fill {"connection": "a.db", "sql": "CREATE TABLE q AS SELECT 'w' AS v UNION SELECT 'x' UNION SELECT 'y'"}
task Each foreach-loop {"over": "rows", "connection": "a.db", "query": "DELETE FROM q RETURNING v", "results": [{"variable": "V"}]}
task G GATE(${V})
task A PUT(${V})
G => A
end
Fill => Each`, "w x y"},
	{"a file that is gone does not refuse the run", `task Load
In flat-file-source {"connection": "in.csv"}
To database-destination {"connection": "a.db", "table": "t"}
In -> To
task Drop file-system {"operation": "delete-file", "path": "in.csv"}
task G GATE(x)
Load => Drop => G`, "1 2"},
	{"a cache is filled again without its task's other writes", `package Main
connection Known cache {"index": [{"name": "v"}]}
task Call execute-package {"package": "Child"}
task G GATE(x)
task Use
In flat-file-source {"connection": "in.csv"}
Find lookup {"connection": "Known", "keys": [{"input": "v", "reference": "v"}]}
To database-destination {"connection": "a.db", "table": "t"}
In -> Find -> To
Call => G => Use
package Child
task Fill
In flat-file-source {"connection": "in.csv"}
Keep cache-transform {"connection": "Known"}
To database-destination {"connection": "a.db", "table": "t"}
In -> Keep -> To`, "1 2 1 2"},
}

func TestAResumedRunDoesEachThingOnce(t *testing.T) {
	for _, c := range resumeCases {
		t.Run(c.name, func(t *testing.T) {
			b := setUp(t, c.sketch)
			b.Write("in.csv", "v\n1\n2\n")
			b.close("x")
			b.run(nil, flow.Failed)
			b.run(plain, flow.Failed)
			b.close()
			b.run(plain, flow.Done)
			b.expect(c.want)
			b.refused("nothing to resume")
		})
	}
}

func TestOnErrorFlowsRunForEachFailure(t *testing.T) {
	b := setUp(t, "task G GATE(x)\non-error\ntask Note PUT(e)")
	b.close("x")
	b.run(nil, flow.Failed)
	b.run(plain, flow.Failed)
	b.expect("e e")
}

func TestEachRunWritesItsLog(t *testing.T) {
	b := setUp(t, "task G GATE(x)\n"+`task Log write-log {"file": "log.csv"}`+"\nG =completion=> Log")
	b.close("x")
	b.run(nil, flow.Failed)
	b.close()
	b.run(plain, flow.Done)
	if log := b.Files()["log.csv"]; strings.Count(log, "PackageEnd") != 2 {
		t.Errorf("the log is\n%s", log)
	}
}

func TestValuesOfEveryTypeComeBack(t *testing.T) {
	for typ, value := range map[string]string{
		"text": " a\"b ", "text(3)": "", "int": "-9223372036854775808", "float": "0.30000000000000004", "decimal(38,10)": "1234567890123456789012345678.0123456789",
		"bool": "true", "bytes": "0x00ff", "date": "0001-01-01", "time": "23:59:59.9999999", "datetime": "2024-02-29 01:02:03.1234567",
		"datetimetz": "2024-02-29 01:02:03+05:45", "uuid": "123e4567-e89b-12d3-a456-426614174000",
	} {
		const seen = `PUT(${V}|${@[System::StartTime]}|${System::ExecutionInstanceGUID}|${ISNULL( @V )}|${ISNULL( @Gone )}.)`
		b := setUp(t, "variable V "+typ+" \nvariable Gone int = 1\n"+
			`task Set {"connection": "a.db", "sql": "SELECT ?, NULL", "parameters": [`+string(project.Compact(value))+`], "results": [{"variable": "V"}, {"variable": "Gone"}]}`+
			"\ntask A "+seen+"\ntask G GATE(x)\ntask B "+seen+"\nSet => A => G => B")
		b.close("x")
		b.run(nil, flow.Failed)
		b.close()
		b.run(plain, flow.Done)
		if got := b.SQL("a.db", "SELECT count(*), count(DISTINCT v) FROM t"); got != "2|1\n" {
			t.Errorf("a %s gave %s", typ, b.SQL("a.db", "SELECT v FROM t"))
		}
	}
}

// Wherever the journal ends, as after a kill, a resume either asks or knows. It asks only at a commit.
func TestEveryCutOfTheJournal(t *testing.T) {
	const sketch = `variable V text
task A PUT(a)
task Each foreach-loop {"over": "list", "items": ["b", "c"], "variables": ["V"]}
task Box sequence transaction
task B PUT(${V})
end
end
task G GATE(x)
A => Each => G`
	for cut := 3; ; cut++ {
		b := setUp(t, sketch)
		b.close("x")
		b.run(nil, flow.Failed)
		b.close()
		paths, _ := filepath.Glob(filepath.Join(b.data, "journals", "*.jsonl"))
		text, err := os.ReadFile(paths[0])
		b.must(err)
		lines := strings.SplitAfter(string(text), "\n")
		if cut == len(lines) {
			break
		}
		kept := strings.Join(lines[:cut], "")
		b.must(os.WriteFile(paths[0], []byte(kept+`{"entry":{"ev`), 0o600))
		// The table is put as it was then, with a commit that was under way standing in every other cut.
		atCommit, stands := strings.Contains(lines[cut-1], `"event":"doubt"`), cut%2 == 0
		commits := strings.Count(kept, `"event":"doubt"`)
		if atCommit && !stands {
			commits--
		}
		b.SQL("a.db", "DELETE FROM t WHERE rowid > "+string(rune('0'+commits)))
		_, err = b.start(plain)
		if doubt, asks := errors.AsType[*history.DoubtError](err); asks != atCommit {
			t.Fatalf("after %s resuming gave %v", lines[cut-1], err)
		} else if asks {
			b.run(settle(doubt.Doubts[0].Name, stands), flow.Done)
		}
		b.expect("a b c")
	}
}

func TestALoadThatCommittedPartIsNeitherRetriedNorResumedUnasked(t *testing.T) {
	b := setUp(t, `task Load
In flat-file-source {"connection": "in.csv"}
To database-destination {"connection": "a.db", "table": "gate", "commitEvery": 2}
In -> To`)
	b.document.Project.Packages[0].Tasks[0].Retry = &project.Retry{Times: 2}
	b.Write("in.csv", "v\n1\n2\nx\n")
	b.close("x")
	if warnings := enginetest.Problems(b.run(nil, flow.Failed).Problems, spec.Warning); !strings.Contains(warnings, "not tried again, because it committed 2 rows") {
		t.Errorf("the warnings are %s", warnings)
	}
	b.refused("Load: it committed 2 rows")
	b.Write("in.csv", "v\n3\n")
	b.run(settle("Load", false), flow.Done)
	if got := b.SQL("a.db", "SELECT group_concat(v) FROM gate"); got != "1,2,3\n" {
		t.Errorf("the table has %s", got)
	}
}

func TestWhatRefusesAResume(t *testing.T) {
	const sketch = "package Main\ntask Call execute-package {\"package\": \"Child\"}\npackage Child\ntask G GATE(x)\npackage Other\ntask A PUT(a)"
	for why, change := range map[string]func(*bench, *project.Project){
		"the package Main has changed":    func(_ *bench, p *project.Project) { p.Packages[0].Transaction = true },
		"the package Child has changed":   func(_ *bench, p *project.Project) { p.Packages[1].Tasks[0].Disabled = true },
		"the connection a.db has changed": func(_ *bench, p *project.Project) { p.Connections[0].Settings = []byte(`{"path": "b.db"}`) },
		"nothing to resume":               func(b *bench, _ *project.Project) { b.run(nil, flow.Done) },
		"": func(_ *bench, p *project.Project) {
			p.Packages[0].Layout, p.Packages[2].Transaction, p.Packages[1].Tasks[0].Retry = map[string]project.Point{"Call": {X: 1}}, true, &project.Retry{Times: 1}
		},
	} {
		b := setUp(t, sketch)
		b.close("x")
		b.run(nil, flow.Failed)
		b.close()
		if change(b, b.document.Project); why == "" {
			b.run(plain, flow.Done)
		} else {
			b.refused(why)
		}
	}
}

func TestAFailedTaskCanBeSettledAsDone(t *testing.T) {
	b := setUp(t, "task G GATE(x)\ntask A PUT(a)\nG => A")
	b.close("x")
	b.run(nil, flow.Failed)
	b.run(settle("G", true), flow.Done)
	b.expect("a")
}

func TestATaskThatWasRunAloneMeanwhileIsNotRepeatedUnasked(t *testing.T) {
	b := setUp(t, "task A PUT(a)\ntask G GATE(x)\ntask B PUT(b)\nA => G => B")
	b.close("x")
	b.run(nil, flow.Failed)
	b.close()
	for _, options := range []engine.Options{{Task: "A"}, {Task: "B"}, {DryRun: true}} {
		run, err := history.Default().Start(t.Context(), b.document, options, nil)
		b.must(err)
		run.Finish()
	}
	b.refused("guessing. B: it has been run since")
	b.run(settle("B", true), flow.Done)
	b.expect("a a b")
}

func TestAProcedureThatCommittedBeforeItFailedIsInDoubt(t *testing.T) {
	b := &bench{Folder: enginetest.NewOn(t, enginetest.Postgres), t: t}
	t.Setenv(history.FolderVariable, t.TempDir())
	b.SQL("a.db", "CREATE TABLE t(v text); CREATE PROCEDURE half() LANGUAGE plpgsql AS $$ BEGIN INSERT INTO t VALUES ('a'); COMMIT; RAISE 'no'; END $$")
	b.document = b.Flow(`task Call {"connection": "a.db", "sql": "CALL half()"}`)
	b.document.Path, b.document.Project.Packages[0].Tasks[0].Retry = b.Path("p.sluice.json"), &project.Retry{Times: 1}
	outcome := b.run(nil, flow.Failed).Task("Call").Outcome()
	b.refused("Call: part of its work stands")
	if b.expect("a"); strings.Contains(outcome, "changed nothing") {
		t.Errorf("the task %s", outcome)
	}
}
