package editor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// EditValue edits the named variable of the package, or else parameter of the project. With no name it adds one.
func EditValue(window fyne.Window, w *workspace.Workspace, variable bool, name string) {
	title, help := "Parameter", "Without a default, a run must be given a value with --param."
	if variable {
		title, help = "Variable", "Without a default, the variable starts as NULL."
	}
	s := newSession(window, w.Draft(), title, "parameter", assets.ColorTask)
	values := s.draft.Values(variable)
	taken, at := s.draft.TakenValueNames(variable && name == ""), slices.Index(project.Names(*values), name)
	if at < 0 {
		at, *values = len(*values), append(*values, project.Parameter{Type: "text"})
	}
	value := &(*values)[at]
	nameEntry := newEntry(value.Name, func(text string) { value.Name = strings.TrimSpace(text) })
	typeEntry := newCombo(func() []string { return typeOptions }, "")
	typeEntry.SetText(value.Type)
	defaultEntry := newEntry(cmp.Or(value.Default, &project.Literal{}).Text, func(text string) {
		if value.Default = nil; text != "" {
			value.Default = &project.Literal{Text: text}
		}
	})
	s.dialog.Content = kit.VBox(gap, labelled("Name", nameEntry, ""), labelled("Type", typeEntry, ""), labelled("Default", defaultEntry, help),
		labelled("Description", newEntry(value.Description, func(text string) { value.Description = text }), ""))
	s.dialog.Size, s.dialog.Focus = fyne.NewSize(620, 0), nameEntry
	s.dialog.SetOKCancel("OK", func() {
		value.Type = strings.TrimSpace(typeEntry.Text)
		if err := cmp.Or(workspace.CheckName(value.Name, name, taken), checkValue(*value)); err != nil {
			s.dialog.SetMessage(kit.Error, Sentence(err.Error()))
			return
		}
		if s.close(); name != "" {
			s.draft.RenameValue(variable, name, value.Name)
		}
		s.draft.Commit()
	})
	s.dialog.Show()
}

func checkValue(value project.Parameter) error {
	if strings.ContainsAny(value.Name, "${}=") {
		return errors.New("a name cannot hold $, {, } or =")
	}
	t, err := column.ParseType(value.Type)
	if err == nil && value.Default != nil {
		_, err = column.ParseValue(value.Default.Text, t)
	}
	return err
}
