//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/engine/connect/cache"
	"sluice/engine/enginetest"
	"sluice/engine/enginetest/dbtest"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/project/atomicfile"
)

// confinement is what a process of the program is denied.
type confinement struct {
	// FileBytes is the size at which a write fails, as on a full disk.
	FileBytes   uint64
	MemoryBytes uint64
	// Unprivileged makes root an ordinary user, whom permissions hold back.
	Unprivileged bool
}

const confinementVariable = "SLUICE_TEST_CONFINEMENT"

// raceDetector makes a process many times slower and larger.
var raceDetector = func() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// TestConfinedProgram is TestProgram in a confinement.
func TestConfinedProgram(t *testing.T) {
	var c confinement
	if json.Unmarshal([]byte(os.Getenv(confinementVariable)), &c) != nil {
		t.Skip("it is run by other tests")
	}
	if c.FileBytes > 0 {
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: c.FileBytes, Max: c.FileBytes}))
	}
	if c.MemoryBytes > 0 && !raceDetector {
		must(t, syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: c.MemoryBytes, Max: c.MemoryBytes}))
	}
	if c.Unprivileged && os.Geteuid() == 0 {
		const nobody = 65534
		must(t, cmp.Or(syscall.Setgroups(nil), syscall.Setgid(nobody), syscall.Setuid(nobody)))
	}
	TestProgram(t)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a project in a folder, with a history and a temporary folder of its own.
type site struct {
	enginetest.Folder
	t             *testing.T
	temp, history string
	// server, if set, has a table t as shop.db does.
	server *dbtest.Database
	// targets are the keys of destinations that the project writes.
	targets []string
}

func newSite(t *testing.T) *site {
	return &site{Folder: enginetest.New(t), t: t, temp: t.TempDir(), history: t.TempDir()}
}

func (s *site) project() string { return s.Path("load" + project.Extension) }

// sketch makes a sketch the project.
func (s *site) sketch(text string) {
	s.Write(filepath.Base(s.project()), string(s.Flow(text).Project.Encode()))
}

// openToAll lets an unprivileged program use all that is there so far.
func (s *site) openToAll() {
	must(s.t, filepath.WalkDir(filepath.Dir(s.Root), func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o777) }))
}

func (s *site) command(c confinement, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), os.Args[0], append([]string{"-test.run=^TestConfinedProgram$", "--"}, args...)...)
	command.Env = append(os.Environ(), "TMPDIR="+s.temp, history.FolderVariable+"="+s.history, confinementVariable+"="+string(project.Compact(c)),
		// The race detector would wait a second at the exit.
		"GORACE=atexit_sleep_ms=0")
	return command
}

// expect runs the program, and returns what it printed.
func (s *site) expect(c confinement, status int, text string, args ...string) string {
	s.t.Helper()
	command := s.command(c, args...)
	printed, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status || !strings.Contains(string(printed), text) {
		s.t.Fatalf("%q gave status %d and\n%.2000s\nwant %d and %q", args, got, printed, status, text)
	}
	return string(printed)
}

// destinations has a component for each kind of target.
var destinations = map[string]string{
	"out/new.csv":   `flat-file-destination {"connection": "out/new.csv"}`,
	"out/log.csv":   `flat-file-destination {"connection": "out/log.csv", "mode": "append"}`,
	"out/book.xlsx": `excel-destination {"connection": "out/book.xlsx"}`,
	"out/keys.caw":  `cache-transform {"connection": "out/keys.caw"}`,
	"db/shop.db":    `database-destination {"connection": "db/shop.db", "table": "t", "mode": "replace"}`,
	"db/more.db":    `database-destination {"connection": "db/more.db", "table": "t", "mode": "replace"}`,
	"server":        `database-destination {"connection": "Server", "table": "t", "mode": "replace"}`,
}

var localTargets = []string{"out/new.csv", "out/log.csv", "out/book.xlsx", "out/keys.caw", "db/shop.db"}

