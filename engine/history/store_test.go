package history_test

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/project"
)

func (b *bench) statuses() (all string) {
	b.t.Helper()
	runs, err := history.Default().List(b.t.Context(), history.Filter{})
	b.must(err)
	for _, run := range runs {
		all += string(run.Status) + " "
	}
	return strings.TrimSpace(all)
}

func (b *bench) warned(text string) {
	b.t.Helper()
	if err := errors.Join(b.troubles...); err == nil || !strings.Contains(err.Error(), text) {
		b.t.Errorf("the troubles are %v; want %q", err, text)
	}
}

// inHistory runs SQL on a connection to the history, which stays open until the test or the caller closes it.
func (b *bench) inHistory(statement string) *sql.DB {
	b.t.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(b.data, "history.db"))
	b.must(err)
	b.t.Cleanup(func() { _ = db.Close() })
	_, err = db.ExecContext(b.t.Context(), statement)
	b.must(err)
	return db
}

func TestARunComesBackAsItWas(t *testing.T) {
	b := setUp(t, `task Box sequence
task Load
In flat-file-source {"connection": "in.csv"}
To database-destination {"connection": "a.db", "table": "t"}
In -> To
task G GATE(x)
end`)
	b.Write("in.csv", "v\n1\n2\n")
	b.close("x")
	report := b.run(nil, flow.Failed)
	run, err := history.Default().Get(t.Context(), 1)
	b.must(err)
	if string(run.Report.Archive()) != string(report.Archive()) || run.Report.RowsRead() != 2 || len(run.Report.Task("Load").Paths) == 0 {
		t.Errorf("the report is %s; want %s", run.Report.Archive(), report.Archive())
	}
	if run.Rows != 2 || !strings.HasPrefix(run.Error, "G: ") || !run.RanAs(b.document) || len(b.troubles) > 0 {
		t.Errorf("the run is %+v, with the troubles %v", run, b.troubles)
	}
}

func TestALockedHistoryCatchesUpAndMisleadsNoResume(t *testing.T) {
	b := setUp(t, "task A PUT(a)\ntask G GATE(x)\nA => G")
	b.close("x")
	b.run(nil, flow.Failed)
	b.close()
	locker := b.inHistory("BEGIN EXCLUSIVE")
	b.run(plain, flow.Done)
	b.warned("will be added to the history later")
	b.refused("nothing to resume")
	b.must(locker.Close())
	if got := b.statuses(); got != "succeeded failed" {
		t.Errorf("the runs are %s", got)
	}
}

func TestADamagedHistoryIsSetAside(t *testing.T) {
	b := setUp(t, "task A PUT(a)")
	b.run(nil, flow.Done)
	b.must(os.WriteFile(filepath.Join(b.data, "history.db"), []byte(strings.Repeat("junk", 2000)), 0o600))
	if _, err := history.Default().List(t.Context(), history.Filter{}); err == nil {
		t.Error("junk was listed")
	}
	b.run(nil, flow.Done)
	if b.warned("history.db.damaged"); b.statuses() != "succeeded" {
		t.Errorf("the runs are %s", b.statuses())
	}
}

func TestARunNeedsNoHistory(t *testing.T) {
	b := setUp(t, "task A PUT(a)\ntask G GATE(x)\nA => G")
	b.must(os.WriteFile(b.data, nil, 0o600))
	b.close("x")
	b.run(nil, flow.Failed)
	b.warned("this run is not in the history")
	b.warned("this run cannot be resumed")
	b.refused("is not on record")
	b.close()
	for _, folder := range []string{"off", ""} {
		t.Setenv(history.FolderVariable, folder)
		if b.run(nil, flow.Done); len(b.troubles) > 0 {
			t.Errorf("with the folder %q the troubles are %v", folder, b.troubles)
		}
		b.refused("turned off")
	}
	b.expect("a a a")
}

