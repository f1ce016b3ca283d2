package ui

import (
	"cmp"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/control"
	"sluice/project"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
	"sluice/ui/workspace"
)

// retryItem is for a task's context menu.
func (d *Designer) retryItem(task *project.Task) *fyne.MenuItem {
	return &fyne.MenuItem{Label: "Retry…", Checked: task.Retry != nil, Action: func() { d.editRetry(task) }}
}

func (d *Designer) editRetry(task *project.Task) {
	if reason := control.RetryRefusal(task); reason != "" && task.Retry == nil {
		kit.ShowMessage(d.window, kit.Info, "Cannot retry "+task.Name, editor.Sentence(reason))
		return
	}
	dialog, times, delay := kit.NewDialog(d.window, "Retry "+task.Name), kit.NewEntry(), kit.NewEntry()
	now := cmp.Or(task.Retry, &project.Retry{Times: 3, DelaySeconds: 30})
	times.Text, delay.Text = strconv.Itoa(now.Times), strconv.FormatFloat(now.DelaySeconds, 'f', -1, 64)
	set := func(retry *project.Retry) {
		dialog.Hide()
		d.workspace.Edit(func(draft *workspace.Draft) { draft.Package().Task(task.Name).Retry = retry })
	}
	dialog.SetOKCancel("OK", func() {
		var retry project.Retry
		var err error
		// What is not a number is out of range, and gets that message.
		retry.Times, _ = strconv.Atoi(strings.TrimSpace(times.Text))
		if retry.DelaySeconds, err = strconv.ParseFloat(cmp.Or(strings.TrimSpace(delay.Text), "0"), 64); err != nil {
			retry.DelaySeconds = -1
		}
		if err := control.CheckRetry(retry); err != nil {
			dialog.SetMessage(kit.Error, editor.Sentence(err.Error()))
		} else {
			set(&retry)
		}
	})
	if task.Retry != nil {
		dialog.Buttons = append([]*kit.Button{kit.NewButton("No Retry", func() { set(nil) })}, dialog.Buttons...)
	}
	dialog.Content = kit.VBox(12,
		kit.VBox(3, kit.NewLabel("Times to try again", paint.Strong), times),
		kit.VBox(3, kit.NewLabel("Seconds to wait before each", paint.Strong), delay),
		kit.NewHint("It is not tried again if any of its work stands, or may."))
	dialog.Icon, dialog.IconColor, dialog.Focus = "for-loop", assets.ColorTask, times
	dialog.Show()
}
