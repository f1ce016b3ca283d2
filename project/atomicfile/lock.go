package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"runtime"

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
