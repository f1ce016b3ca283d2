package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
)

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
