package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

// Locate returns the path that a setting names, where a relative one starts at folder.
// \data starts at the root of folder's drive, and D:data is left for the system to place.
func Locate(folder, path string) string {
	switch {
	case filepath.VolumeName(path) != "":
		if absolute, err := filepath.Abs(path); err == nil && !filepath.IsAbs(path) {
			return absolute
		}
		return filepath.FromSlash(path)
	case path != "" && os.IsPathSeparator(path[0]):
		return filepath.VolumeName(folder) + filepath.FromSlash(path)
	}
	return filepath.Join(folder, path)
}

// SamePath reports whether two resolved paths name one file, which need not exist yet.
func SamePath(a, b string) bool { return strings.EqualFold(a, b) }

var errInUse = errors.New("another program has it open; close it there, and run again")

// awaitFree fails if the file stays open anywhere, even just for reading, since Windows then cannot replace it.
func awaitFree(path string) error {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	err = patiently(func() error {
		const shareNothing = 0
		handle, err := windows.CreateFile(name, windows.GENERIC_READ|windows.DELETE, shareNothing, nil, windows.OPEN_EXISTING, 0, 0)
		if err != nil {
			return err
		}
		return windows.CloseHandle(handle)
	}, windows.ERROR_SHARING_VIOLATION)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return errInUse
	}
	// Any other fault, such as its absence, need not stop a rename.
	return nil
}

func replace(from, to string) error {
	// A target that is open gives "access denied".
	return patiently(func() error { return os.Rename(from, to) }, windows.ERROR_SHARING_VIOLATION, windows.ERROR_ACCESS_DENIED)
}

// patiently tries again for a while after those errors, since virus scanners and indexers open each new file for a moment.
func patiently(try func() error, passing ...error) error {
	const patience, pause = 2 * time.Second, 20 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		err := try()
		if !slices.ContainsFunc(passing, func(each error) bool { return errors.Is(err, each) }) || time.Now().After(deadline) {
			return err
		}
	}
}
