package ui

import (
	"cmp"

	"fyne.io/fyne/v2"

	"sluice/project"
	"sluice/ui/editor"
	"sluice/ui/kit"
)

// environmentPicker is the toolbar's button that shows the active environment, and offers the others.
type environmentPicker struct {
	*kit.Button
	designer *Designer
}

const noEnvironment = "No environment"

func newEnvironmentPicker(d *Designer) *environmentPicker {
	p := &environmentPicker{designer: d}
	p.Button = kit.NewButton(noEnvironment, func() { d.showMenuUnder(p.Button, p.items()) }).WithIcon("caret-down")
	return p
}

func (p *environmentPicker) items() (items []*fyne.MenuItem) {
	w := p.designer.workspace
	for _, name := range append([]string{""}, project.Names(w.Project().Environments)...) {
		items = append(items, &fyne.MenuItem{
			Label: cmp.Or(name, "None: the project's own settings"), Checked: name == w.Environment(), Disabled: w.Running(),
			Action: func() { w.SetEnvironment(name) },
		})
	}
	return append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem("Edit Environments…", p.designer.editEnvironments))
}

// refresh reports whether the button's width may have changed.
func (p *environmentPicker) refresh() bool {
	const mostLetters = 18
	active := p.designer.workspace.Environment()
	text := shortened(cmp.Or(active, noEnvironment), mostLetters)
	if text == p.Text {
		return false
	}
	if p.Style = kit.Outlined; active != "" {
		p.Style = kit.Primary
	}
	p.SetText(text)
	return true
}

func (d *Designer) editEnvironments() {
	d.leaveWelcome()
	editor.EditEnvironments(d.window, d.workspace)
}
