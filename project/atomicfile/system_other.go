//go:build !windows

package atomicfile

import (
	"os"
	"path/filepath"
)

// Locate returns the path that a setting names, where a relative one starts at folder.
func Locate(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// SamePath reports whether two resolved paths name one file, which need not exist yet.
func SamePath(a, b string) bool { return a == b }

// awaitFree has nothing to wait for, since an open file can be replaced.
func awaitFree(string) error { return nil }

func replace(from, to string) error { return os.Rename(from, to) }