func TestOldRunsArePruned(t *testing.T) {
	b := setUp(t, "task A PUT(a)")
	b.run(nil, flow.Done)
	b.inHistory("UPDATE run SET started = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-91 days')")
	for _, c := range []struct {
		days string
		runs int
	}{{"0", 2}, {"soon", 3}, {"92", 4}, {"", 4}} {
		t.Setenv(history.DaysVariable, c.days)
		if b.run(nil, flow.Done); len(strings.Fields(b.statuses())) != c.runs {
			t.Errorf("with %q days the runs are %s", c.days, b.statuses())
		}
	}
}

func TestOldJournalsArePrunedByARunOfAnyProject(t *testing.T) {
	for days, resumable := range map[time.Duration]bool{89: true, 91: false} {
		b := setUp(t, "task G GATE(x)")
		b.close("x")
		b.run(nil, flow.Failed)
		b.close()
		paths, _ := filepath.Glob(filepath.Join(b.data, "journals", "*.jsonl"))
		b.must(os.Chtimes(paths[0], time.Time{}, time.Now().Add(-days*24*time.Hour)))
		failed := b.document
		b.document.Path = b.Path("other.sluice.json")
		b.run(nil, flow.Done)
		_, err := history.Default().Resumable(failed, failed.Project.Packages[0].Name)
		if left, _ := os.ReadDir(filepath.Join(b.data, "journals")); (err == nil) != resumable || (len(left) > 0) != resumable {
			t.Errorf("after %d days resuming gives %v, and the journals are %v", days, err, left)
		}
	}
}

func TestTheHistoryIsPrivateAndHasNoSecret(t *testing.T) {
	b := setUp(t, `variable Url text
task Set expression {"assignments": [{"variable": "Url", "expression": "\"key:\" + @apiToken"}]}
task G GATE(${apiToken})
task A PUT(${Url})
Set => G => A`)
	b.document.Project.Parameters = []project.Parameter{{Name: "apiToken"}, {Name: "link"}}
	b.document.Arguments = map[string]string{"apiToken": "hunter2", "link": "ftp://me:swordfish@host"}
	b.close("hunter2")
	b.run(nil, flow.Failed)
	b.expectPrivate("hunter2", "swordfish")
	b.document.Arguments = nil
	b.refused("give apiToken and link again")
	b.document.Arguments = map[string]string{"apiToken": "renewed", "link": "ftp://me:other@host"}
	report := b.run(plain, flow.Done)
	if b.expect("key:renewed"); report.Task("Set").Earlier != 1 {
		t.Errorf("the tasks are %s", enginetest.Tasks(report))
	}
}

func TestASecretInAPathIsNotInTheHistory(t *testing.T) {
	b := setUp(t, `connection From flat-file {"path": "in-${token}.csv"}
connection Rejects flat-file {"path": "out-${token}.csv"}
task Copy file-system {"path": "in.csv", "destination": "in-${token}.csv"}
task Box sequence transaction
task Load
In flat-file-source {"connection": "From"}
To flat-file-destination {"connection": "Rejects", "keepRows": true}
In -> To
task G GATE(x)
Load => G
end
task Again
In flat-file-source {"connection": "From"}
To flat-file-destination {"connection": "Rejects", "mode": "append"}
In -> To
Copy => Box
Box =completion=> Again`)
	b.document.Project.Parameters, b.document.Arguments = []project.Parameter{{Name: "token"}}, map[string]string{"token": "hunter2"}
	b.Write("in.csv", "v\n1\n")
	b.close("x")
	if report := b.run(nil, flow.Failed); report.Task("Load").KeptRows() != 1 {
		t.Errorf("the tasks are %s", enginetest.Tasks(report))
	}
	b.expectPrivate("hunter2")
	b.close()
	b.run(plain, flow.Done)
}

// expectPrivate checks that only the user can read the history's files, and that none has any of the secrets.
func (b *bench) expectPrivate(secrets ...string) {
	b.t.Helper()
	b.must(filepath.WalkDir(b.data, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			b.t.Errorf("%s has the mode %s", path, info.Mode())
		}
		content, _ := os.ReadFile(path)
		for _, secret := range secrets {
			if strings.Contains(string(content), secret) {
				b.t.Errorf("%s has the secret %s", path, secret)
			}
		}
		return err
	}))
}
