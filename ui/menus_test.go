package ui

import (
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/workspace"
)

func TestThePanelFoldsInANewWindow(t *testing.T) {
	d := newDriver(t)
	d.keys("Ctrl+J")
	d.ExpectNo("Select a component")
	d.keys("Ctrl+J")
	d.Expect("Select a component")
}

// The commands are those that the window was made with, before anything has rebuilt its menus.
func TestEveryCommandLeavesTheWindowUsable(t *testing.T) {
	d := newDriver(t)
	var commands []*fyne.MenuItem
	for _, menu := range d.Window().MainMenu().Items {
		commands = append(commands, menu.Items...)
	}
	for _, prepare := range []func(){
		func() {},
		func() { d.designer.showTab(workspace.ControlFlowTab) },
		func() { d.designer.showTab(workspace.ParametersTab) },
		func() {
			if d.designer.showTab(workspace.DataFlowTab); len(d.task().Components) == 0 {
				d.designer.toolbox.OnAdd("lookup")
			}
			d.designer.selectAll()
		},
	} {
		for _, item := range commands {
			if item.Action == nil || item.IsQuit {
				continue
			}
			prepare()
			item.Action()
			d.settle()
			if d.designer.menus.covered() {
				d.Key(fyne.KeyEscape)
			}
			if d.designer.menus.covered() || d.designer.workspace.Running() {
				t.Fatalf("after %s and Escape the window shows %q", item.Label, d.Texts())
			}
		}
	}
}

func TestTheCanvasOffersNothingThatBelongsToAnArrow(t *testing.T) {
	d := newDriver(t)
	d.RightClickAt(d.blank())
	d.Expect("Add Note…")
	d.ExpectNo("Fail Above…")
}
