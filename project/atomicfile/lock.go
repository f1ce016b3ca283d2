package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked is why Lock fails while another has the lock.
var ErrLocked = errors.New("it is locked")

// Lock locks a file, which it makes if need be and removes on release.
// The lock is the system's, so it ends with the process however that does.
func Lock(path string) (release func(), err error) {
	for {
		// In a shared folder, anyone could have put a link or a pipe under the name.
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file", path)
		}
		lock := flock.New(path, flock.SetPermissions(0o644))
		if taken, err := lock.TryLock(); err != nil {
			return nil, err
		} else if !taken {
			return nil, ErrLocked
		}
		// The holder before may have removed the file between its opening and its locking.
		held, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(err, lock.Unlock())
		}
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() { dropLock(lock) }, nil
		}
		_ = lock.Unlock()
	}
}

// dropLock removes the file while no other can hold it: on Windows, an open file cannot be removed at all.
func dropLock(lock *flock.Flock) {
	if runtime.GOOS == "windows" {
		_ = lock.Unlock()
	}
	_ = os.Remove(lock.Path())
	_ = lock.Unlock()
}

// longestTurn ends the wait of a run whose row locks hold up the very commit that it waits for.
const longestTurn = time.Minute

// TakeTurn waits until no other run is committing an extension in the folders of the files that extend
// their targets, and keeps those out until release. So no target changes between its last Sync and its Commit.
// The lock is a folder's, since one data flow may extend more files than it can hold open.
func TakeTurn(ctx context.Context, files []*File) (release func(), err error) {
	var folders []string
	for _, f := range files {
		if f.extends {
			folders = append(folders, filepath.Dir(f.target))
		}
	}
	// In one order, two runs cannot each hold what the other needs.
	slices.Sort(folders)
	var held []func()
	release = func() {
		for _, unlock := range held {
			unlock()
		}
	}
	deadline := time.Now().Add(longestTurn)
	for _, folder := range slices.Compact(folders) {
		path := filepath.Join(folder, StagedName(turnOwner))
		unlock, err := Lock(path)
		for ; errors.Is(err, ErrLocked); unlock, err = Lock(path) {
			if time.Sleep(2 * time.Millisecond); ctx.Err() != nil {
				release()
				return nil, ctx.Err()
			} else if time.Now().After(deadline) {
				release()
				return nil, fmt.Errorf("cannot write in %s: another run has been committing there for a minute; try again when it is done", folder)
			}
		}
		// Where the file system has no locks, Commit's own check must do.
		if err == nil {
			held = append(held, unlock)
		}
	}
	return release, nil
}
