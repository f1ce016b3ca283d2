package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine"
	"sluice/engine/flow"
	"sluice/project"
)

// Open replaces the project with the one in a file, and then calls done. It
// reads nothing that the project names but its packages and environments. It fails if,
// once the file is read, inUse says that replacing the open project would lose something.
func (w *Workspace) Open(path string, inUse func() bool, done func(error)) {
	w.background(func() func() {
		document, err := engine.Load(path)
		if err != nil {
			return func() { done(err) }
		}
		path = filepath.Join(document.Folder, filepath.Base(path))
		remembered, onDisk := w.Catalog.load(path), digests(filesOf(document.Project, path))
		return func() {
			if inUse() {
				done(fmt.Errorf("work on this project went on while %s was being read; open it again", filepath.Base(path)))
				return
			}
			w.Catalog.restore(path, remembered)
			w.adopt(document.Project, path, document.Folder)
			w.onDisk = onDisk
			done(nil)
		}
	})
}

// ConflictError says that saving would replace a file that holds something else than was opened or saved.
type ConflictError struct{ Path string }

func (e *ConflictError) Error() string {
	return e.Path + " holds changes that were not made in this window"
}

// saving is a save under way.
type saving struct {
	path string
	// next are the saves to the same file that were asked for meanwhile.
	next []func()
}

// Save writes the project to an absolute path, and then calls done. Unless forced, it fails with a ConflictError rather
// than lose another's changes. If the workspace has meanwhile turned to another project or file, done hears only of a failure.
func (w *Workspace) Save(path string, force bool, done func(error)) {
	if earlier := w.saving; earlier != nil && earlier.path == path {
		earlier.next = append(earlier.next, func() { w.Save(path, force, done) })
		return
	}
	current, moved, known, inPlace := &saving{path: path}, w.mover(path), w.onDisk, path == w.path
	saved := moved(w.project)
	w.saving = current
	w.background(func() func() {
		var written map[string]string
		err := flow.Guard(func() (err error) { written, err = write(saved, path, known, force, inPlace); return err })
		return func() {
			if w.disk.saves++; w.saving != current {
				if err != nil {
					// It is no ConflictError, since forcing the save would write another project.
					done(errors.New(err.Error()))
				}
				return
			}
			if w.saving = nil; err != nil {
				done(err)
				return
			}
			for _, history := range [][]state{w.undo, w.redo} {
				for i := range history {
					history[i].project = moved(history[i].project)
				}
			}
			w.project, w.path, w.folder, w.saved, w.onDisk = moved(w.project), path, filepath.Dir(path), project.Compact(saved), written
			w.Catalog.keepFor(path)
			w.analyse()
			for _, save := range current.next {
				save()
			}
			done(nil)
		}
	})
}

// write is the part of Save that uses the disk. known has the digests of the files as they were opened or saved, and it returns the new ones.
func write(p *project.Project, path string, known map[string]string, force, inPlace bool) (map[string]string, error) {
	files := filesOf(p, path)
	guarded := files
	if force {
		guarded = nil
	} else if !inPlace {
		// Choosing the project's file has already asked about replacing that one.
		guarded = files[1:]
	}
	for file, content := range digests(guarded) {
		if content != known[file] {
			return nil, &ConflictError{file}
		}
	}
	if err := p.Save(path); err != nil {
		return nil, err
	}
	if inPlace {
		removeStale(known, files)
	}
	return digests(files), nil
}

// mover returns what fits a version of the project to being saved at path: it
// names the same data files, and leaves the old project's package files alone.
func (w *Workspace) mover(path string) func(*project.Project) *project.Project {
	oldPath, from, to, own := w.path, w.folder, filepath.Dir(path), w.onDisk
	return func(p *project.Project) *project.Project {
		if path == oldPath {
			return p
		}
		p = p.Clone()
		if oldPath == "" {
			p.Name = strings.TrimSuffix(filepath.Base(path), project.Extension)
		}
		if from != to || oldPath == "" {
			rebase(p, from, to)
		}
		for i, pkg := range p.Packages {
			if _, shared := own[pkg.PathFrom(to)]; shared {
				p.Packages[i].File = ""
			}
		}
		return p
	}
}

// filesOf lists a project's own file, and then those of its packages and environments.
func filesOf(p *project.Project, path string) []string {
	files := []string{path}
	for _, pkg := range p.Packages {
		if pkg.File != "" {
			files = append(files, pkg.PathFrom(filepath.Dir(path)))
		}
	}
	for _, each := range p.Environments {
		files = append(files, each.PathBeside(path))
	}
	return files
}

// digests returns a digest of each of the files that can be read.
func digests(files []string) map[string]string {
	found := map[string]string{}
	for _, file := range files {
		if content, err := os.ReadFile(file); err == nil {
			found[file] = digest(string(content))
		}
	}
	return found
}

// removeStale removes the files of environments that have been deleted or renamed, unless another program has changed them.
func removeStale(known map[string]string, files []string) {
	for path, content := range known {
		// Where case does not count, a name that differs only in it is the same file.
		current := slices.ContainsFunc(files, func(file string) bool { return strings.EqualFold(file, path) })
		if !current && strings.HasSuffix(path, project.EnvironmentExtension) && digests([]string{path})[path] == content {
			_ = os.Remove(path)
		}
	}
}