// loading returns a site whose project sorts in.csv into some targets, which a first run has filled.
func loading(t *testing.T, server *dbtest.Database, targets ...string) *site {
	s := newSite(t)
	s.server, s.targets = server, targets
	sketch := `connection out/keys.caw {"index": [{"name": "k"}]}
In flat-file-source {"connection": "in.csv", "columns": [{"name": "k", "type": "int"}, {"name": "v"}]}
Spooled row-sampling {"rows": 1000000}
Sorted sort {"keys": [{"input": "k"}]}
Copies multicast
In -> Spooled -> Sorted -> Copies
`
	for i, target := range targets {
		sketch += fmt.Sprintf("Out%d %s\nCopies -> Out%[1]d\n", i, destinations[target])
	}
	const table = "CREATE TABLE t (k INTEGER, v TEXT)"
	must(t, cmp.Or(os.Mkdir(s.Path("db"), 0o777), os.Mkdir(s.Path("out"), 0o777)))
	if slices.Contains(targets, "db/more.db") {
		s.SQL("db/more.db", table)
	}
	if s.SQL("db/shop.db", table); server != nil {
		server.SQL(table)
		sketch += fmt.Sprintf("connection Server postgres %s\n", server.Settings())
	}
	s.sketch(sketch)
	s.succeed(s.supply(3, "first"))
	return s
}

// supply writes the input, and returns what each target is to hold once that is loaded.
func (s *site) supply(count int, value string) (after map[string]string) {
	lines := make([]string, count)
	for k := range lines {
		lines[k] = fmt.Sprintf("%d,%s\n", k, value)
	}
	after = map[string]string{}
	for _, target := range s.targets {
		after[target] = strings.Join(lines, "")
	}
	if _, err := os.Stat(s.Path("out/log.csv")); err == nil {
		after["out/log.csv"] = s.stored("out/log.csv") + after["out/log.csv"]
	}
	slices.Reverse(lines)
	s.Write("in.csv", "k,v\n"+strings.Join(lines, ""))
	return after
}

// stored returns the rows of a target, as lines like the input's.
func (s *site) stored(target string) string {
	s.t.Helper()
	var rows string
	switch filepath.Ext(target) {
	case "":
		rows = s.server.SQL("SELECT * FROM t ORDER BY k")
	case ".db":
		rows = s.SQL(target, "SELECT * FROM t ORDER BY k")
	case ".csv":
		_, rows, _ = strings.Cut(s.Read(target), "\n")
	case ".xlsx":
		book, err := excelize.OpenFile(s.Path(target))
		must(s.t, err)
		cells, err := book.GetRows("Sheet1")
		must(s.t, cmp.Or(err, book.Close()))
		var lines strings.Builder
		for _, row := range cells[1:] {
			lines.WriteString(strings.Join(row, ",") + "\n")
		}
		rows = lines.String()
	case ".caw":
		connection, err := cache.ConnectionKind.New(&cache.Settings{Path: spec.FilePath(s.Path(target))})
		must(s.t, err)
		shape, err := connection.(*cache.Cache).Describe(s.t.Context())
		must(s.t, err)
		preview, err := flow.Peek(s.t.Context(), connection.(*cache.Cache), shape.Columns, 1<<20)
		must(s.t, err)
		rows = enginetest.Rows(preview.Rows)
	}
	return strings.ReplaceAll(rows, "|", ",")
}

func (s *site) contents() map[string]string {
	s.t.Helper()
	contents := map[string]string{}
	for _, target := range s.targets {
		contents[target] = s.stored(target)
	}
	return contents
}

// leftovers lists what only a run under way should have.
func (s *site) leftovers() (names []string) {
	for name := range maps.Keys(s.Files()) {
		if atomicfile.IsStaged(filepath.Base(name)) || strings.HasSuffix(name, "-journal") {
			names = append(names, name)
		}
	}
	entries, err := os.ReadDir(s.temp)
	must(s.t, err)
	for _, entry := range entries {
		names = append(names, "$TMPDIR/"+entry.Name())
	}
	return names
}

// holds checks the targets' rows, and that there is nothing else.
func (s *site) holds(want map[string]string) {
	s.t.Helper()
	for target, got := range s.contents() {
		if got != want[target] {
			s.t.Fatalf("%s has %d bytes of rows, %.60q; want %d, %.60q", target, len(got), got, len(want[target]), want[target])
		}
	}
	if left := s.leftovers(); left != nil {
		s.t.Fatalf("%q are left", left)
	}
}

func (s *site) succeed(want map[string]string) {
	s.t.Helper()
	s.expect(confinement{}, exitSucceeded, "Succeeded", "run", s.project())
	s.holds(want)
}
