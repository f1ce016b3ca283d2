// Package enginetest runs projects for tests as a user would: in a folder of
// their own, on real files and databases. See RunCases for tests written as text.
package enginetest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"sluice/engine"
	"sluice/engine/column"
	"sluice/engine/connect/sqlite"
	"sluice/engine/control"
	"sluice/engine/enginetest/dbtest"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

func init() { column.PoisonOnReset = true }

// Tunings are ways to run a project that must all give the same result. The
// small ones make a few rows cross batch boundaries and spill to disk.
var Tunings = []engine.Options{
	{},
	{Tuning: flow.Tuning{BatchRows: 1, Workers: 4}, Memory: 1},
	{Tuning: flow.Tuning{BatchRows: 3, Workers: 1}, Memory: 2 << 10},
	{Tuning: flow.Tuning{BatchRows: 3, Workers: 3}},
}

// Folder is a test's temporary folder. Its methods end the test if they fail.
type Folder struct {
	t       testing.TB
	Root    string
	Backend *Backend
	servers map[string]*dbtest.Database
}

// New returns an empty folder whose databases are SQLite files.
func New(t testing.TB) Folder { return NewOn(t, SQLite) }

func (f Folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// Path returns the path of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(f.Root, name) }

// Write creates or replaces a file.
func (f Folder) Write(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.Path(name)), 0o777))
	f.must(os.WriteFile(f.Path(name), []byte(content), 0o666))
}

// Read returns a file's content.
func (f Folder) Read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(f.Path(name))
	f.must(err)
	return string(content)
}

// Files returns the content of every file, by its path from the folder.
func (f Folder) Files() map[string]string {
	f.t.Helper()
	files := map[string]string{}
	f.must(fs.WalkDir(os.DirFS(f.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = f.Read(name)
		}
		return err
	}))
	return files
}

// SQL runs a script on a database, which it creates if need be. It
// returns the last result: a line per row, with | between values.
func (f Folder) SQL(database, script string) string {
	f.t.Helper()
	if script = f.Backend.spell(script); f.Backend != SQLite {
		return f.Server(database).SQL(script)
	}
	path := f.Path(database)
	if _, err := os.Stat(path); err != nil {
		f.must(sqlite.Create(path))
	}
	const mostRows = 1 << 20
	outcome, err := sqlite.Open(path).Execute(f.t.Context(), script, mostRows)
	f.must(err)
	if outcome.Result == nil {
		return ""
	}
	return Rows(outcome.Result.Rows)
}

// Project returns the project that the JSON spells, with its paths starting in the folder.
func (f Folder) Project(text string) engine.Document {
	f.t.Helper()
	parsed, err := project.Parse([]byte(text))
	f.must(err)
	document := engine.Document{Project: parsed, Folder: f.Root}
	f.swap(document)
	return document
}

// Run runs a project to its end.
func (f Folder) Run(document engine.Document, options engine.Options) *control.Report {
	f.t.Helper()
	run, err := document.Start(f.t.Context(), options)
	f.must(err)
	return run.Wait()
}

// Succeed is Run for a project that must succeed.
func (f Folder) Succeed(document engine.Document, options engine.Options) *control.Report {
	f.t.Helper()
	report := f.Run(document, options)
	if report.Status != flow.Done {
		f.t.Fatalf("the run %s:\n%s", report.Status, Problems(report.Problems, spec.Error))
	}
	return report
}
