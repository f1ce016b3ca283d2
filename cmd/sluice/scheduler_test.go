//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"sluice/engine/enginetest"
	"sluice/engine/history"
	"sluice/project"
)

// nightly loads in.csv in a transaction, and then runs ${last}. With waits, a failure of that waits an hour for its retry.
func nightly(t *testing.T, waits bool) (f enginetest.Folder, path string) {
	f = enginetest.New(t)
	f.Write("in.csv", "id,name\n1,oak\nx,elm\n")
	f.SQL("shop.db", "CREATE TABLE sale(id INTEGER PRIMARY KEY, name TEXT)")
	p := f.Flow(`variable Id int = 1
task Box sequence transaction
task Load
In flat-file-source {"connection": "in.csv", "columns": [{"name": "id", "type": "int"}, {"name": "name"}], "onError": "redirect"}
Sale database-destination {"connection": "shop.db", "table": "sale"}
Bad flat-file-destination {"connection": "bad.csv", "mode": "append", "keepRows": true}
In -> Sale
In:error -> Bad
task Last {"connection": "shop.db", "sql": "INSERT INTO sale\nVALUES (?, 'last')", "parameters": ["${last}"]}
Load => Last
end`).Project
	p.Parameters = []project.Parameter{{Name: "last", Type: "int", Default: &project.Literal{Text: "1"}}}
	if p.Packages[0].Task("Box").Retry = (&project.Retry{Times: 1}); waits {
		p.Packages[0].Task("Last").Retry = &project.Retry{Times: 1, DelaySeconds: 3600}
	}
	f.Write("nightly.sluice.json", string(p.Encode()))
	return f, f.Path("nightly.sluice.json")
}

// TestProgram is the program itself, for the tests that start a process.
func TestProgram(t *testing.T) {
	if flag.NArg() == 0 {
		t.Skip("it is run by other tests")
	}
	os.Args = append([]string{"sluice"}, flag.Args()...)
	main()
}

// startWaiting starts a run with an empty environment, as cron would, and returns once it has loaded its rows and waits.
func startWaiting(t *testing.T, path string) (process *exec.Cmd, wait func() int) {
	process = exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestProgram$", "--", "run", path, "--log", "json")
	process.Env = []string{history.FolderVariable + "=" + os.Getenv(history.FolderVariable)}
	log, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), "trying again"); {
		if !lines.Scan() {
			t.Fatal("the run ended before it waited")
		}
	}
	return process, func() int {
		_, _ = io.Copy(io.Discard, log)
		_ = process.Wait()
		return process.ProcessState.ExitCode()
	}
}

func TestOverlapAndSignals(t *testing.T) {
	f, path := nightly(t, true)
	before := f.State()
	// Under nohup, the program would otherwise start with SIGHUP ignored.
	_, restore := signal.NotifyContext(t.Context(), syscall.SIGHUP)
	defer restore()
	for _, stop := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		process, wait := startWaiting(t, path)
		expect(t, exitBusy, "another run is under way", "run", path)
		if err := process.Process.Signal(stop); err != nil {
			t.Fatal(err)
		}
		if status := wait(); status != exitStopped {
			t.Errorf("after %s the exit status is %d", stop, status)
		}
		f.Unchanged(before)
	}
}

func TestAKilledRunHoldsNoLock(t *testing.T) {
	f, path := nightly(t, true)
	process, wait := startWaiting(t, path)
	if err := process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	wait()
	expect(t, exitSucceeded, "Succeeded", "run", path, "--param", "last=2")
	if got := f.SQL("shop.db", "SELECT id FROM sale"); got != "1\n2\n" {
		t.Errorf("sale has %q", got)
	}
}

func TestTimeLimit(t *testing.T) {
	f, path := nightly(t, true)
	before := f.State()
	expect(t, exitTimedOut, "the run was stopped at its time limit of 200ms", "run", path, "--time-limit", "200ms")
	expect(t, exitInvalid, "must be more than zero", "run", path, "--time-limit", "0")
	f.Unchanged(before)
	expect(t, exitSucceeded, "Succeeded", "run", path, "--time-limit", "1h", "--param", "last=2")
}

func TestJSONLog(t *testing.T) {
	f, path := nightly(t, false)
	events := func(status int, args ...string) (found []map[string]any) {
		var out, log strings.Builder
		if got := (console{out: &out, err: &log}).main(t.Context(), append([]string{"run", "--log", "json"}, args...)); got != status || out.Len() > 0 {
			t.Fatalf("status %d, and the output %q", got, out.String())
		}
		for line := range strings.Lines(log.String()) {
			var each map[string]any
			if err := json.Unmarshal([]byte(line), &each); err != nil || each["time"] == nil || each["level"] == nil || each["message"] == nil {
				t.Fatalf("the line %q: %v", line, err)
			}
			found = append(found, each)
		}
		if last := found[len(found)-1]; last["event"] != "end" || last["exitStatus"] != float64(status) {
			t.Errorf("the last line is %v", last)
		}
		return found
	}
	all := string(project.Compact(events(exitFailed, path)))
	for _, want := range []string{`"event":"start"`, `"row":"?1 = 1","sql":"INSERT INTO sale\nVALUES (?, 'last')","task":"Last"`, `"kept":[{"component":"Bad","rows":1,`} {
		if !strings.Contains(all, want) {
			t.Errorf("the log lacks %s:\n%s", want, all)
		}
	}
	if got := strings.Count(f.Read("bad.csv"), "elm"); got != 1 {
		t.Errorf("two attempts kept the reject %d times", got)
	}
	events(exitInvalid, f.Path("missing.sluice.json"))
}

func TestQuietOutput(t *testing.T) {
	f, path := nightly(t, false)
	if _, printed := call(t.Context(), "run", path); strings.Contains(printed, "note:") || !strings.Contains(printed, "SQL: INSERT INTO sale VALUES (?, 'last') Row: ?1 = 1") {
		t.Errorf("without a terminal it printed %q", printed)
	}
	expect(t, exitFailed, "note: Load › Bad: kept 1 row", "run", path, "--verbose")
	expect(t, exitFailed, "Last: failed", "run", path, "--quiet")
	if status, printed := call(t.Context(), "run", path, "--quiet", "--param", "last=2"); status != exitSucceeded || printed != "" {
		t.Errorf("a quiet success gave %d and %q", status, printed)
	}
	expect(t, exitFailed, "SQL: INSERT INTO `sale` (`id`, `name`) VALUES (?, ?) Row: id = 1, name = \"oak\"", "run", path)

	f.Write("users.csv", "id,password\nx,sesame\n")
	users := f.Flow(`In flat-file-source {"connection": "users.csv", "columns": [{"name": "id", "type": "int"}, {"name": "password"}]}`).Project
	f.Write("users.sluice.json", string(users.Encode()))
	expect(t, exitFailed, "it is not a number Data flow: failed", "run", f.Path("users.sluice.json"))
	users = f.Flow(`In flat-file-source {"connection": "users.csv"}
Sale database-destination {"connection": "shop.db", "table": "sale", "columns": [{"input": "id", "target": "id"}]}
In -> Sale`).Project
	f.Write("users.sluice.json", string(users.Encode()))
	expect(t, exitFailed, `Row: id = "x", password = …`, "run", f.Path("users.sluice.json"))

	p := f.Flow(`task Add {"connection": "shop.db", "sql": "CREATE USER ann PASSWORD 'open''sesame'"}`).Project
	f.Write("user.sluice.json", string(p.Encode()))
	expect(t, exitFailed, "SQL: CREATE USER ann PASSWORD '…'", "run", f.Path("user.sluice.json"))
}
