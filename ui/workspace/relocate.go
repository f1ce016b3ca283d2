package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/control"
	"sluice/engine/expr"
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
	// declared has each parameter and variable, with its expression if it has one.
	declared map[string]string
	// inFolders has those whose default, or value in some environment, has a folder in it.
	inFolders map[string]bool
	// leading has the parameters and variables that paths start with, whose defaults must move.
	leading map[string]bool
}

// rebase makes a project that moves to another folder name the same files.
func rebase(p *project.Project, from, to string) {
	r := &relocation{from: from, to: to, declared: map[string]string{}, inFolders: map[string]bool{}, leading: map[string]bool{}}
	for _, value := range allValues(p) {
		r.declared[value.Name] = value.Expression
	}
	rewriteValues(p, func(name, text string) string {
		r.inFolders[name] = r.inFolders[name] || strings.Contains(filepath.ToSlash(text), "/")
		return text
	})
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
	rewriteValues(p, func(name, text string) string {
		if r.leading[name] {
			return r.move(text)
		}
		return text
	})
}

func allValues(p *project.Project) []project.Parameter {
	values := slices.Clone(p.Parameters)
	for _, pkg := range p.Packages {
		values = append(values, pkg.Variables...)
	}
	return values
}

// rewriteValues passes each default, and each value that an environment gives, through rewrite.
func rewriteValues(p *project.Project, rewrite func(name, text string) string) {
	rewritten := func(name string, value project.Literal) project.Literal {
		if text := rewrite(name, value.Text); text != value.Text {
			return project.Literal{Text: text}
		}
		return value
	}
	for _, value := range allValues(p) {
		if value.Default != nil {
			*value.Default = rewritten(value.Name, *value.Default)
		}
	}
	for _, each := range p.Environments {
		for name, value := range each.Parameters {
			each.Parameters[name] = rewritten(name, value)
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
	if at == 0 && !r.lacksFolder(r.spellOut(path)) {
		return path
	}
	folder, _ := filepath.Split(path[:at])
	return strings.TrimPrefix(r.move(cmp.Or(folder, "./")), "./") + path[len(folder):]
}

// spellOut replaces the expressions that a path starts with by their parts, until it starts with text or a plain value.
func (r *relocation) spellOut(path string) string {
	// Variables may be defined in a circle.
	for range len(r.declared) + 1 {
		inside, after, opens := cutOpening(path)
		expression, declared := r.declared[inside]
		if !opens || declared && expression == "" {
			break
		}
		path = expr.AsTemplate(cmp.Or(expression, inside)) + after
	}
	return path
}

// cutOpening returns what is in the ${…} that a path starts with, and the rest.
func cutOpening(path string) (inside, after string, opens bool) {
	rest, opens := strings.CutPrefix(path, "${")
	end := expr.ClosingBrace(rest)
	if !opens || end < 0 {
		return "", path, false
	}
	return strings.TrimSpace(rest[:end]), rest[end+1:], true
}

// lacksFolder reports whether a path needs the old folder put before it. If its start says where it is, that is noted to move instead.
func (r *relocation) lacksFolder(path string) bool {
	name, after, opens := cutOpening(path)
	switch {
	case !opens:
		return atomicfile.Locate(r.from, path) != atomicfile.Locate(r.to, path)
	case slices.Contains(r.fileNames, name):
		return true
	case slices.Contains(r.wholePaths, name):
		return false
	case after == "" || os.IsPathSeparator(after[0]) || r.inFolders[name]:
		r.leading[name] = true
		return false
	}
	return true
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
