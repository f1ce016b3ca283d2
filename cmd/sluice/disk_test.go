//go:build linux

package main

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// nearlyFull leaves room for the history.
var nearlyFull = confinement{FileBytes: 256 << 10}

// bulky is a value of which a hundred outgrow that room, even in a zip file, which sees no repeats that far apart.
func bulky() string {
	const longestCell = 32_767
	value := make([]byte, longestCell)
	_, _ = rand.NewChaCha8([32]byte{}).Read(value)
	return hex.EncodeToString(value)[:longestCell]
}

func TestAFullDiskFailsTheRunAndChangesNothing(t *testing.T) {
	for _, target := range localTargets {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			s := loading(t, nil, target)
			before, after := s.contents(), s.supply(100, bulky())
			if printed := s.expect(nearlyFull, exitFailed, s.Path(target)+": ", "run", s.project()); strings.Contains(printed, "arrow") {
				t.Errorf("the error is in a library's words: %s", printed)
			}
			s.holds(before)
			s.succeed(after)
		})
	}
	t.Run("spill", func(t *testing.T) {
		t.Parallel()
		s := loading(t, nil, localTargets...)
		before := s.contents()
		s.supply(100, bulky())
		s.expect(nearlyFull, exitFailed, "cannot keep waiting rows in "+s.temp+": file too large", "run", s.project(), "--memory", "1KiB")
		s.holds(before)
	})
}

func TestAFullDiskForTheHistoryDoesNotFailTheLoad(t *testing.T) {
	t.Parallel()
	s := loading(t, nil, "out/new.csv", "out/log.csv")
	after := s.supply(3, "second")
	s.expect(confinement{FileBytes: 1 << 10}, exitSucceeded, "this run is not in the history", "run", s.project())
	s.holds(after)
	s.succeed(s.supply(3, "third"))
	s.expect(confinement{}, exitSucceeded, "succeeded", "runs")
}

func TestAFolderThatCannotBeWritten(t *testing.T) {
	for closed, want := range map[string]string{
		"out": "out/new.csv: permission denied", "db": "shop.db must be writable, and its folder too", "temp": "outgrow memory",
	} {
		t.Run(closed, func(t *testing.T) {
			t.Parallel()
			s := loading(t, nil, localTargets...)
			before, after := s.contents(), s.supply(300, "second")
			s.openToAll()
			folder := s.Path(closed)
			if closed == "temp" {
				folder = s.temp
			}
			must(t, os.Chmod(folder, 0o555))
			s.expect(confinement{Unprivileged: true}, exitFailed, want, "run", s.project(), "--memory", "1KiB")
			must(t, os.Chmod(folder, 0o777))
			s.holds(before)
			s.succeed(after)
		})
	}
}

func TestAFullDiskUnderTheSecondDatabaseChangesNeither(t *testing.T) {
	t.Parallel()
	s := loading(t, nil, "db/shop.db", "db/more.db")
	// Only the second has to grow past the limit.
	s.SQL("db/more.db", "CREATE TABLE ballast AS SELECT zeroblob(200000)")
	before, after := s.contents(), s.supply(4, bulky())
	s.expect(nearlyFull, exitFailed, "see that there is room for "+s.Path("db/more.db"), "run", s.project())
	s.holds(before)
	s.succeed(after)
}

func TestAFaultOfTheDiskIsNoRowErrorOfAFileColumn(t *testing.T) {
	const export, load = `export-column {"input": "v",`, "import-column {"
	for name, c := range map[string]struct {
		kind, folder string
		mode         fs.FileMode
		want         string
	}{
		"full":           {export, "files", 0o777, "file too large"},
		"unwritable":     {export, "files", 0o555, "permission denied"},
		"missing":        {export, "absent", 0o777, "its folder does not exist"},
		"unreadable":     {load, "files", 0o666, "permission denied"},
		"missing source": {load, "absent", 0o777, "no such file"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.Write("in.csv", "k,v\nsmall,x\nlarge,"+strings.Repeat("x", 300<<10)+"\n")
			s.SQL("a.db", "CREATE TABLE t (k TEXT)")
			must(t, os.Mkdir(s.Path("files"), 0o777))
			s.sketch(fmt.Sprintf(`In flat-file-source {"connection": "in.csv"}
Files %s "folder": %q, "path": "k", "onError": "ignore"}
Table database-destination {"connection": "a.db", "table": "t", "columns": [{"input": "k", "target": "k"}]}
In -> Files -> Table`, c.kind, c.folder))
			before := s.State()
			s.openToAll()
			must(t, os.Chmod(s.Path("files"), c.mode))
			s.expect(confinement{FileBytes: nearlyFull.FileBytes, Unprivileged: true}, exitFailed, c.want, "run", s.project())
			s.Unchanged(before)
		})
	}
}

func TestAFullDiskLeavesNoPartOfARowInALog(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sketch(`task Log write-log {"file": "log.csv"}`)
	s.succeed(nil)
	before := s.Read("log.csv")
	s.expect(confinement{FileBytes: uint64(len(before)) + 10}, exitFailed, "log.csv: file too large", "run", s.project())
	if got := s.Read("log.csv"); got != before {
		t.Errorf("the log is\n%s", got)
	}
}

func TestAnotherUsersFile(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can be two users")
	}
	t.Parallel()
	s := loading(t, nil, "out/new.csv", "db/shop.db")
	before, after := s.contents(), s.supply(3, "second")
	s.openToAll()
	must(t, cmp.Or(os.Chmod(s.Path("out"), 0o777|fs.ModeSticky), os.Chmod(s.Path("out/new.csv"), 0o676)))
	s.expect(confinement{Unprivileged: true}, exitFailed, "in a sticky folder", "run", s.project())
	s.holds(before)

	must(t, os.Chmod(s.Path("out"), 0o777))
	s.expect(confinement{Unprivileged: true}, exitSucceeded, "Succeeded", "run", s.project())
	s.holds(after)
	if info, err := os.Stat(s.Path("out/new.csv")); err != nil || info.Mode() != 0o666 {
		t.Errorf("the new group has the old one's rights: %v, %v", info, err)
	}
}
