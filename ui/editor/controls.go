package editor

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"sluice/engine/spec"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
)

func newEntry(text string, changed func(string)) *kit.Entry {
	entry := kit.NewEntry()
	// SetText would fix the box's parts, and a button may yet be put into it.
	entry.Text, entry.OnChanged = text, changed
	return entry
}

func newSQLEntry(text string, rows int, changed func(string)) *kit.Entry {
	entry := kit.NewMultiLineEntry()
	entry.TextStyle.Monospace = true
	entry.SetMinRowsVisible(rows)
	entry.SetText(text)
	entry.OnChanged = changed
	return entry
}

func newCheck(title string, on bool, changed func(bool)) *kit.Check {
	check := kit.NewCheck(title, nil)
	check.SetChecked(on)
	check.OnChanged = changed
	return check
}

// newChoice returns a drop-down list of labels that reports values. A value
// that is not among the choices, such as ${name}, is offered as it is.
func newChoice(choices []spec.Choice, value string, changed func(string)) *kit.Select {
	labels, selected, valueOf := choiceLabels(choices, value)
	list := kit.NewSelect(labels, nil)
	list.SetSelected(selected)
	list.OnChanged = func(label string) {
		// Fyne also reports a click on what is chosen already, which must not reset the settings that depend on it.
		if label != selected {
			selected = label
			changed(valueOf(label))
		}
	}
	return list
}

func choiceLabels(choices []spec.Choice, value string) (labels []string, selected string, valueOf func(label string) string) {
	if value != "" && !slices.ContainsFunc(choices, func(c spec.Choice) bool { return c.Value == value }) {
		choices = append(slices.Clone(choices), spec.Choice{Value: value, Label: value})
	}
	for _, choice := range choices {
		if labels = append(labels, choice.Label); choice.Value == value {
			selected = choice.Label
		}
	}
	return labels, selected, func(label string) string { return choices[slices.Index(labels, label)].Value }
}

// showMenu drops a list of items under an object.
func showMenu(under fyne.CanvasObject, items []*fyne.MenuItem) {
	origin := paint.Origin(under)
	menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), paint.CanvasOf(under))
	menu.ShowAtPosition(fyne.NewPos(origin.X, origin.Y+under.Size().Height))
	menu.Resize(fyne.NewSize(max(under.Size().Width, menu.MinSize().Width), menu.Size().Height))
}

// showOptions is showMenu for texts to choose from. It says none if there are none.
func showOptions(under fyne.CanvasObject, options []string, none string, chosen func(string)) {
	var items []*fyne.MenuItem
	for _, option := range options {
		items = append(items, fyne.NewMenuItem(option, func() { chosen(option) }))
	}
	if items == nil {
		items = []*fyne.MenuItem{{Label: none, Disabled: true}}
	}
	showMenu(under, items)
}

// newCombo returns a text box with a button that drops a list of texts to fill it with.
func newCombo(options func() []string, none string) *kit.Entry {
	entry := kit.NewEntry()
	button := widget.NewButtonWithIcon("", theme.MenuDropDownIcon(), func() { showOptions(entry, options(), none, entry.SetText) })
	button.Importance = widget.LowImportance
	entry.ActionItem = button
	return entry
}

// radioRow is fieldRow for a choice that deserves to be read whole.
func radioRow(field spec.Field, changed func(complete bool)) fyne.CanvasObject {
	labels, selected, valueOf := choiceLabels(field.Choices(), cmp.Or(field.Text(), field.Default()))
	group := kit.NewRadioGroup(labels, selected, func(label string) {
		field.Set(valueOf(label))
		changed(true)
	})
	return labelled(field.Label(), group, field.Help())
}

func newFilledCombo(text string, options func() []string, none string, typed func(string)) *kit.Entry {
	entry := newCombo(options, none)
	entry.Text, entry.OnChanged = text, typed
	return entry
}

var typeOptions = []string{"text", "text(50)", "int", "decimal(10,2)", "decimal(18,4)", "float", "bool", "date", "time", "datetime", "datetimetz", "uuid", "bytes"}

func newTypeEntry(text string, typed func(string)) *kit.Entry {
	return newFilledCombo(text, func() []string { return typeOptions }, "", func(text string) { typed(strings.TrimSpace(text)) })
}

// unset stands in a list for an empty setting, which would show as not chosen yet.
const unset = "\x00"
