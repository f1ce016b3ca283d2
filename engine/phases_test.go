package engine_test

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// trapped has written to each kind of target by the time that its traps' stage starts. Its other task has it run in a goroutine of its own.
const trapped = `connection out.caw {"index": [{"name": "k"}]}
task Load
Early flat-file-source {"connection": "in.csv", "columns": [{"name": "k", "type": "int"}]}
Waits row-sampling
Cache cache-transform {"connection": "out.caw"}
Table database-destination {"connection": "a.db", "table": "t"}
File flat-file-destination {"connection": "out.csv", "mode": "append"}
Book excel-destination {"connection": "out.xlsx"}
Early -> Cache -> Table
Cache -> File
Cache -> Book
Cache -> Waits
Source trap-source
Trap trap
Late database-destination {"connection": "a.db", "table": "t"}
Source -> Trap -> Late
task Beside sequence
end`

// eventually waits for something that is bound to become so, unless there is a leak.
func eventually(so func() bool) bool {
	const attempts = 5000
	for range attempts {
		if so() {
			return true
		}
		time.Sleep(2 * time.Millisecond)
	}
	return false
}

func openFiles() int {
	entries, _ := os.ReadDir("/dev/fd")
	return len(entries)
}

func TestAStopOrAPanicInAnyPhaseChangesNothingAndLeaksNothing(t *testing.T) {
	for _, backend := range []*enginetest.Backend{enginetest.SQLite, enginetest.Postgres} {
		t.Run(backend.Kind, func(t *testing.T) {
			f, temp := enginetest.NewOn(t, backend), privateTemp(t)
			f.SQL("a.db", "CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (0)")
			f.Write("in.csv", "k\n2\n3\n")
			f.Write("out.csv", "k\n0\n")
			var at string
			var act func()
			enginetest.SetTraps(t, func(phase string) {
				if phase == at {
					act()
				}
			})
			document, options := f.Flow(trapped), engine.Options{Memory: 1}
			f.Succeed(document, options)
			before, goroutines, files := f.State(), runtime.NumGoroutine(), openFiles()
			for _, at = range enginetest.Phases {
				for _, want := range []flow.State{flow.Stopped, flow.Failed} {
					ctx, stop := context.WithCancel(t.Context())
					if act = stop; want == flow.Failed {
						act = func() { panic("sprung in " + at) }
					}
					run, err := document.Start(ctx, options)
					if err != nil {
						t.Fatal(err)
					}
					report := run.Wait()
					said := enginetest.Problems(report.Problems, spec.Error)
					reported := strings.Contains(said, "a fault in Sluice itself; please report it: sprung in "+at) && strings.Contains(said, "trap.go")
					if stop(); report.Status != want || reported != (want == flow.Failed) {
						t.Errorf("in %s the run %s, and should have %s:\n%s", at, report.Status, want, said)
					}
					f.Unchanged(before)
					if left, _ := os.ReadDir(temp.Root); len(left) > 0 {
						t.Fatalf("%s in %s, it left %v", want, at, left)
					}
					if !eventually(func() bool { return runtime.NumGoroutine() <= goroutines && openFiles() <= files }) {
						_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
						t.Fatalf("%s in %s, it left %d goroutines and %d open files", want, at, runtime.NumGoroutine()-goroutines, openFiles()-files)
					}
					const sessions = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
					if backend == enginetest.Postgres && !eventually(func() bool { return f.SQL("a.db", sessions) == "1\n" }) {
						t.Fatalf("%s in %s, it left a session", want, at)
					}
				}
			}
			at = ""
			if f.Succeed(document, options); f.SQL("a.db", "SELECT count(*) FROM t") != "7\n" {
				t.Errorf("after two whole runs the table has\n%s", f.SQL("a.db", "SELECT * FROM t"))
			}
		})
	}
}
