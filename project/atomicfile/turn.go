package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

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
	var seen []os.FileInfo
	for _, folder := range slices.Compact(folders) {
		// A folder may have two names, as where case does not count, and the second would wait for the first.
		if info, err := os.Stat(folder); err == nil {
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			seen = append(seen, info)
		}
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
