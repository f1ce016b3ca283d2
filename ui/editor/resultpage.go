package editor

import (
	"fyne.io/fyne/v2"

	"sluice/ui/kit"
)

// resultHeight shows a heading and four rows.
const resultHeight = 222

// overResult puts an editor's controls over the rows that come of them. salient, which may be nil, names the column to scroll to.
func (e *componentEditor) overResult(controls fyne.CanvasObject, salient func() string) fyne.CanvasObject {
	pane := e.newTrialPane(e.session, "Result")
	pane.present = func(outputs trialOutputs) {
		shown := ""
		if salient != nil {
			shown = salient()
		}
		pane.showOutput(outputs, e.node.Outputs[0].Name, shown)
	}
	return pane.under(controls)
}

// under makes the pane the lower part of a page of its editor.
func (t *trialPane) under(controls fyne.CanvasObject) fyne.CanvasObject {
	t.editor.onRefresh(t.refresh)
	t.editor.dialog.Size = transformEditorSize
	margin := func() fyne.CanvasObject { return kit.Pad(kit.VBox(0), 0, gap/2) }
	return kit.NewSplit(kit.Bottom, kit.Dock(kit.Top, margin(), t.content), resultHeight, kit.Dock(kit.Bottom, margin(), controls))
}

var transformEditorSize = fyne.NewSize(1100, 700)
