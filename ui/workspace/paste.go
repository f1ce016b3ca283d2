package workspace

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/column"
	"sluice/project"
)

// Paste adds a clip's components to the data flow being shown, or its tasks to a control flow, under names that are free.
// It changes the clip to match, and leaves places and notes to the caller. It returns the names of the connections,
// parameters and variables that it added: one that the project has already is used, if it is the same in every way.
func (d *Draft) Paste(clip *Clip, into Holder) (added []string) {
	if clip.Folder != d.workspace.folder {
		rebase(clip.Project, clip.Folder, d.workspace.folder)
	}
	pkg := &clip.Project.Packages[0]
	part := &Draft{Project: clip.Project, View: View{Package: pkg.Name}, workspace: d.workspace}
	values := d.pasteValues(clip.Project)
	added = append(d.pasteConnections(part), values...)
	if clip.Components {
		part.View.Task = pkg.Tasks[0].Name
		task := d.Task()
		renameTaken(project.Names(part.Task().Components), project.Names(task.Components), part.RenameComponent)
		task.Components, task.Paths = append(task.Components, part.Task().Components...), append(task.Paths, part.Task().Paths...)
		return added
	}
	renameTaken(pkg.TaskNames(), d.Package().TaskNames(), part.RenameTask)
	flow := into.Flow(d.Package())
	flow.Tasks, flow.Precedence = append(flow.Tasks, pkg.Tasks...), append(flow.Precedence, pkg.Precedence...)
	return added
}

var trailingNumber = regexp.MustCompile(` \d{1,3}$`)

// renameTaken gives a free name to each of names that is taken.
func renameTaken(names, taken []string, rename func(from, to string)) {
	all := slices.Concat(names, taken)
	for _, name := range names {
		if slices.Contains(taken, name) {
			stem := trailingNumber.ReplaceAllString(name, "")
			free := column.UnusedName(stem, append(all, stem))
			rename(name, free)
			all = append(all, free)
		}
	}
}

// firstFitting returns name, or else name with the lowest number after it that fits and that the clip has no other use for.
func firstFitting(name, joint string, inClip []string, fits func(string) bool) string {
	candidate := name
	for n := 2; !fits(candidate) || candidate != name && slices.Contains(inClip, candidate); n++ {
		candidate = name + joint + strconv.Itoa(n)
	}
	return candidate
}

func (d *Draft) pasteConnections(part *Draft) (added []string) {
	for i := range part.Project.Connections {
		c := &part.Project.Connections[i]
		part.RenameConnection(c.Name, firstFitting(c.Name, " ", project.Names(part.Project.Connections), func(name string) bool {
			there := d.Project.Connection(name)
			return there == nil || there.Kind == c.Kind && bytes.Equal(plainSettings(*there), plainSettings(*c))
		}))
		if d.Project.Connection(c.Name) == nil {
			d.Project.Connections, added = append(d.Project.Connections, *c), append(added, c.Name)
			d.workspace.Catalog.allowNoMore()
		}
	}
	return added
}

func (d *Draft) pasteValues(clip *project.Project) (added []string) {
	lists := map[bool][]project.Parameter{false: clip.Parameters, true: clip.Packages[0].Variables}
	// A new name changes the expressions that read it, which may then differ from their namesakes.
	for renamed := true; renamed; {
		renamed = false
		for _, variable := range []bool{false, true} {
			for i := range lists[variable] {
				value := lists[variable][i]
				name := firstFitting(value.Name, "_", project.Names(slices.Concat(lists[false], lists[true])), func(name string) bool {
					return d.hasValue(variable, name, value) || !slices.ContainsFunc(d.TakenValueNames(variable), func(taken string) bool { return strings.EqualFold(taken, name) })
				})
				if name != value.Name {
					renameClipValue(clip, value.Name, name)
					renamed = true
				}
			}
		}
	}
	for _, variable := range []bool{false, true} {
		for _, value := range lists[variable] {
			if !d.hasValue(variable, value.Name, value) {
				*d.Values(variable), added = append(*d.Values(variable), value), append(added, value.Name)
			}
		}
	}
	return added
}

// hasValue reports whether a parameter or variable of that name means the same as like.
func (d *Draft) hasValue(variable bool, name string, like project.Parameter) bool {
	return slices.ContainsFunc(*d.Values(variable), func(there project.Parameter) bool {
		like.Name, like.Description = name, there.Description
		return bytes.Equal(project.Compact(there), project.Compact(like))
	})
}
