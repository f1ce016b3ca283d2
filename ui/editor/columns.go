package editor

import (
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/ui/editor/mapper"
	"sluice/ui/kit"
)

// spelt returns a column's name as the schema spells it, or as given if it is not there.
func spelt[S ~string](columns column.Schema, name S) string {
	if i := columns.Find(string(name)); i >= 0 {
		return columns[i].Name
	}
	return string(name)
}

// mapperList returns columns as the mapper lists them.
func mapperList(title string, columns column.Schema, empty string) mapper.List {
	list := mapper.List{Title: title, Empty: empty}
	for _, c := range columns {
		list.Columns = append(list.Columns, mapper.Column{Name: c.Name, Type: c.Type.String()})
	}
	return list
}

func (e *componentEditor) inputList() mapper.List {
	return mapperList(e.inputTitle(), e.node.Input, "Wire and set up an input first.")
}

// withMissing lists a column that a mapping names and the list lacks, so that its line can be seen and removed.
func withMissing(list mapper.List, name string) mapper.List {
	if list.Columns != nil && !slices.ContainsFunc(list.Columns, func(c mapper.Column) bool { return c.Name == name }) {
		list.Columns = append(list.Columns, mapper.Column{Name: name, Type: "missing"})
	}
	return list
}

// typeLabel gives the type of one of some columns.
func typeLabel[S ~string](columns column.Schema, name S) *kit.Text {
	if columns != nil && name != "" && columns.Find(string(name)) < 0 {
		return kit.NewLabel("missing", noteFont.In(assets.ColorError))
	}
	return kit.NewLabel(typeIn(columns, name), noteFont)
}

// typeIn returns the type of one of some columns, or "".
func typeIn[S ~string](columns column.Schema, name S) string {
	if i := columns.Find(string(name)); i >= 0 {
		return columns[i].Type.String()
	}
	return ""
}

// columnChoices offers columns by name.
func columnChoices(columns column.Schema) (choices []spec.Choice) {
	for _, c := range columns {
		choices = append(choices, spec.Choice{Value: c.Name, Label: c.Name})
	}
	return choices
}

const noColumnsYet = "Wire and set up an input first"

// columnButton returns a button that adds something for the input column that is chosen from its menu.
func (e *componentEditor) columnButton(text string, chosen func(name string)) *kit.Button {
	button := addButton(text, nil)
	button.OnTapped = func() { showOptions(button, e.node.Input.Names(), noColumnsYet, chosen) }
	return button
}

// columnChoice returns a list of the input's columns for a setting. chosen is called once that is set.
func (e *componentEditor) columnChoice(setting *spec.InputColumn, chosen func()) fyne.CanvasObject {
	return newChoice(columnChoices(e.node.Input), spelt(e.node.Input, *setting), func(name string) {
		*setting = spec.InputColumn(name)
		chosen()
	})
}

// mayBeText reports whether an input column is text, or is not known.
func (e *componentEditor) mayBeText(name spec.InputColumn) bool {
	i := e.node.Input.Find(string(name))
	return i < 0 || e.node.Input[i].Type.Kind == column.Text
}
