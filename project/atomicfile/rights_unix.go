//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// keepRights gives a private new file the owner, group, mode and ACL of the one at path. It gives less where it
// cannot give the same, so a step that fails, as on a file system without owners, is no error.
func keepRights(file *os.File, path string, old fs.FileInfo) {
	owners := old.Sys().(*syscall.Stat_t)
	_ = file.Chown(-1, int(owners.Gid))
	now, err := file.Stat()
	regrouped := err != nil || now.Sys().(*syscall.Stat_t).Gid != owners.Gid
	if mode := old.Mode().Perm(); keepACL(file, path, regrouped) {
		if regrouped {
			// The old group's members now count among the others, and the new group's did before.
			both := mode >> 3 & mode & 0o7
			mode = mode&0o700 | both<<3 | both
		}
		_ = file.Chmod(mode)
	}
	_ = file.Chown(int(owners.Uid), -1)
}

// checkRename foresees why a file that can be written could not be replaced.
func checkRename(path string, info fs.FileInfo) error {
	if isMounted(path) {
		return errors.New("it is mounted by itself, and so cannot be replaced; mount its folder instead")
	}
	me := uint32(os.Geteuid())
	isMine := func(info fs.FileInfo) bool { return me == 0 || info.Sys().(*syscall.Stat_t).Uid == me }
	if folder, err := os.Stat(filepath.Dir(path)); err == nil && folder.Mode()&fs.ModeSticky != 0 && !isMine(folder) && !isMine(info) {
		return errors.New("it is another user's, and in a sticky folder only its owner can replace it")
	}
	return nil
}
