package editor

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// What the switches on a container or package are called.
const (
	TransactionLabel = "One Transaction"
	ParallelLabel    = "Let Tasks Share a Server"
)

// taskEditor is what the editors of all tasks have in common.
type taskEditor struct {
	settingsEditor
	kind *control.Kind
	// plan is the task as last planned.
	plan *control.TaskPlan
	// needs, if set, returns the variables that the settings set, and declared names those of them that are new.
	needs    func() []project.Parameter
	declared []string
}

// EditTask opens the editor of a task in the current package, other than a data flow.
func EditTask(window fyne.Window, w *workspace.Workspace, name string) { editTask(window, w, name) }

// editTask returns the dialog's session, or nil if there is none.
func editTask(window fyne.Window, w *workspace.Workspace, name string) *session {
	draft := w.Draft()
	task := draft.Package().Task(name)
	kind, err := control.KindNamed(task.Kind)
	var settings any
	if err == nil {
		settings, err = kind.Decode(task.Settings)
	}
	if err != nil {
		showUnreadable(window, name, err)
		return nil
	}
	e := &taskEditor{
		settingsEditor: settingsEditor{session: newSession(window, draft, titled(kind.Title, name), kind.Icon, assets.ColorTask), name: name, newName: name, settings: settings},
		kind:           kind,
	}
	e.values = func() spec.Values { return e.plan.Values }
	e.catalog().Refresh()
	e.replan()
	e.addPages()
	e.onClose = append(e.onClose, e.catalog().Subscribe(e.replan))
	e.dialog.OnPage = func(int) { e.replan() }
	e.dialog.SetOKCancel("OK", e.accept)
	e.replan()
	e.dialog.Show()
	return e.session
}

func (e *taskEditor) task() *project.Task { return e.draft.Package().Task(e.name) }

func (e *taskEditor) row(key string) fyne.CanvasObject {
	return e.settingRow(e.settings, key, e.changed)
}

// showForm makes the dialog one page: what the kind does, the task's name, and some rows.
func (e *taskEditor) showForm(rows ...fyne.CanvasObject) {
	e.dialog.Content = kit.VBox(gap, append([]fyne.CanvasObject{kit.NewHint(e.kind.Help), e.nameRow()}, rows...)...)
	e.dialog.Size = fyne.NewSize(760, 0)
}

func (e *taskEditor) changed(bool) { e.replan() }

// replan puts the settings into the draft, plans it, and shows the outcome.
func (e *taskEditor) replan() {
	e.declareVariables()
	e.task().Settings = e.encoded()
	e.plan = e.draft.Plan(e.name)
	if e.showFirst(e.plan.Problems); len(e.plan.Problems) == 0 {
		e.showDeclared()
	}
	e.refreshPages()
}

func (e *taskEditor) accept() {
	e.replan()
	if e.refusesName(e.newName, e.name, e.draft.Package().TaskNames()) {
		return
	}
	e.close()
	e.draft.RenameTask(e.name, e.newName)
	e.draft.Commit()
}

// containerRows are the switches that every container has.
func (e *taskEditor) containerRows() fyne.CanvasObject {
	help := "Its tasks run one at a time, and their writes are kept only if they all succeed."
	if e.kind != control.Sequence {
		help = "All passes are kept, or none. For a transaction in each pass, put a Sequence in the loop."
	}
	parallel := newCheck(ParallelLabel, e.task().Parallel, func(on bool) {
		e.task().Parallel = on
		e.replan()
	})
	transaction := newCheck(TransactionLabel, e.task().Transaction, func(on bool) {
		e.task().Transaction = on
		e.replan()
	})
	return labelled("", container.NewGridWithColumns(2, kit.VBox(3, transaction, beside(kit.NewHint(help), sized(12, label("")))),
		kit.VBox(3, parallel, kit.NewHint("Tasks with no arrow between them run side by side even on one database server, and so do programs."))), "")
}
