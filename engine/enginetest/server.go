package enginetest

import (
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest/dbtest"
)

// NewOn returns an empty folder whose databases are the backend's. On a server,
// each name such as a.db stands for a database there, in place of a SQLite file.
func NewOn(t testing.TB, backend *Backend) Folder {
	return Folder{t: t, Root: t.TempDir(), Backend: backend, servers: map[string]*dbtest.Database{}}
}

// OnEach runs a test on every backend, each time in a new folder.
func OnEach(t *testing.T, test func(t *testing.T, f Folder)) {
	t.Parallel()
	for _, backend := range Backends {
		t.Run(backend.Kind, func(t *testing.T) {
			t.Parallel()
			test(t, NewOn(t, backend))
		})
	}
}

// Server returns the database that stands for a file.
func (f Folder) Server(name string) *dbtest.Database {
	f.t.Helper()
	f.Needs(Network)
	if f.servers[name] == nil {
		f.servers[name] = f.Backend.open(f.t)
		f.servers[name].SQL(f.Backend.prelude)
	}
	return f.servers[name]
}

// swap turns a document's SQLite connections into connections to the folder's backend.
func (f Folder) swap(document engine.Document) {
	f.t.Helper()
	for i, c := range document.Project.Connections {
		if c.Kind == SQLite.Kind && f.Backend != SQLite {
			path, _ := (&sketch{Folder: f}).members(c.Settings)["path"].(string)
			document.Project.Connections[i].Kind = f.Backend.Kind
			document.Project.Connections[i].Settings = f.Server(strings.TrimPrefix(path, "./")).Settings()
		}
	}
}
