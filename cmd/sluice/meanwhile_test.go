//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestARewriteDoesNotLoseWhatWasAppendedSinceItsRead(t *testing.T) {
	t.Parallel()
	const rewrite = `In flat-file-source {"connection": "q.csv"}
Copies multicast
File flat-file-destination {"connection": "q.csv"}
Table database-destination {"connection": "a.db", "table": "t"}
In -> Copies -> File
Copies -> Table
`
	const read = `In flat-file-source {"connection": "q.csv"}` + "\n"
	const overwrite = `In flat-file-source {"connection": "in.csv"}
File flat-file-destination {"connection": "q.csv"}
In -> File
`
	const appends, moves, refusal = "echo theirs >> q.csv", "mv q.csv done.csv", "q.csv: another program changed it meanwhile"
	for name, c := range map[string]struct{ first, program, last, printed, want string }{
		"after the write":     {rewrite, appends, read, refusal, "v\nold\ntheirs\n"},
		"before the write":    {read, appends, overwrite, refusal, "v\nold\ntheirs\n"},
		"read only":           {read, appends, read, "Succeeded", "v\nold\ntheirs\n"},
		"never read":          {overwrite, appends, overwrite, "Succeeded", "v\nnew\n"},
		"moved away and made": {read, moves, overwrite, "Succeeded", "v\nnew\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.Write("q.csv", "v\nold\n")
			s.Write("in.csv", "v\nnew\n")
			s.SQL("a.db", "CREATE TABLE t (v TEXT)")
			s.sketch(fmt.Sprintf(`task Box sequence transaction
task First
%stask Other execute-process {"program": "sh", "arguments": ["-c", %q]}
task Last
%sFirst => Other
Other => Last
end`, c.first, c.program, c.last))
			if _, printed := call(t.Context(), "run", s.project()); !strings.Contains(printed, c.printed) {
				t.Errorf("it printed %s", printed)
			}
			if got := s.Read("q.csv") + s.SQL("a.db", "SELECT v FROM t"); got != c.want {
				t.Errorf("the file and table have %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnLinuxAProgramDiesWithAKilledRun(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	must(t, syscall.Mkfifo(s.Path("alive"), 0o600))
	// The pipe ends when the program does.
	s.sketch(`task Job execute-process {"program": "sh", "arguments": ["-c", "exec 3> alive; sleep 5 3>&-; echo survived >&3"]}`)
	run := s.command(confinement{}, "run", s.project())
	must(t, run.Start())
	pipe, err := os.Open(s.Path("alive"))
	must(t, err)
	must(t, run.Process.Kill())
	_ = run.Wait()
	if said, err := io.ReadAll(pipe); err != nil || len(said) > 0 {
		t.Errorf("the program said %q (%v)", said, err)
	}
	must(t, pipe.Close())
}
