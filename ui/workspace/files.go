package workspace

import (
	"path/filepath"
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
	w.background(func() func() {
		err := saved.Save(path)
		return func() {
			if err == nil {
				for _, history := range [][]state{w.undo, w.redo} {
					for i := range history {
						history[i].project = moved(history[i].project)
					}
				}
				w.project, w.path, w.folder, w.saved = moved(w.project), path, to, saved.Encode()
				w.Catalog.keepFor(path)
				w.analyse()
			}
			done(err)
		}
	})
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
