package ui

import (
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/workspace"
)

// A dialog edits what was shown when it opened, so nothing may turn the window elsewhere beneath it.

func TestAFailingLookupTurnsNothingUnderADialog(t *testing.T) {
	d := openSketch(t, "task Load\n"+ordersSource+outFile+`Find lookup {"connection": "people.csv", "keys": [{"input": "Customer", "reference": "Customer"}], "returns": [{"reference": "City"}]}
Orders -> Find -> Out`)
	d.Click("Control Flow")
	d.held = true
	d.Click("Start")
	d.ClickAt(d.card("Load"))
	d.Key(fyne.KeyF2)
	d.held = false
	d.settle()
	d.Type("Renamed\n")
	d.equal("the task", d.task().Name, "Renamed")
}

func TestAPausedViewerWaitsForADialogToClose(t *testing.T) {
	d := openSketch(t, "task Load\n"+ordersSource+outFile+"Orders -> Out")
	d.DoubleClickAt(d.arrow("Orders", "output", "Out"))
	d.Click("Pause here")
	d.Click("Control Flow")
	d.held = true
	d.Click("Start")
	d.ClickAt(d.card("Load"))
	d.Key(fyne.KeyF2)
	w := d.designer.workspace
	for held := false; !held; {
		held = len(w.Pauses.Held()) > 0
		d.next()
	}
	if w.View().Tab != workspace.ControlFlowTab {
		t.Error("the window has turned")
	}
	d.Key(fyne.KeyEscape)
	d.await("Paused at rows 1 to")
	d.held = false
	d.Click("Stop")
}

func TestASlowOpenReplacesNoProjectUnderADialog(t *testing.T) {
	d := openSketch(t, ordersSource)
	d.held = true
	d.Menu("File", "Open Sample", "customer-country")
	d.ClickAt(d.card("Orders"))
	d.next()
	d.Key(fyne.KeyF2)
	d.held = false
	d.settle()
	d.Expect("open it again")
	d.Click("OK")
	d.Type("Sales\n")
	d.equal("the component", d.task().Components[0].Name, "Sales")
}
