// Package atomicfile replaces files whole: the new content is written beside
// the target, synced, and renamed into place. What a killed process leaves, the next clears.
// The locks and the rules for paths that this takes are here too.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is the future content of a target. Until Commit the target is untouched.
type File struct {
	temp   *os.File
	target string
	// release gives up the temporary file's name.
	release func()
	// old is the target as it was found.
	old     Version
	extends bool
	// stored is set once Sync has ended writing.
	stored bool
	// unsynced is the bytes written since a sync was last started, and syncing gives the outcome of that one.
	unsynced int64
	syncing  chan error
}

// These are why Create fails for a path that no file can have.
var (
	ErrNoFolder = errors.New("its folder does not exist")
	ErrNotFile  = errors.New("it is a folder or device, not a file")
)

// Create starts a replacement for path. It follows links, and keeps who may use a file that is already there.
func Create(path string) (*File, error) {
	f := &File{target: Resolve(path)}
	mode := fs.FileMode(0o666)
	old, err := os.Stat(f.target)
	if err == nil {
		if err := checkReplaceable(f.target, old); err != nil {
			return nil, f.failed(err)
		}
		// Whoever opened it before it has its rights could go on reading.
		f.old, mode = VersionOf(old), 0o600
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, f.failed(err)
	}
	err = f.start(filepath.Dir(f.target), mode)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNoFolder
	}
	if err != nil {
		return nil, f.failed(err)
	}
	if old != nil {
		keepRights(f.temp, f.target, old)
	}
	return f, nil
}

// Rehearse is Create for content that is never committed. It lies in the temporary folder, so path needs no folder.
func Rehearse(path string) (*File, error) {
	f := &File{target: Resolve(path)}
	if err := f.start(os.TempDir(), 0o600); err != nil {
		return nil, f.failed(err)
	}
	return f, nil
}

func (f *File) start(folder string, mode fs.FileMode) (err error) {
	var path string
	path, f.release = Reserve(folder)
	if f.temp, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		f.release()
	}
	return err
}

// checkReplaceable refuses what a rename would replace although a write would not, and the reverse.
func checkReplaceable(path string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return ErrNotFile
	}
	probe, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(probe.Close(), checkRename(path, info))
}

// Target is the file that Commit replaces.
func (f *File) Target() string { return f.target }

// Path is where the content is until Commit.
func (f *File) Path() string { return f.temp.Name() }

// Staged returns the file itself, and so finds it in a type that embeds it.
func (f *File) Staged() *File { return f }

// Supersedes declares that the content takes the place of an earlier one that was never
// committed. If it extends that, it rests on the target just as that did.
func (f *File) Supersedes(earlier *File) {
	if f.extends {
		f.old, f.extends = earlier.old, earlier.extends
	}
}

// Extends declares that the new content builds on the old, so that Sync and Commit fail
// rather than let another program's change to the target be lost.
func (f *File) Extends() { f.extends = true }

// RestsOn is Extends for content that may build on a version which was read earlier.
// A target that was moved away before Create has nothing to lose, and must only stay away.
func (f *File) RestsOn(read Version) {
	if !f.extends && f.old.exists {
		f.old = read
	}
	f.extends = true
}

// checkTarget fails if the content extends a target that is no longer as it was found.
func (f *File) checkTarget() error {
	if !f.extends {
		return nil
	}
	if now, _ := os.Stat(f.target); VersionOf(now) == f.old {
		return nil
	}
	return f.failed(errors.New("another program changed it meanwhile; run again"))
}

// Write implements io.Writer.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.temp.Write(data)
	// Storing as we go leaves Sync little to wait for.
	const syncEvery = 16 << 20
	if f.unsynced += int64(n); err == nil && f.unsynced >= syncEvery && (f.syncing == nil || len(f.syncing) > 0) {
		err = f.awaitSync()
		outcome := make(chan error, 1)
		f.unsynced, f.syncing = 0, outcome
		go func() { outcome <- f.temp.Sync() }()
	}
	return n, f.failed(err)
}

// awaitSync returns the outcome of the last sync in the background. The system reports a failure to store only once.
func (f *File) awaitSync() (err error) {
	if f.syncing != nil {
		err, f.syncing = <-f.syncing, nil
	}
	return err
}

// Sync stores the content on disk and ends writing. It must precede Commit, and may be called again.
func (f *File) Sync() error {
	if !f.stored {
		if err := cmp.Or(f.awaitSync(), f.temp.Sync(), f.temp.Close()); err != nil {
			return f.failed(err)
		}
		f.stored = true
	}
	// Finding that out in Commit would be too late for the databases.
	if _, err := os.Stat(f.Path()); err != nil {
		return f.failed(fmt.Errorf("another program removed its new content, %s", f.Path()))
	}
	if err := awaitFree(f.target); err != nil {
		return f.failed(err)
	}
	return f.checkTarget()
}

// Commit puts the synced content in the target's place.
func (f *File) Commit() error {
	if err := f.checkTarget(); err != nil {
		return err
	}
	if err := replace(f.temp.Name(), f.target); err != nil {
		return f.failed(err)
	}
	f.release()
	SyncFolder(filepath.Dir(f.target))
	return nil
}

// SyncFolder stores a folder's names on disk. Not every system can, and a rename stands either way.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// Discard drops content that was not committed. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.awaitSync()
	_ = f.temp.Close()
	f.release()
}

func (f *File) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.target, Cause(err))
}

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(data); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return f.Commit()
}
