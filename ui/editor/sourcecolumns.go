package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/kit"
)

// columnList lets the user tick a source's columns, and type and rename them.
type columnList struct {
	content fyne.CanvasObject
	list    *widget.List
	chosen  *[]flow.SourceColumn
	changed func()
	stored  column.Schema
	rows    []sourceColumnRow
	// controls has the controls of each of the list's reusable lines.
	controls map[fyne.CanvasObject]columnControls
}

type sourceColumnRow struct {
	flow.SourceColumn
	ticked bool
}

type columnControls struct {
	tick         *kit.Check
	typeName, as *kit.Entry
}

func newColumnList(chosen *[]flow.SourceColumn, changed func()) *columnList {
	l := &columnList{chosen: chosen, changed: changed, controls: map[fyne.CanvasObject]columnControls{}}
	l.list = widget.NewList(func() int { return len(l.rows) }, l.newLine, l.fillLine)
	l.list.HideSeparators = true
	l.list.OnSelected = l.list.Unselect
	l.content = kit.Dock(kit.Top, container.NewGridWithColumns(3, kit.NewHeading("Column"), kit.NewHeading("Type"), kit.NewHeading("Output name")), kit.Pad(l.list, 0, 4))
	l.reload()
	return l
}

func (l *columnList) newLine() fyne.CanvasObject {
	c := columnControls{kit.NewCheck("", nil), newCombo(func() []string { return typeOptions }, ""), kit.NewEntry()}
	line := container.NewGridWithColumns(3, c.tick, c.typeName, c.as)
	l.controls[line] = c
	return line
}

func (l *columnList) fillLine(i int, line fyne.CanvasObject) {
	c, row := l.controls[line], &l.rows[i]
	c.tick.OnChanged, c.typeName.OnChanged, c.as.OnChanged = nil, nil, nil
	c.tick.Text = row.Name
	c.tick.SetChecked(row.ticked)
	c.tick.Refresh()
	stored := ""
	if position := l.stored.Find(row.Name); position >= 0 {
		stored = l.stored[position].Type.String()
	}
	c.typeName.SetPlaceHolder(stored)
	c.as.SetPlaceHolder(row.Name)
	// Setting the same text again would move the cursor of someone who is typing.
	if c.typeName.Text != string(row.Type) {
		c.typeName.SetText(string(row.Type))
	}
	if c.as.Text != row.As {
		c.as.SetText(row.As)
	}
	c.tick.OnChanged = func(on bool) { row.ticked = on; l.store() }
	c.typeName.OnChanged = func(text string) { row.Type = spec.TypeName(strings.TrimSpace(text)); l.store() }
	c.as.OnChanged = func(text string) { row.As = text; l.store() }
}

func (l *columnList) store() {
	*l.chosen = nil
	for _, row := range l.rows {
		if row.ticked {
			*l.chosen = append(*l.chosen, row.SourceColumn)
		}
	}
	l.changed()
}

// setStored shows the columns that the table or file has. While they are not known, the last known stay.
func (l *columnList) setStored(stored column.Schema) {
	if stored != nil && !slices.Equal(stored, l.stored) {
		l.stored = stored
		l.reload()
	}
}

// reload lists the chosen columns and then the others, which are all ticked if none is chosen.
func (l *columnList) reload() {
	l.rows = nil
	listed := make([]bool, len(l.stored))
	for _, c := range *l.chosen {
		l.rows = append(l.rows, sourceColumnRow{c, true})
		if position := l.stored.Find(c.Name); position >= 0 {
			listed[position] = true
		}
	}
	for i, c := range l.stored {
		if !listed[i] {
			l.rows = append(l.rows, sourceColumnRow{flow.SourceColumn{Name: c.Name}, len(*l.chosen) == 0})
		}
	}
	l.list.Refresh()
}

// objection catches a list with no ticks, which the settings would take to mean every column.
func (l *columnList) objection() string {
	if len(l.rows) > 0 && !slices.ContainsFunc(l.rows, func(row sourceColumnRow) bool { return row.ticked }) {
		return "tick at least one column"
	}
	return ""
}
