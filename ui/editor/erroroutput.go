package editor

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/flow"
	"sluice/ui/kit"
)

const errorSetting = "onError"

func (e *componentEditor) addErrorPage() {
	if _, handles := e.settings.(flow.HandlesErrors); !handles {
		return
	}
	rows := []fyne.CanvasObject{
		kit.NewHint("A row error is a value that does not fit its type, or a row that cannot be read, matched or stored. " +
			"Redirected rows gain the columns ErrorCode, ErrorMessage, ErrorComponent, ErrorColumn and ErrorOrigin."),
		radioRow(e.field(errorSetting), e.changed),
		e.discardRow(flow.ErrorPort),
	}
	e.dialog.Size.Height = max(e.dialog.Size.Height, 420)
	e.addPage("Error Output", kit.VBox(gap, rows...), errorSetting)
}

// discardRow returns the tick box for dropping an output's rows on purpose. It shows only while that is a question.
func (e *componentEditor) discardRow(port flow.Port) fyne.CanvasObject {
	title := fmt.Sprintf("Discard these rows: the %s output is meant to lead nowhere", strings.ToLower(port.Label))
	row := labelled("", newCheck(title, slices.Contains(e.node.Discard, port.Name), func(on bool) {
		e.draft.SetDiscarded(e.name, port.Name, on)
		e.replan()
	}), "")
	return e.shownWhile(func() bool {
		output := e.node.Outputs.Find(port.Name)
		return e.node.Plan.Outputs[output].Aside != "" && !e.node.Wired(output)
	}, row)
}
