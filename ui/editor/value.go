package editor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/engine/spec"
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
	defaultRow := labelled("Default", defaultEntry, help)
	content := kit.VBox(gap, labelled("Name", nameEntry, ""), labelled("Type", typeEntry, ""), defaultRow)
	if variable {
		content.Add(s.variableExpressionRow(value, typeEntry, defaultRow))
	}
	content.Add(labelled("Description", newEntry(value.Description, func(text string) { value.Description = text }), ""))
	s.dialog.Content = content
	s.dialog.Size, s.dialog.Focus = fyne.NewSize(620, 0), nameEntry
	s.dialog.SetOKCancel("OK", func() {
		value.Type = strings.TrimSpace(typeEntry.Text)
		if err := cmp.Or(workspace.CheckName(value.Name, name, taken), checkValue(*value)); err != nil {
			s.showError(err)
			return
		}
		if value.Expression != "" {
			value.Default = nil
		}
		if s.close(); name != "" {
			s.draft.RenameValue(variable, name, value.Name)
		}
		s.draft.Commit()
	})
	s.dialog.Show()
}

// variableExpressionRow returns the line for a variable's expression, which shows its value and takes the place of a default.
func (s *session) variableExpressionRow(variable *project.Parameter, typeEntry *kit.Entry, defaultRow *fyne.Container) fyne.CanvasObject {
	values, result := s.values(), kit.NewHint("")
	s.values = func() spec.Values { return values }
	// Until a type is chosen, a new variable's follows its expression.
	follows := variable.Name == ""
	var box *expressionBox
	show := func() {
		defaultRow.Hidden = variable.Expression != ""
		result.SetText("Optional. It is worked out anew whenever the variable is used.")
		s.dialog.SetMessage(kit.Info, "")
		if variable.Expression != "" {
			if value, err := box.value(); err != nil {
				s.showError(err)
			} else {
				result.SetText("Now: " + value)
			}
		}
		s.dialog.Refresh()
	}
	typed := func(string) {
		follows = false
		box.check()
		show()
	}
	box = s.newExpressionBox(variable.Expression, func(text string) {
		if variable.Expression = strings.TrimSpace(text); follows && box.program != nil {
			typeEntry.SetText(typeFor(text, values, column.Text).String())
			follows = true
		}
		show()
	})
	box.as = func() (column.Type, bool) {
		t, err := column.ParseType(typeEntry.Text)
		return t, err == nil && !follows && typeEntry.Text != ""
	}
	typeEntry.OnChanged = typed
	show()
	return labelled("Expression", kit.VBox(3, box, result), "")
}

// value describes the result of an expression that uses no column.
func (b *expressionBox) value() (string, error) {
	program, err := b.compile(b.written, b.session)
	if err != nil {
		return "", err
	}
	value, err := program.Value()
	if err != nil {
		return "not known, since " + err.Error(), nil
	}
	return value.Describe(0), nil
}

func checkValue(value project.Parameter) error {
	if strings.ContainsAny(value.Name, "${}=") {
		return errors.New("a name cannot hold $, {, } or =")
	}
	t, err := column.ParseType(value.Type)
	if err == nil && value.Default != nil && value.Expression == "" {
		_, err = column.ParseValue(value.Default.Text, t)
	}
	return err
}
