//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"sluice/engine/enginetest/dbtest"
)

// underWay starts a run that spills, and returns once its log has begun.
func (s *site) underWay() (process *exec.Cmd, wait func() (log string)) {
	process = s.command(confinement{}, "run", s.project(), "--memory", "1KiB", "--log", "json")
	pipe, err := process.StderrPipe()
	must(s.t, err)
	must(s.t, process.Start())
	lines := bufio.NewReader(pipe)
	_, err = lines.Peek(1)
	must(s.t, err)
	return process, func() string {
		log, _ := io.ReadAll(lines)
		_ = process.Wait()
		return string(log)
	}
}

// interrupt sends a signal to loads of every kind of target, each at a random share of the time that the last whole one took.
func interrupt(t *testing.T, signal os.Signal, times int, check func(s *site, status int, before, after map[string]string)) {
	const lanes, rows = 2, 300
	if raceDetector {
		times /= 10
	}
	for lane := range uint64(lanes) {
		t.Run(fmt.Sprint("seed ", lane), func(t *testing.T) {
			t.Parallel()
			s, random := loading(t, dbtest.Postgres(t), append([]string{"server"}, localTargets...)...), rand.New(rand.NewPCG(lane, 9))
			// whole is the next run, which must succeed and clear up.
			whole := func(value string) time.Duration {
				want := s.supply(rows, value)
				process, wait := s.underWay()
				started := time.Now()
				log, took := wait(), time.Since(started)
				if !process.ProcessState.Success() {
					t.Fatalf("the next run failed:\n%s", log)
				}
				s.holds(want)
				return took
			}
			took, tally := whole("whole"), map[string]int{}
			for done := 0; done < times/lanes; {
				s.Write("out/log.csv", "k,v\n0,old\n")
				before, after := s.contents(), s.supply(rows, fmt.Sprint("cut ", done))
				process, wait := s.underWay()
				time.Sleep(time.Duration(random.Float64() * float64(took)))
				must(t, process.Process.Signal(signal))
				if wait(); !process.ProcessState.Success() || signal != os.Kill {
					done++
				}
				changed := 0
				for target, got := range s.contents() {
					if got == after[target] {
						changed++
					} else if got != before[target] {
						t.Fatalf("%s is neither as before nor as after: %q", target, got)
					}
				}
				tally[fmt.Sprintf("%d changed, leftovers %t", changed, s.leftovers() != nil)]++
				check(s, process.ProcessState.ExitCode(), before, after)
				took = whole(fmt.Sprint("next ", done))
			}
			t.Log(tally)
		})
	}
}

func TestAKillAtAnyMomentLeavesEachTargetWholeAndTheNextRunClearsUp(t *testing.T) {
	interrupt(t, os.Kill, 100, func(*site, int, map[string]string, map[string]string) {})
}

func TestAStopAtAnyMomentChangesAllTargetsOrNoneAndLeavesNothing(t *testing.T) {
	interrupt(t, syscall.SIGTERM, 30, func(s *site, status int, before, after map[string]string) {
		switch status {
		case exitStopped:
			s.holds(before)
		case exitSucceeded:
			s.holds(after)
		default:
			s.t.Fatalf("the exit status is %d", status)
		}
	})
}

// blocked starts a run, and returns the pid of its session once that waits for a lock amid its load.
func (s *site) blocked() (process *exec.Cmd, wait func() string, pid int, unblock func()) {
	s.server.SQL(`CREATE OR REPLACE FUNCTION halt() RETURNS trigger AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END' LANGUAGE plpgsql;
		CREATE OR REPLACE TRIGGER halt BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.k = 200) EXECUTE FUNCTION halt(); SELECT pg_advisory_lock(1)`)
	process, wait = s.underWay()
	for pid == 0 {
		time.Sleep(2 * time.Millisecond)
		_, _ = fmt.Sscan(s.server.SQL("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"), &pid)
	}
	return process, wait, pid, func() { s.server.SQL("SELECT pg_advisory_unlock_all()") }
}

func TestAnotherRunClearsTheFilesOfADeadRunAndNotOfALiveOne(t *testing.T) {
	t.Parallel()
	s := loading(t, dbtest.Postgres(t), "server", "out/new.csv", "out/book.xlsx")
	s.Write("other.sluice.json", string(s.Flow(`In flat-file-source {"connection": "in.csv"}
Out flat-file-destination {"connection": "out/other.csv"}
In -> Out`).Project.Encode()))
	other := func() { s.expect(confinement{}, exitSucceeded, "Succeeded", "run", s.Path("other.sluice.json")) }

	after := s.supply(300, "lives")
	process, wait, _, unblock := s.blocked()
	staged := strings.Join(slices.Sorted(slices.Values(s.leftovers())), " ")
	if !strings.Contains(staged, "out/.sluice-") || !strings.Contains(staged, "$TMPDIR/") {
		t.Fatalf("the waiting run has only %s", staged)
	}
	if other(); strings.Join(slices.Sorted(slices.Values(s.leftovers())), " ") != staged {
		t.Errorf("of %s, %s are left", staged, s.leftovers())
	}
	unblock()
	if log := wait(); !process.ProcessState.Success() {
		t.Fatal(log)
	}
	s.holds(after)

	s.supply(300, "dies")
	process, wait, _, unblock = s.blocked()
	must(t, process.Process.Kill())
	wait()
	unblock()
	// The lock against overlap is left to the next run of its own package.
	if other(); len(s.leftovers()) != 1 || !strings.HasPrefix(s.leftovers()[0], ".sluice-lock-") {
		t.Errorf("%q are left", s.leftovers())
	}
}

func TestAServerKilledAmidALoad(t *testing.T) {
	t.Parallel()
	server, crash := dbtest.FragilePostgres(t)
	s := loading(t, server, append([]string{"server"}, localTargets...)...)
	before, after := s.contents(), s.supply(300, "second")
	process, wait, pid, _ := s.blocked()
	crash(pid)
	if log := wait(); process.ProcessState.ExitCode() != exitFailed || !strings.Contains(log, "was lost, so the server rolls back") {
		t.Errorf("the run ended with %v:\n%s", process.ProcessState, log)
	}
	s.holds(before)
	s.succeed(after)
}
