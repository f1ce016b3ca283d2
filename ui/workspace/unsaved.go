package workspace

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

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

// DiskChange is a file of the project that no longer holds what was opened or saved. The zero value is none.
type DiskChange struct {
	Path string
	Gone bool
	// digest tells one change from the next.
	digest string
}

// diskWatch spares reading files again that have not been touched.
type diskWatch struct {
	busy bool
	// saves counts the saves that have ended.
	saves int
	seen  map[string]seenFile
}

type seenFile struct {
	info   fs.FileInfo
	digest string
}

// LookAtDisk compares the project's files with what was opened or saved, and calls done unless the answer came too late to hold.
func (w *Workspace) LookAtDisk(done func(DiskChange)) {
	watch := &w.disk
	if watch.busy || w.saving != nil {
		return
	}
	watch.busy = true
	known, earlier, saves := w.onDisk, watch.seen, watch.saves
	w.background(func() func() {
		var change DiskChange
		seen := map[string]seenFile{}
		for _, path := range slices.Sorted(maps.Keys(known)) {
			info, err := os.Stat(path)
			file := earlier[path]
			if err == nil && (file.digest == "" || !os.SameFile(info, file.info) || info.Size() != file.info.Size() || !info.ModTime().Equal(file.info.ModTime())) {
				file = seenFile{info, digests([]string{path})[path]}
			}
			if seen[path] = file; errors.Is(err, fs.ErrNotExist) {
				change = DiskChange{Path: path, Gone: true}
			} else if err == nil && file.digest != "" && file.digest != known[path] {
				change = DiskChange{Path: path, digest: change.digest + file.digest}
			}
		}
		return func() {
			if watch.busy, watch.seen = false, seen; saves == watch.saves && w.saving == nil && maps.Equal(known, w.onDisk) {
				done(change)
			}
		}
	})
}
