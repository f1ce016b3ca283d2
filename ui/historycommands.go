package ui

import (
	"fmt"
	"strings"

	"sluice/assets"
	"sluice/engine/history"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
	"sluice/ui/workspace"
)

func (m *menus) historyCommands() []command {
	return []command{
		{menu: "Run", group: 2, label: "Resume…", run: m.resume},
		{menu: "Run", group: 2, label: "History", keys: "Ctrl+Shift+H", run: func() {
			m.leaveWelcome()
			m.panel.bringUp(historyTabIndex)
		}},
	}
}

// resume offers to go on with the package's latest run, or says why that cannot be done.
func (d *Designer) resume() {
	if d.workspace.Running() || d.workspace.Package() == nil {
		return
	}
	d.workspace.LookBack(func(past workspace.Past) {
		if past.Refusal != nil {
			kit.ShowMessage(d.window, kit.Info, "Cannot resume", editor.Sentence(strings.TrimPrefix(past.Refusal.Error(), "cannot resume: ")))
		} else {
			d.askToResume(past.Resumable)
		}
	})
}

const settleDone, settleAgain = "Skip it: all its work is there", "Run it again: none of its work is there, or that does no harm"

// askToResume has the user settle each doubt, and give the secrets again. No answer is chosen for them.
func (d *Designer) askToResume(run *history.Resumable) {
	dialog, settled, secrets := kit.NewDialog(d.window, "Resume"), map[string]bool{}, map[string]*kit.Entry{}
	content := kit.VBox(12, kit.NewParagraph(fmt.Sprintf(
		"This goes on with the run of %s, with its parameters. The tasks and passes that it has done are skipped.", run.Started.Format(historyTime))))
	for _, doubt := range run.Doubts {
		choices := kit.NewRadioGroup([]string{settleDone, settleAgain}, "", func(choice string) {
			settled[doubt.Name] = choice == settleDone
			dialog.SetMessage(kit.Error, "")
		})
		content.Add(kit.VBox(3, kit.NewLabel(doubt.Name, paint.Strong), kit.NewParagraph(editor.Sentence(doubt.Reason)), choices))
	}
	for _, name := range run.Secrets {
		secrets[name] = kit.NewEntry()
		secrets[name].Password, secrets[name].Text = true, d.workspace.Typed()[name]
		content.Add(kit.VBox(3, kit.NewLabel(name, paint.Strong), secrets[name], kit.NewHint("The history keeps no secret, so give it again.")))
	}
	dialog.SetOKCancel("Resume", func() {
		if len(settled) < len(run.Doubts) {
			dialog.SetMessage(kit.Error, "Look at each task's targets, and choose for it.")
			return
		}
		arguments := map[string]string{}
		for name, entry := range secrets {
			if arguments[name] = entry.Text; entry.Text == "" {
				dialog.SetMessage(kit.Error, "Give "+name+" its value.")
				return
			}
		}
		dialog.Hide()
		d.afterRun, d.halted = d.panel.showOutcome, false
		d.workspace.Resume(settled, arguments)
	})
	dialog.Icon, dialog.IconColor, dialog.Size.Width, dialog.Content = "play", assets.ColorTask, 560, content
	dialog.Show()
}
