package scope

import (
	"context"
	"path/filepath"
	"slices"

	"sluice/project/atomicfile"
)

// File is the future content of a file, written beside it.
type File interface {
	// Target is the file to be replaced.
	Target() string
	// Sync stores the content on disk, so that Commit has only to rename it. Each scope that commits calls it.
	Sync() error
	Commit() error
	// Discard drops content that was not committed.
	Discard()
}

// onDisk is a File that is, or is built on, an atomicfile.File.
type onDisk interface{ Staged() *atomicfile.File }

// Create starts the future content of the file at path, for Stage or Share.
func (s *Scope) Create(path string) (*atomicfile.File, error) {
	if s.dry && s.outermost().awaits(filepath.Dir(path)) {
		return atomicfile.Rehearse(path)
	}
	return atomicfile.Create(path)
}

// Stage hands the scope a file to commit or discard.
func (s *Scope) Stage(staged File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(staged)
}

func (s *Scope) add(f File) {
	s.files = append(s.files, f)
	s.target(f.Target())
}

func indexOf(files []File, target string) int {
	return slices.IndexFunc(files, func(f File) bool { return atomicfile.SamePath(f.Target(), target) })
}

// Share returns the file staged for a target that several components write
// parts of, calling create if the scope has none yet.
func (s *Scope) Share(target string, create func() (File, error)) (File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := indexOf(s.files, target); i >= 0 {
		return s.files[i], nil
	}
	created, err := create()
	if err == nil {
		s.add(created)
	}
	return created, err
}

// takeFile takes over a file of a scope inside s, in the place of any earlier content for its target.
func (s *Scope) takeFile(later File) {
	i := indexOf(s.whole, later.Target())
	if i < 0 {
		s.whole = append(s.whole, later)
		s.target(later.Target())
		return
	}
	this, isOnDisk := later.(onDisk)
	if earlier, wasOnDisk := s.whole[i].(onDisk); isOnDisk && wasOnDisk {
		this.Staged().Supersedes(earlier.Staged())
	}
	s.whole[i].Discard()
	s.whole[i] = later
}

func syncAll(ctx context.Context, files []File) error {
	for _, f := range files {
		if err := f.Sync(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// takeTurn keeps other runs from extending the files that these extend, and makes sure that none has meanwhile.
// To replace a file that was read counts as extending it.
func (s *Scope) takeTurn(ctx context.Context, files []File) (release func(), err error) {
	var staged []*atomicfile.File
	for _, f := range files {
		if f, ok := f.(onDisk); ok {
			if version, wasRead := s.read.Load(f.Staged().Target()); wasRead {
				f.Staged().RestsOn(version.(atomicfile.Version))
			}
			staged = append(staged, f.Staged())
		}
	}
	if release, err = atomicfile.TakeTurn(ctx, staged); err != nil {
		return nil, err
	}
	if err := syncAll(ctx, files); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Earlier returns what an earlier task of the same transaction or dry run has staged for a target, or nil.
func (s *Scope) Earlier(target string) File {
	for ; s != nil; s = s.outer {
		if i := indexOf(s.whole, target); i >= 0 {
			return s.whole[i]
		}
	}
	return nil
}

// Content returns where a file is to be read as earlier tasks have left it: path itself, unless one has staged it.
func (s *Scope) Content(path string) string {
	if s == nil {
		return path
	}
	if staged, ok := s.Earlier(atomicfile.Resolve(path)).(onDisk); ok {
		return staged.Staged().Path()
	}
	return path
}

// Staged lists the files on disk that earlier tasks have staged, with links followed, in order.
func (s *Scope) Staged() (paths []string) {
	for ; s != nil; s = s.outer {
		for _, f := range s.whole {
			if _, ok := f.(onDisk); ok {
				paths = append(paths, f.Target())
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// StagedIn lists the names of those in one folder.
func (s *Scope) StagedIn(folder string) (names []string) {
	paths := s.Staged()
	if paths != nil {
		folder = atomicfile.Resolve(folder)
	}
	for _, path := range paths {
		if filepath.Dir(path) == folder {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}
