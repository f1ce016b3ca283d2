package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Resolve returns the one absolute name of the file at path, which need not exist yet.
func Resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	// A link may lead to a file that is yet to be written, as when another program collects each one.
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder)
		if err != nil {
			break
		}
		path = filepath.Join(folder, name)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = Locate(folder, target)
	}
	return filepath.Clean(path)
}

// Cause strips the operation and path from a file error, for a message that names the file itself.
func Cause(err error) error {
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	switch {
	case errors.As(err, &pathErr):
		return pathErr.Err
	case errors.As(err, &linkErr):
		return linkErr.Err
	}
	return err
}
