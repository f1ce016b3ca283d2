package history_test

import (
	"os"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/project"
)

// onEachDatabase is enginetest.OnEach for tests that set the history's folder, and so cannot run side by side.
func onEachDatabase(t *testing.T, test func(t *testing.T, b *bench)) {
	for _, backend := range enginetest.Backends {
		t.Run(backend.Kind, func(t *testing.T) {
			b := &bench{Folder: enginetest.NewOn(t, backend), t: t, data: t.TempDir()}
			t.Setenv(history.FolderVariable, b.data)
			b.SQL("a.db", `CREATE TABLE sale(id INTEGER PRIMARY KEY, amount INTEGER); CREATE TABLE gate(v INTEGER PRIMARY KEY);
				CREATE TABLE reject(id TEXT, amount CHAR(9), origin TEXT, seen DATETIME); INSERT INTO reject(id, amount) VALUES ('2', 'x')`)
			test(t, b)
		})
	}
}

func (b *bench) draw(sketch string) {
	b.document = b.Flow(sketch)
	b.document.Path = b.Path("p.sluice.json")
}

func (b *bench) expectRows(query, want string) {
	b.t.Helper()
	if got := strings.Join(strings.Fields(b.SQL("a.db", query)), " "); got != want {
		b.t.Errorf("%s gives %q; want %q", query, got, want)
	}
}

// rejecting fails above two rejects. It lacks the kind and the first settings of their destination.
const rejecting = `task Load
In flat-file-source {"connection": "in.csv"}
Convert derived-column {"columns": [{"name": "amount", "expression": "(DT_I4)amount"}], "onError": "redirect"}
Stamp derived-column {"columns": [{"name": "seen", "expression": "GETDATE()"}]}
Sale database-destination {"connection": "a.db", "table": "sale"}
Reject DESTINATION, "keepRows": true, "columns": [{"input": "id"}, {"input": "amount"}, {"input": "ErrorOrigin", "target": "origin"}, {"input": "seen"}]}
In -> Convert -> Sale
Convert:error -> Stamp {"failAboveRows": 2}
Stamp -> Reject
`

var intoTable = strings.Replace(rejecting, "DESTINATION", `database-destination {"connection": "a.db", "table": "reject"`, 1)

const rejectedIDs = "SELECT id FROM reject ORDER BY id"

// failTwiceAndMend rejects 1, 2, 2 and 3, then 2, 2, 3 and 5 on other lines, and in the end 2 and 5.
func (b *bench) failTwiceAndMend() {
	b.t.Helper()
	b.Write("in.csv", "id,amount\n1,x\n2,x\n2,x\n3,x\n4,4\n")
	b.run(nil, flow.Failed)
	b.Write("in.csv", "id,amount\n2,x\n2,x\n3,x\n4,4\n5,x\n")
	if kept := b.run(plain, flow.Failed).Task("Load").KeptRows(); kept != 4 {
		b.t.Errorf("%d rows are said to be kept", kept)
	}
	b.Write("in.csv", "id,amount\n3,3\n4,4\n5,x\n2,x\n")
	b.run(plain, flow.Done)
	b.expectRows("SELECT id FROM sale ORDER BY id", "3 4")
}

func TestAResumedRunEndsWithEachRejectOnce(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, b *bench) {
		b.draw(intoTable)
		b.failTwiceAndMend()
		// One 2 is an earlier night's.
		b.expectRows(rejectedIDs, "1 2 2 2 3 5")
	})
}

func TestAResumedRunAppendsEachRejectOnceToAFile(t *testing.T) {
	for kind, settings := range map[string]string{"flat-file": `{"connection": "rejects.csv"`, "excel": `{"connection": "rejects.xlsx", "table": "Bad"`} {
		b := setUp(t, strings.Replace(rejecting, "DESTINATION", kind+"-destination "+settings+`, "mode": "append"`, 1))
		b.SQL("a.db", "CREATE TABLE sale(id INTEGER, amount INTEGER)")
		b.failTwiceAndMend()
		b.Succeed(b.Flow("In "+kind+"-source "+settings+`}
To database-destination {"connection": "a.db", "table": "t", "columns": [{"input": "id", "target": "v"}]}
In -> To`), engine.Options{})
		b.expect("1 2 2 3 5")
	}
}

