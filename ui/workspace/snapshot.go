package workspace

import (
	"encoding/json"
	"path/filepath"

	"sluice/project"
)

// Snapshot is a project as it stands in a window, saved or not. Nothing in it changes, so any goroutine may read it.
type Snapshot struct {
	Path   string `json:"path,omitempty"`
	Folder string `json:"folder"`
	// OnDisk has the digests of the files that the edits started from.
	OnDisk  map[string]string `json:"onDisk,omitempty"`
	Project *project.Project  `json:"project"`
}

// Snapshot returns the open project.
func (w *Workspace) Snapshot() Snapshot { return Snapshot{w.path, w.folder, w.onDisk, w.project} }

// ParseSnapshot reads a snapshot's JSON.
func ParseSnapshot(text []byte) (Snapshot, error) {
	var stored struct {
		Snapshot
		Project json.RawMessage `json:"project"`
	}
	err := json.Unmarshal(text, &stored)
	if err == nil {
		stored.Snapshot.Project, err = project.Parse(stored.Project)
	}
	return stored.Snapshot, err
}

// Title names the project for people.
func (s Snapshot) Title() string {
	if s.Path == "" {
		return s.Project.Name
	}
	return filepath.Base(s.Path)
}

// Recover replaces the project with a snapshot's, which counts as not saved. Save still asks before it replaces a file that has changed since.
func (w *Workspace) Recover(s Snapshot) {
	w.Catalog.restore(s.Path, nil)
	w.adopt(s.Project, s.Path, s.Folder)
	w.saved, w.onDisk = nil, s.OnDisk
	w.OnChange()
}
