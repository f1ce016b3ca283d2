// Package filecolumn has the components that read and write a file for each row.
// The rows name the files, so those are held to one folder.
package filecolumn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

// Files is embedded in the settings of both kinds.
type Files struct {
	Folder spec.FilePath    `json:"folder,omitempty" label:"Folder" missing:"choose the folder that holds the files" help:"A relative path starts here. One that leads outside is a row error."`
	Path   spec.InputColumn `json:"path,omitempty" label:"Column with the path" missing:"choose the column that names each row's file"`
}

// plan returns the position of the column with the paths, or -1.
func (f Files) plan(p *flow.Planner) int {
	position := p.InputColumn("path", f.Path)
	if position >= 0 && p.Input[position].Type.Kind != column.Text {
		p.Errorf("path", "%s is %s, and a path is text", f.Path, p.Input[position].Type)
	}
	return position
}

// locate returns the file that a row names, after following links.
func (f Files) locate(written []byte) (string, error) {
	path := string(written)
	if strings.ContainsRune(path, 0) {
		return "", rowFault{errors.New("a path cannot hold a NUL character")}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(string(f.Folder), path)
	}
	path = atomicfile.Resolve(filepath.Clean(path))
	if inside, err := filepath.Rel(atomicfile.Resolve(string(f.Folder)), path); err != nil || inside == "." || !filepath.IsLocal(inside) {
		return "", rowFault{fmt.Errorf("it is not inside %s", f.Folder)}
	}
	return path, nil
}

// rowFault is an error in what a row asks for.
type rowFault struct{ error }

// belongsToRow reports whether an error comes of the name that a row gives. A full disk or a missing folder is no row's fault.
func (f Files) belongsToRow(err error) bool {
	if _, ok := errors.AsType[rowFault](err); ok {
		return true
	}
	const invalidName = syscall.Errno(123)
	ofNames := []error{fs.ErrNotExist, atomicfile.ErrNoFolder, atomicfile.ErrNotFile, syscall.ENOTDIR, syscall.ENAMETOOLONG, syscall.ELOOP, syscall.EILSEQ}
	if runtime.GOOS == "windows" {
		ofNames = append(ofNames, invalidName)
	}
	folder, _ := os.Stat(string(f.Folder))
	return folder != nil && folder.IsDir() && slices.ContainsFunc(ofNames, func(each error) bool { return errors.Is(err, each) })
}