func TestRejectsThatWereClearedMeanwhileAreWrittenAgain(t *testing.T) {
	b := setUp(t, strings.Replace(rejecting, "DESTINATION", `flat-file-destination {"connection": "rejects.csv", "mode": "append"`, 1))
	b.SQL("a.db", "CREATE TABLE sale(id INTEGER, amount INTEGER)")
	b.Write("in.csv", "id,amount\n1,x\n2,x\n3,x\n")
	b.run(nil, flow.Failed)
	b.must(os.Remove(b.Path("rejects.csv")))
	b.Write("in.csv", "id,amount\n1,x\n")
	if report := b.run(plain, flow.Done); len(report.Problems) > 0 || !strings.Contains(b.Files()["rejects.csv"], "\n1,x,") {
		t.Errorf("the run has the problems %v, and left %q", report.Problems, b.Files()["rejects.csv"])
	}
}

func TestATransactionThatClearsItsRejectsWritesThemAgain(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, b *bench) {
		b.draw("task Box sequence transaction\n" + `task Clear {"connection": "a.db", "sql": "DELETE FROM reject WHERE id = '1'"}` + "\n" + intoTable +
			`task Gate {"connection": "a.db", "sql": "INSERT INTO gate VALUES (1)"}` + "\nClear => Load => Gate\nend")
		b.SQL("a.db", "INSERT INTO gate VALUES (1)")
		b.Write("in.csv", "id,amount\n1,x\n3,x\n4,4\n")
		b.run(nil, flow.Failed)
		b.run(plain, flow.Failed)
		b.expectRows(rejectedIDs, "1 2 3")
		b.SQL("a.db", "DELETE FROM gate")
		b.run(plain, flow.Done)
		b.expectRows(rejectedIDs, "1 2 3")
		b.expectRows("SELECT id FROM sale", "4")
	})
}

func TestAnUnansweredCommitIsNeitherRetriedNorResumedUnasked(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, b *bench) {
		proxy := b.Server("a.db").Proxy()
		b.draw(intoTable + `task Close {"connection": "a.db", "sql": "INSERT INTO gate VALUES (1)"}` + "\nLoad => Close")
		b.document.Project.Connection("a.db").Settings = proxy.Settings()
		b.document.Project.Packages[0].Task("Load").Retry = &project.Retry{Times: 1}
		b.Write("in.csv", "id,amount\n1,x\n4,4\n")
		proxy.SwallowCommit()
		if outcomes := enginetest.Outcomes(b.run(nil, flow.Failed)); outcomes != "unknown\n" {
			t.Errorf("the outcomes are %q", outcomes)
		}
		b.refused("went unanswered")
		b.run(settle("Load", true), flow.Done)
		b.expectRows("SELECT (SELECT count(*) FROM sale), (SELECT count(*) FROM gate)", "1|1")
		b.expectRows(rejectedIDs, "1 2")
	})
}

func TestALoopOverFilesResumesOnEveryDatabase(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, b *bench) {
		b.draw(`variable File text
connection in.csv {"path": "${File}"}
task Each foreach-loop {"folder": "inbox", "mask": "*.csv", "pathVariable": "File"}
` + intoTable + `task Move file-system {"operation": "move-file", "path": "${File}", "destination": "archive/"}
Load => Move
end`)
		b.Write("inbox/a.csv", "id,amount\n1,1\n7,x\n")
		b.Write("inbox/b.csv", "id,amount\n7,x\n1,1\n8,x\n")
		b.Write("inbox/c.csv", "id,amount\n7,x\n3,3\n")
		b.Write("archive/b.csv", "in the way")
		b.run(nil, flow.Failed)
		b.Write("inbox/b.csv", "id,amount\n7,x\n2,2\n8,x\n")
		b.run(plain, flow.Failed)
		b.must(os.Remove(b.Path("archive/b.csv")))
		b.run(plain, flow.Done)
		b.expectRows("SELECT id FROM sale ORDER BY id", "1 2 3")
		b.expectRows(rejectedIDs, "2 7 7 7 8")
	})
}
