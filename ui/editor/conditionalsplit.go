package editor

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/ui/kit"
)

// splitEditor edits a Conditional Split, and counts the previewed rows that take each output.
type splitEditor struct {
	*componentEditor
	lines []splitLine
	// otherwise counts for the default output.
	otherwise *kit.Text
	pane      *trialPane
	// shown chooses the output whose rows the pane has, among outputs.
	shown   *kit.Select
	outputs trialOutputs
}

type splitLine struct {
	transform.SplitOutput
	// former is the name that the output's arrows know it by, or empty if it is new.
	former string
	count  *kit.Text
}

func (e *componentEditor) addSplitPages(s *transform.ConditionalSplitSettings) {
	x := &splitEditor{componentEditor: e, otherwise: newCount()}
	for _, output := range s.Outputs {
		x.lines = append(x.lines, splitLine{SplitOutput: output, former: output.Name})
	}
	before, formerLines := e.draft.Task().Component(e.name).Settings, slices.Clone(x.lines)
	e.effective = func() any {
		s.Outputs = nil
		for _, line := range x.lines {
			s.Outputs = append(s.Outputs, line.SplitOutput)
		}
		return s
	}
	e.objection, e.accepted = x.unfitName, func() { x.carryArrows(before, formerLines) }
	list := newItemList(e.session, &x.lines, itemList[splitLine]{
		columns: []listColumn{{"Output", 170}, {"Condition", 0}, {"Previewed", 80}}, cells: x.cellsOf, add: "Add an Output", ordered: true, changed: e.replan,
		fresh: func() splitLine {
			return splitLine{SplitOutput: transform.SplitOutput{Name: column.UnusedName(fmt.Sprint("Case ", len(x.lines)+1), x.names())}}
		},
		last: []fyne.CanvasObject{kit.Pad(label(transform.DefaultPort.Label), 7, 0), kit.Pad(kit.NewLabel("Rows that meet no condition", noteFont), 7, 0), x.otherwise},
	})
	e.onInputChange(list.rebuild)
	x.shown = kit.NewSelect(nil, func(string) { x.showRows() })
	x.pane = e.newTrialPane(e.session, "Rows of", sized(180, x.shown))
	x.pane.present, x.pane.cleared = x.present, func() { x.present(nil) }
	e.addPage("Outputs", x.pane.under(e.listPage("A row takes the first output whose condition it meets. Drag a handle to change the order.", list.content)), "outputs")
	e.addSpellingPage(&s.Spelling)
}

func newCount() *kit.Text { return kit.NewLabel("", noteFont) }

func (x *splitEditor) names() (names []string) {
	for _, line := range x.lines {
		names = append(names, line.Name)
	}
	return names
}

func (x *splitEditor) cellsOf(line *splitLine) []fyne.CanvasObject {
	if line.count == nil {
		line.count = newCount()
	}
	box := x.newExpressionBox(string(line.Condition), func(text string) {
		line.Condition = spec.Expression(text)
		x.replan()
		x.shown.SetSelected(line.Name)
	})
	box.wants = column.Bool
	return []fyne.CanvasObject{x.nameEntry(&line.Name, ""), box, line.count}
}

// present shows a trial's outputs, or that there are none.
func (x *splitEditor) present(outputs trialOutputs) {
	x.outputs = outputs
	show := func(count *kit.Text, output string) {
		if count.SetText(""); outputs != nil {
			count.SetText(flow.RowCount(outputs[output].Rows))
		}
	}
	for _, line := range x.lines {
		show(line.count, line.Name)
	}
	show(x.otherwise, transform.DefaultPort.Name)
	if x.shown.Options = append(x.names(), transform.DefaultPort.Label); !slices.Contains(x.shown.Options, x.shown.Selected) {
		x.shown.Selected = x.shown.Options[0]
	}
	x.shown.Refresh()
	x.showRows()
}

func (x *splitEditor) showRows() {
	name := x.shown.Selected
	if name == transform.DefaultPort.Label {
		name = transform.DefaultPort.Name
	}
	if _, tried := x.outputs[name]; tried {
		x.pane.showOutput(x.outputs, name, "")
	}
}

// unfitName objects to names by which arrows could not be told apart.
func (x *splitEditor) unfitName() string {
	taken := []string{transform.DefaultPort.Name, flow.ErrorPort.Name}
	for _, name := range x.names() {
		if name == "" {
			return "every output needs a name"
		}
		if slices.Contains(taken, name) || slices.Contains(taken[:2], strings.ToLower(name)) {
			return fmt.Sprintf("there is already an output named %q", name)
		}
		taken = append(taken, name)
	}
	return ""
}

// carryArrows makes the arrows follow outputs that were renamed or moved, and removes those of outputs that are gone.
func (x *splitEditor) carryArrows(formerSettings []byte, formerLines []splitLine) {
	if slices.EqualFunc(formerLines, x.lines, func(a, b splitLine) bool { return a.former == b.former && a.Name == b.Name }) {
		return
	}
	renamed := map[string]string{}
	for _, line := range formerLines {
		renamed[line.former] = ""
	}
	for _, line := range x.lines {
		if line.former != "" {
			renamed[line.former] = line.Name
		}
	}
	x.draft.RenameOutputs(x.name, formerSettings, renamed)
}
