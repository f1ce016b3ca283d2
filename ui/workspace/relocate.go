package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/project/atomicfile"
)

// Relative returns a path as a project in folder should hold it: relative if it
// is inside the folder, so that the two can move together.
func Relative(folder, path string) string {
	if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

// relocation rewrites a project's paths for a move from one folder to another.
type relocation struct {
	from, to string
	// wholePaths and fileNames are the variables that loops give a file's absolute path, and its bare name.
	wholePaths, fileNames []string
	// leading has the parameters and variables that paths start with, whose defaults must move.
	leading map[string]bool
}

// rebase makes a project that moves to another folder name the same files.
func rebase(p *project.Project, from, to string) {
	r := &relocation{from: from, to: to, leading: map[string]bool{}}
	// A rename's bare new name counts from the file's folder, not the project's.
	newNames := map[*project.Task]spec.FilePath{}
	eachTask(p, func(task *project.Task, settings any) {
		switch s := settings.(type) {
		case *control.ForeachSettings:
			r.wholePaths, r.fileNames = append(r.wholePaths, string(s.PathVariable)), append(r.fileNames, string(s.NameVariable), string(s.StemVariable))
		case *control.FileSystemSettings:
			if s.Operation == control.Rename && filepath.Base(string(s.Destination)) == string(s.Destination) {
				newNames[task], s.Destination = s.Destination, ""
			}
		}
	})
	eachField(p, func(field spec.Field) {
		if _, isPath := field.Value().(spec.FilePath); isPath && field.Text() != "" {
			field.Set(r.moveSetting(field.Text()))
		}
	})
	eachTask(p, func(task *project.Task, settings any) {
		switch s := settings.(type) {
		case *control.FileSystemSettings:
			s.Destination = cmp.Or(newNames[task], s.Destination)
		case *control.ExecuteProcessSettings:
			r.moveProcess(s)
		}
	})
	values := slices.Clone(p.Parameters)
	for _, pkg := range p.Packages {
		values = append(values, pkg.Variables...)
	}
	for _, parameter := range values {
		if r.leading[parameter.Name] && parameter.Default != nil {
			*parameter.Default = project.Literal{Text: r.move(parameter.Default.Text)}
		}
	}
	for _, each := range p.Environments {
		for name, value := range each.Parameters {
			if r.leading[name] {
				each.Parameters[name] = project.Literal{Text: r.move(value.Text)}
			}
		}
	}
}

// move moves a plain path. A slash at its end stays, since it marks a folder.
func (r *relocation) move(path string) string {
	var end string
	if path != "" && os.IsPathSeparator(path[len(path)-1]) {
		end = "/"
	}
	return strings.TrimSuffix(Relative(r.to, atomicfile.Locate(r.from, path)), end) + end
}

// moveSetting moves a path that may hold ${…}. From the first of those on, it stays as written.
func (r *relocation) moveSetting(path string) string {
	at := strings.Index(path, "${")
	if at < 0 {
		return r.move(path)
	}
	name, after, _ := strings.Cut(path[at+len("${"):], "}")
	switch name = strings.TrimSpace(name); {
	case at > 0 || slices.Contains(r.fileNames, name):
	case slices.Contains(r.wholePaths, name):
		return path
	case after == "" || os.IsPathSeparator(after[0]):
		r.leading[name] = true
		return path
	}
	folder, _ := filepath.Split(path[:at])
	return strings.TrimPrefix(r.move(cmp.Or(folder, "./")), "./") + path[len(folder):]
}

// moveProcess keeps a program that is named by its path, and the folder that its arguments count from.
func (r *relocation) moveProcess(s *control.ExecuteProcessSettings) {
	if r.from == r.to {
		return
	}
	if s.Folder == "" {
		s.Folder = spec.FilePath(r.move("."))
	}
	if filepath.Base(s.Program) != s.Program {
		if s.Program = r.moveSetting(s.Program); filepath.Base(s.Program) == s.Program {
			s.Program = "./" + s.Program
		}
	}
}
