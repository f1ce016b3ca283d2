package kit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/project/atomicfile"
)

// This file is the file chooser's only contact with the disk. It only reads, and may be slow.

type folderEntry struct {
	name     string
	isFolder bool
}

// readFolder lists a folder without its hidden entries: folders first, each kind by name.
func readFolder(folder string) ([]folderEntry, error) {
	found, err := os.ReadDir(folder)
	var folders, files []folderEntry
	for _, entry := range found {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && isFolder(filepath.Join(folder, name)):
			folders = append(folders, folderEntry{name, true})
		default:
			files = append(files, folderEntry{name, false})
		}
	}
	byName := func(a, b folderEntry) int { return cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) }
	slices.SortStableFunc(folders, byName)
	slices.SortStableFunc(files, byName)
	return append(folders, files...), err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// nearestFolder returns path if it is a folder, or else the closest one above it.
func nearestFolder(path string) string {
	path, _ = filepath.Abs(path) // without a working directory, a path can still be typed
	for !isFolder(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return path
}

// resolvePath makes what the user typed absolute: ~ is the home folder, and a relative path
// starts at folder.
func resolvePath(folder, typed string) string {
	if rest, ok := strings.CutPrefix(typed, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return filepath.Clean(atomicfile.Locate(folder, typed))
}

func hasExtension(name string, extensions []string) bool {
	return len(extensions) == 0 || slices.ContainsFunc(extensions, func(extension string) bool {
		return strings.HasSuffix(strings.ToLower(name), strings.ToLower(extension))
	})
}

// verdict is what choosing a path would mean.
type verdict struct {
	path    string
	enter   bool // it is a folder to go into
	exists  bool
	problem string
}

func (c FileChooser) judge(path string) verdict {
	info, err := os.Stat(path)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err == nil && info.IsDir():
		return verdict{path: path, enter: c.Mode != ChooseFolder}
	case err != nil && !missing:
		return verdict{problem: explain(err)}
	case c.Mode == ChooseFolder:
		return verdict{problem: fmt.Sprintf("There is no folder %s.", path)}
	case c.Mode == OpenFile && missing:
		return verdict{problem: fmt.Sprintf("There is no file %s.", path)}
	case missing && !isFolder(filepath.Dir(path)):
		return verdict{problem: fmt.Sprintf("There is no folder %s.", filepath.Dir(path))}
	case missing && filepath.Ext(path) == "" && len(c.Extensions) > 0:
		path += c.Extensions[0]
		c.Extensions = nil
		return c.judge(path)
	}
	return verdict{path: path, exists: !missing}
}

// explain words a file error without the name of the system call.
func explain(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Sprintf("Cannot read %s: %v.", failure.Path, failure.Err)
	}
	return err.Error()
}
