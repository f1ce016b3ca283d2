package editor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/engine/connect/server"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// environmentsEditor lists the environments beside the one that is being edited, which is its draft's.
type environmentsEditor struct {
	*session
	list, page *fyne.Container
	// active is the workspace's environment, under the name that it now has.
	active                    string
	duplicate, rename, remove *kit.Button
	// refreshers bring the page's connections up to date with its parameters.
	refreshers []func()
}

// EditEnvironments edits all the project's environments.
func EditEnvironments(window fyne.Window, w *workspace.Workspace) {
	e := &environmentsEditor{session: newSession(window, w.Draft(), "Environments", "parameter", assets.ColorTask), active: w.Environment()}
	e.list, e.page = kit.VBox(0), kit.VBox(gap)
	e.duplicate = kit.NewButton("Duplicate…", func() { e.add(e.current().Overrides) })
	e.rename, e.remove = kit.NewButton("Rename…", e.askRename), kit.NewButton("Delete", e.delete)
	buttons := container.NewGridWithColumns(2, kit.NewButton("New…", func() { e.add(project.Overrides{}) }), e.duplicate, e.rename, e.remove)
	side := kit.Dock(kit.Bottom, kit.Pad(buttons, 0, 6), kit.NewCard(container.NewVScroll(kit.Pad(e.list, 4, 4))))
	e.dialog.Content = kit.Dock(kit.Left, side, container.NewVScroll(kit.Pad(e.page, 16, 0)))
	e.dialog.SetOKCancel("OK", e.accept)
	e.choose(cmp.Or(append([]string{e.active}, project.Names(e.draft.Project.Environments)...)...))
	e.dialog.Show()
}

// current is nil if there is no environment.
func (e *environmentsEditor) current() *project.Environment {
	return e.draft.Project.Environment(e.draft.Environment)
}

func (e *environmentsEditor) choose(name string) {
	e.draft.Environment, e.list.Objects = name, nil
	for _, each := range e.draft.Project.Environments {
		row := kit.NewRow("", each.Name, "")
		row.Selected, row.OnTapped = each.Name == name, func() { e.choose(each.Name) }
		if each.Name == e.active {
			row.Note = "active"
		}
		e.list.Add(row)
	}
	readable := e.current() != nil && e.current().Unread == ""
	e.duplicate.SetEnabled(readable)
	e.rename.SetEnabled(readable)
	e.remove.SetEnabled(e.current() != nil)
	e.list.Refresh()
	e.layOutPage()
}

func (e *environmentsEditor) askName(title, text string, accept func(name string)) {
	others := slices.DeleteFunc(project.Names(e.draft.Project.Environments), func(name string) bool { return name == text })
	kit.ShowPrompt(e.window, kit.Prompt{
		Title: title, Label: "Name", Text: text, OnAccept: accept,
		Validate: func(name string) error { return project.CheckEnvironmentName(name, others) },
	})
}

func (e *environmentsEditor) add(like project.Overrides) {
	e.askName("New environment", "", func(name string) {
		added := project.Environment{Name: name}
		added.Parameters = maps.Clone(like.Parameters)
		for connection, members := range like.Connections {
			added.SetConnection(connection, maps.Clone(members))
		}
		e.draft.Project.Environments = append(e.draft.Project.Environments, added)
		e.choose(name)
	})
}

func (e *environmentsEditor) askRename() {
	e.askName("Rename environment", e.draft.Environment, func(name string) {
		if e.active == e.draft.Environment {
			e.active = name
		}
		e.current().Name = name
		e.choose(name)
	})
}

func (e *environmentsEditor) delete() {
	p, name := e.draft.Project, e.draft.Environment
	if p.Environments = slices.DeleteFunc(p.Environments, func(each project.Environment) bool { return each.Name == name }); e.active == name {
		e.active = ""
	}
	e.choose(cmp.Or(project.Names(p.Environments)...))
}

func (e *environmentsEditor) accept() {
	for _, each := range e.draft.Project.Environments {
		if err := e.objection(each); err != nil {
			e.choose(each.Name)
			e.showError(err)
			return
		}
	}
	e.close()
	e.draft.Commit()
	e.draft.Workspace().SetEnvironment(e.active)
}

// objection refuses a value of the wrong type, and one that would put a password in the environment's file.
func (e *environmentsEditor) objection(environment project.Environment) error {
	for _, parameter := range e.draft.Project.Parameters {
		if value, set := environment.Parameters[parameter.Name]; set {
			if err := workspace.CheckArgument(parameter, value.Text); err != nil {
				return fmt.Errorf("%s: %w", parameter.Name, err)
			}
		}
	}
	draft := *e.draft
	draft.Environment = environment.Name
	context := draft.Context()
	context.Barred = nil
	for _, declared := range context.Declared {
		if _, problems := context.Resolve(declared); problems != nil && strings.Contains(problems[0].Message, server.ErrPasswordInURL.Error()) {
			return fmt.Errorf("%s: %w", declared.Name, server.ErrPasswordInURL)
		}
	}
	return nil
}
