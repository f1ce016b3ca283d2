package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine"
	"sluice/engine/spec"
	"sluice/project"
)

// Open replaces the project with the one in a file, and then calls done. It
// reads nothing that the project names.
func (w *Workspace) Open(path string, done func(error)) {
	w.background(func() func() {
		document, err := engine.Load(path)
		if err != nil {
			return func() { done(err) }
		}
		path = filepath.Join(document.Folder, filepath.Base(path))
		remembered := w.Catalog.load(path)
		return func() {
			w.Catalog.restore(path, remembered)
			w.adopt(document.Project, path, document.Folder)
			done(nil)
		}
	})
}

// Save writes the project to an absolute path, and then calls done. In another
// folder, its relative paths are rewritten to name the same files.
func (w *Workspace) Save(path string, done func(error)) {
	from, to, first := w.folder, filepath.Dir(path), w.path == ""
	moved := func(p *project.Project) *project.Project {
		if from == to && !first {
			return p
		}
		p = p.Clone()
		if rebase(p, from, to); first {
			p.Name = strings.TrimSuffix(filepath.Base(path), project.Extension)
		}
		return p
	}
	saved := moved(w.project)
	own, targets := w.ownFiles, packageFiles(saved, to)
	w.background(func() func() {
		err := checkFree(targets, own)
		if err == nil {
			err = saved.Save(path)
		}
		return func() {
			if err == nil {
				for _, history := range [][]state{w.undo, w.redo} {
					for i := range history {
						history[i].project = moved(history[i].project)
					}
				}
				w.project, w.path, w.folder, w.saved = moved(w.project), path, to, project.Compact(saved)
				w.ownFiles = slices.Concat(own, targets)
				w.Catalog.keepFor(path)
				w.analyse()
			}
			done(err)
		}
	})
}

func packageFiles(p *project.Project, folder string) (paths []string) {
	for _, pkg := range p.Packages {
		if pkg.File != "" {
			paths = append(paths, pkg.PathFrom(folder))
		}
	}
	return paths
}

// checkFree keeps a package from being saved over a file that is not its own.
func checkFree(targets, own []string) error {
	for _, target := range targets {
		if _, err := os.Stat(target); err == nil && !slices.Contains(own, target) {
			return fmt.Errorf("%s already exists; keep that package in another file", target)
		}
	}
	return nil
}

// Relative returns a path as a project in folder should hold it: relative if it
// is inside the folder, so that the two can move together.
func Relative(folder, path string) string {
	if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

func rebase(p *project.Project, from, to string) {
	move := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(from, path)
		}
		return Relative(to, path)
	}
	// A path that starts with a parameter moves by that parameter's default.
	leading := map[string]bool{}
	eachField(p, func(field spec.Field) {
		if _, isPath := field.Value().(spec.FilePath); !isPath || field.Text() == "" {
			return
		}
		if rest, parametric := strings.CutPrefix(field.Text(), "${"); parametric {
			name, after, _ := strings.Cut(rest, "}")
			if after == "" || after[0] == '/' || after[0] == filepath.Separator {
				leading[name] = true
			} else {
				field.Set(filepath.ToSlash(filepath.Join(move("."), field.Text())))
			}
		} else {
			field.Set(move(field.Text()))
		}
	})
	for _, parameter := range p.Parameters {
		if leading[parameter.Name] && parameter.Default != nil {
			*parameter.Default = project.Literal{Text: move(parameter.Default.Text)}
		}
	}
}
