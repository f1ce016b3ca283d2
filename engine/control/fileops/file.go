// Package fileops copies, moves and deletes files and folders so that no data is
// lost on the way: a copy appears whole or not at all, and its source goes only after it is stored.
package fileops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"sluice/project/atomicfile"
)

// rename gives a file another name on its file system. Unless it may replace, a name that is taken gives fs.ErrExist.
func rename(from, to string, replace bool) error {
	if replace {
		return os.Rename(from, to)
	}
	// Unlike a rename, a link cannot replace a file that another program has only just made.
	if info, err := os.Lstat(from); err == nil && info.Mode().IsRegular() && os.Link(from, to) == nil {
		if err = os.Remove(from); err != nil && !errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(to)
			return err
		}
		return nil
	}
	if exists(to) {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func crossesFileSystems(err error) bool {
	const notSameDevice = syscall.Errno(17)
	return errors.Is(err, syscall.EXDEV) || runtime.GOOS == "windows" && errors.Is(err, notSameDevice)
}

// moveFile renames a file or link, or copies it and then removes it if it must leave its file system.
func moveFile(ctx context.Context, from, to string, replace bool) error {
	err := rename(from, to, replace)
	if !crossesFileSystems(err) {
		return err
	}
	if err := copyEntry(ctx, from, to, replace); err != nil {
		return err
	}
	if err := os.Remove(from); err != nil {
		return fmt.Errorf("it was copied, but cannot be removed: %w", atomicfile.Cause(err))
	}
	return nil
}

// copyEntry copies a file, or a link as a link.
func copyEntry(ctx context.Context, from, to string, replace bool) error {
	target, err := os.Readlink(from)
	if err != nil {
		return copyFile(ctx, from, to, replace)
	}
	staged, release := atomicfile.Reserve(filepath.Dir(to))
	defer release()
	if err := os.Symlink(target, staged); err != nil {
		return err
	}
	return publish(staged, to, replace)
}

// copyFile copies a file's content, permissions and time of last change.
func copyFile(ctx context.Context, from, to string, replace bool) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	before, err := source.Stat()
	if err != nil {
		return err
	}
	path, release := atomicfile.Reserve(filepath.Dir(to))
	defer release()
	staged, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := cmp.Or(pour(ctx, staged, source), staged.Sync(), staged.Close(), unchanged(source, before)); err != nil {
		return err
	}
	// Some file systems keep neither.
	_, _ = os.Chtimes(staged.Name(), time.Time{}, before.ModTime()), os.Chmod(staged.Name(), before.Mode().Perm())
	return publish(staged.Name(), to, replace)
}

// pour copies in pieces, so that Stop need not wait for a large file.
func pour(ctx context.Context, to, from *os.File) error {
	const piece = 16 << 20
	for ctx.Err() == nil {
		if _, err := io.CopyN(to, from, piece); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func unchanged(file *os.File, before fs.FileInfo) error {
	after, err := file.Stat()
	if err == nil && atomicfile.VersionOf(after) != atomicfile.VersionOf(before) {
		return errors.New("another program is still writing it")
	}
	return err
}

// publish puts a finished copy in its place.
func publish(staged, to string, replace bool) error {
	if err := rename(staged, to, replace); err != nil {
		return err
	}
	atomicfile.SyncFolder(filepath.Dir(to))
	return nil
}
