package editor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/ui/grid"
	"sluice/ui/kit"
)

// expressionEditor is the dialog in which an expression is put together and tried.
type expressionEditor struct {
	*session
	expressionUse
	code    *kit.CodeEntry
	verdict *kit.Banner
	picker  *expressionPicker
	// pane shows the result on input, which is nil until it has been read. An expression that is not for rows has neither.
	pane  *trialPane
	input *flow.Table
}

// editExpression opens the expression editor over the session's dialog.
func (s *session) editExpression(text string, use expressionUse, accept func(text string)) {
	title := "Expression"
	if use.wants == column.Bool {
		title = "Condition"
	}
	x := &expressionEditor{
		session: newSession(s.window, s.draft, title, "fx", assets.ColorTransform), expressionUse: use,
		code: kit.NewCodeEntry(5), verdict: kit.NewBanner(kit.Info, ""),
	}
	x.values, x.picker = s.values, newExpressionPicker(x)
	x.code.SetText(text)
	x.guard(func() string { return x.code.Text })
	x.code.OnChanged, x.code.OnCursorChanged = func(string) { x.try() }, x.picker.explainCall
	work := kit.Dock(kit.Bottom, kit.VBox(gap, kit.VBox(0), x.verdict, x.picker.help), x.code)
	if x.dialog.Size = fyne.NewSize(940, 560); use.rows != nil {
		x.dialog.Size = fyne.NewSize(1040, 660)
		work = above(x.previewInput(), x.code, x.verdict, x.picker.help)
	}
	x.dialog.Content, x.dialog.Focus = sideBySide(x.picker.Content, 270, work), x.code
	x.dialog.SetOKCancel("OK", func() {
		x.close()
		accept(strings.TrimSpace(x.code.Text))
	})
	x.picker.list()
	x.try()
	x.dialog.Show()
	x.code.CursorToEnd()
}

func (x *expressionEditor) previewInput() fyne.CanvasObject {
	x.pane = x.rows.newTrialPane(x.session, "Result")
	x.pane.presentInput = func(rows *flow.Table) {
		x.input = rows
		x.try()
	}
	x.pane.cleared = func() { x.input = nil }
	// The component's editor subscribed first, so it has planned again by the time this is called.
	x.onClose = append(x.onClose, x.catalog().Subscribe(func() {
		x.pane.refresh()
		x.picker.list()
		x.try()
	}))
	x.pane.refresh()
	return x.pane.content
}

// try checks the expression and shows what it gives.
func (x *expressionEditor) try() {
	defer x.dialog.Refresh()
	text := x.code.Text
	program, err := x.compile(text, x.session)
	markError(x.code, err)
	fault, _ := errors.AsType[*expr.Error](err)
	switch {
	case strings.TrimSpace(text) == "":
		x.verdict.Set(kit.Info, `Type an expression, or click what it needs in the list. Text goes in "double quotes".`)
	case fault != nil:
		x.verdict.Set(kit.Error, Sentence(fault.Error()))
	case program == nil:
		x.verdict.Set(kit.Info, "It is well formed. Its names and types are checked once the input's columns are known.")
	case x.rows == nil:
		x.showValue(program)
	default:
		x.verdict.Announce(kit.Success, "Gives "+program.Type().String()+".", "", nil)
	}
	if x.input != nil && slices.Equal(x.input.Columns, x.rows.node.Input) {
		x.showRows(program)
	}
}

func (x *expressionEditor) showValue(program *expr.Program) {
	const longest = 300
	value, err := program.Value()
	if err != nil {
		markError(x.code, err)
		x.verdict.Announce(kit.Warning, "It fails with the variables' first values.", Sentence(err.Error()), nil)
		return
	}
	shown := "NULL"
	if !value.IsNull(0) {
		shown = value.String(0)
		if runes := []rune(shown); len(runes) > longest {
			shown = string(runes[:longest]) + "…"
		}
		if value.Type.Kind == column.Text {
			shown = `"` + shown + `"`
		}
	}
	x.verdict.Announce(kit.Success, "Gives "+program.Type().String()+":", shown, nil)
}

// showRows shows the result, then the columns that it reads, then the others. Without a program it shows the input.
func (x *expressionEditor) showRows(program *expr.Program) {
	rows := x.input.Rows.Len()
	x.pane.note.SetText("On the first " + flow.RowCount(int64(rows)) + " of the input")
	if program == nil {
		x.pane.grid.SetData(grid.Data{Table: x.input})
		return
	}
	var faults column.Faults
	result := program.NewEvaluator().Evaluate(x.input.Rows, "", &faults)
	table := &flow.Table{Columns: column.Schema{{Name: "Result", Type: program.Type()}}, Rows: &column.Batch{Vectors: []*column.Vector{result}, Origins: x.input.Rows.Origins}}
	for _, named := range []bool{true, false} {
		for i, c := range x.input.Columns {
			if named == slices.Contains(program.Columns(), i) {
				table.Columns, table.Rows.Vectors = append(table.Columns, c), append(table.Rows.Vectors, x.input.Rows.Vectors[i])
			}
		}
	}
	faults.Sort()
	faulty, data := faults.Rows(nil), grid.Data{Table: table}
	data.Covers = Basis(x.pane.cut)
	data.Mark = func(row, position int) string {
		if _, failed := slices.BinarySearch(faulty, int32(row)); failed && position == 0 {
			return "(error)"
		}
		return ""
	}
	x.pane.grid.SetData(data)
	if len(faulty) > 0 {
		lead := fmt.Sprintf("Gives %s, but fails on %s.", program.Type(), english.Plural(len(faulty), "previewed row", ""))
		x.verdict.Announce(kit.Warning, lead, fmt.Sprintf("Row %d: %s", faults.List[0].Row+1, Sentence(faults.List[0].Message)), nil)
	} else if x.wants == column.Bool {
		x.judgeCondition(program, result)
	}
}

func (x *expressionEditor) judgeCondition(program *expr.Program, result *column.Vector) {
	var holds, nulls int64
	for row, word := range result.Words {
		if result.IsNull(row) {
			nulls++
		} else if word != 0 {
			holds++
		}
	}
	lead := fmt.Sprintf("True for %s of %s.", humanize.Comma(holds), english.Plural(result.Len(), "previewed row", ""))
	if nulls > 0 {
		x.verdict.Announce(kit.Warning, lead, fmt.Sprintf("For %s, %s.", humanize.Comma(nulls), program.NullCondition()), nil)
	} else {
		x.verdict.Announce(kit.Success, lead, "", nil)
	}
}
