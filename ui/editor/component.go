package editor

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine"
	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// componentEditor is what the editors of all components have in common.
type componentEditor struct {
	settingsEditor
	kind *flow.Kind
	// fresh is set if it had no connection when the editor opened.
	fresh bool
	// node is the component as last planned in graph, and problems are those that it had.
	graph    *flow.Graph
	node     *flow.Node
	problems []spec.Problem
	// pageOf has the page that holds each setting, by key.
	pageOf map[string]int
	// objection, if set, may give a reason not to accept the settings.
	objection func() string
	// accepted, if set, changes the rest of the draft to suit settings that have been accepted.
	accepted func()
}

// RoleColor is the colour of the icons of components in a role.
func RoleColor(role flow.Role) fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{assets.ColorSource, assets.ColorTransform, assets.ColorDestination}[role]
}

// EditComponent opens the editor of a component in the current data flow, at
// the page with the setting whose key is field, if there is one.
func EditComponent(window fyne.Window, w *workspace.Workspace, name, field string) {
	editComponent(window, w, name, field)
}

// editComponent returns the dialog's session, or nil if there is none.
func editComponent(window fyne.Window, w *workspace.Workspace, name, field string) *session {
	draft := w.Draft()
	component := draft.Task().Component(name)
	kind, err := engine.Kinds.Component(component.Kind)
	var settings any
	if err == nil {
		settings, err = kind.Decode(component.Settings)
	}
	if err != nil {
		showUnreadable(window, name, err)
		return nil
	}
	e := &componentEditor{
		settingsEditor: settingsEditor{session: newSession(window, draft, titled(kind.Title, name), kind.Icon, RoleColor(kind.Role)), name: name, newName: name, settings: settings},
		kind:           kind, pageOf: map[string]int{},
	}
	e.component, e.columns = e, func() column.Schema { return e.node.Input }
	if connection, has := e.connectionField(); has && connection.Text() == "" {
		e.fresh, field = true, cmp.Or(field, connection.Key)
		e.proposeConnection(connection)
	}
	e.catalog().Refresh()
	e.replan()
	e.addPages()
	e.addErrorPage()
	e.onClose = append(e.onClose, e.catalog().Subscribe(e.replan))
	e.dialog.OnPage = func(int) { e.replan() }
	e.dialog.SetOKCancel("OK", e.accept)
	if pages := e.dialog.Pages; len(pages) == 1 {
		e.dialog.Pages, e.dialog.Content = nil, pages[0].Content
		e.replan()
	}
	e.dialog.ShowPage(e.pageOf[field])
	if e.fresh && e.node.Connection != nil {
		e.dialog.Focus, _ = e.controls["table"].(fyne.Focusable)
	}
	e.dialog.Show()
	return e.session
}

func (e *componentEditor) addPage(title string, content fyne.CanvasObject, keys ...string) {
	for _, key := range keys {
		e.pageOf[key] = len(e.dialog.Pages)
	}
	e.dialog.Pages = append(e.dialog.Pages, kit.Page{Title: title, Content: content})
}

// onInputChange calls relist whenever other columns arrive, as when the catalog has answered.
func (e *componentEditor) onInputChange(relist func()) {
	listed := fmt.Sprint(e.node.Inputs)
	e.onRefresh(func() {
		if now := fmt.Sprint(e.node.Inputs); now != listed {
			listed = now
			relist()
		}
	})
}

// changed follows a change to a plain setting, which costs no I/O to plan even in mid-typing.
func (e *componentEditor) changed(bool) { e.replan() }

// replan puts the settings into the draft, plans it, and shows the outcome.
func (e *componentEditor) replan() {
	e.draft.Task().Component(e.name).Settings = e.encoded()
	plan := e.draft.Plan(e.draft.View.Task)
	e.graph, e.node, e.values = plan.Graph, plan.Graph.Node(e.name), func() spec.Values { return plan.Values }
	e.problems = slices.DeleteFunc(plan.Problems, func(p spec.Problem) bool { return p.Component != e.name })
	e.showFirst(e.problems)
	e.refreshPages()
}

func (e *componentEditor) accept() {
	if e.replan(); e.fresh {
		e.proposeName()
	}
	if e.refusesName(e.newName, e.name, project.Names(e.draft.Task().Components)) {
		return
	}
	if e.objection != nil && e.objection() != "" {
		e.dialog.SetMessage(kit.Error, Sentence(e.objection()))
		return
	}
	if err := e.draft.CarryRenames(e.name); err != nil {
		e.showError(err)
		return
	}
	if e.close(); e.accepted != nil {
		e.accepted()
	}
	e.draft.RenameComponent(e.name, e.newName)
	e.draft.Commit()
}

// inputTitle names the component's input, for the head of a list.
func (e *componentEditor) inputTitle() string {
	if path := e.draft.Task().PathInto(e.name); path != nil {
		return "Input: " + path.From
	}
	return "Input"
}

// shownWhile hides controls whenever they do not apply.
func (e *componentEditor) shownWhile(applies func() bool, controls fyne.CanvasObject) fyne.CanvasObject {
	holder := kit.VBox(0, controls)
	e.onRefresh(func() {
		if hidden := !applies(); hidden != holder.Hidden {
			holder.Hidden = hidden
			e.dialog.Refresh()
		}
	})
	return holder
}
