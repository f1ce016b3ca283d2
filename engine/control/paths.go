package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/control/fileops"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

// writtenSettings returns the task's settings before ${…} is replaced.
func writtenSettings[S any](p *planner) *S {
	// Settings that cannot be read are already among the problems.
	settings, _ := p.Kind.Decode(p.task.Settings)
	return settings.(*S)
}

// varies reports whether a setting, as written, takes a variable, and so may be another by the time that the task runs.
func (p *planner) varies(written string) bool {
	return slices.ContainsFunc(spec.Mentioned(written), func(name string) bool {
		return p.pkg.Variable(name) != nil || strings.HasPrefix(name, "System::")
	})
}

// uncommitted lists the files, databases among them, that earlier tasks of the transaction have written.
func (w *work) uncommitted() []string {
	return append(w.scope.Staged(), slices.DeleteFunc(w.scope.Written(), func(place string) bool { return !filepath.IsAbs(place) })...)
}

// settled refuses a file, or a folder with a file, that changes when the transaction commits.
func (w *work) settled(path string) error {
	for _, written := range w.uncommitted() {
		if written == atomicfile.Resolve(path) || fileops.Holds(path, written) {
			return fmt.Errorf("%s is written by this transaction, which has not committed; put this task after the transaction", written)
		}
	}
	return nil
}

// content returns where to read a file as earlier tasks have left it.
func (w *work) content(path string) (string, error) {
	if staged := w.scope.Content(path); staged != path {
		return staged, nil
	}
	return path, w.settled(path)
}

// expectFile warns of a file or folder that is not there, unless a variable or an earlier task may see to that.
func (p *planner) expectFile(field, written, path string) {
	place := spec.PlaceIn(p.Catalog, path)
	if p.varies(written) || touches(p.Unsettled, place) {
		return
	}
	if _, err := p.Catalog.Shape(presence(path)); err != nil && !errors.Is(err, spec.ErrUnknown) {
		p.warnf(field, "%v", err)
	}
}

// presence asks a catalog whether there is anything at a path.
type presence string

func (p presence) Place() string { return string(p) }

func (p presence) Key() string { return "presence " + string(p) }

func (p presence) Describe(ctx context.Context) (spec.Shape, error) {
	// A task that is running has its own error for this.
	if _, err := os.Lstat(string(p)); errors.Is(err, fs.ErrNotExist) && scope.From(ctx) == nil {
		return spec.Shape{}, fmt.Errorf("%s does not exist", p)
	}
	return spec.Shape{}, nil
}
