package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sluice/engine/control"
	"sluice/project/atomicfile"
)

// guard keeps other runs of a package in the same environment from starting until release is called.
func (d Document) guard(pkg string) (release func(), err error) {
	path := atomicfile.Resolve(d.Path)
	// Beside the project, other users and computers meet the lock too. They may know the folder by another path.
	places := []string{filepath.Join(filepath.Dir(path), lockName(filepath.Base(path), pkg, d.Environment))}
	if cache, err := os.UserCacheDir(); err == nil {
		places = append(places, filepath.Join(cache, lockName(path, pkg, d.Environment)))
	}
	var first error
	for _, place := range append(places, filepath.Join(os.TempDir(), lockName(path, pkg, d.Environment))) {
		if release, err = atomicfile.Lock(place); err == nil {
			return release, nil
		} else if errors.Is(err, atomicfile.ErrLocked) {
			return nil, fmt.Errorf("%w, of the same package and environment; wait for its end, or pass --allow-overlap to sluice run", control.ErrOverlap)
		} else if first == nil {
			first = err
		}
	}
	return nil, fmt.Errorf("cannot guard against a second run of the package: %w; let Sluice write there, or pass --allow-overlap", first)
}

// lockName is like a staged file's, so that no mask or loop takes the lock for data.
func lockName(project, pkg, environment string) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", project, pkg, environment))
	return atomicfile.StagedName(fmt.Sprintf("lock-%x", digest[:8]))
}
