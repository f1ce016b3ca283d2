package editor

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/spec"
	"sluice/ui/kit"
)

// fieldRow returns the line of a form for one setting. changed is told whether
// the change is complete, as a choice is and a keystroke is not.
func (s *session) fieldRow(field spec.Field, changed func(complete bool)) fyne.CanvasObject {
	if _, isConnection := field.Value().(spec.ConnectionName); isConnection {
		return s.connectionRow(field, func() { changed(true) })
	}
	control := s.fieldControl(field, field.Label(), changed)
	if _, isCheck := control.(*kit.Check); isCheck {
		return labelled("", control, field.Help())
	}
	return labelled(field.Label(), control, field.Help())
}

// fieldControl returns the control that suits a setting's type. Only a tick box shows the title.
func (s *session) fieldControl(field spec.Field, title string, changed func(complete bool)) fyne.CanvasObject {
	return s.register(field, s.newControl(field, title, changed))
}

func (s *session) newControl(field spec.Field, title string, changed func(complete bool)) fyne.CanvasObject {
	value := cmp.Or(field.Text(), field.Default())
	choose, typed := setter(field, changed, true), setter(field, changed, false)
	if choices := field.Choices(); choices != nil {
		return newChoice(choices, value, choose)
	}
	switch field.Value().(type) {
	case spec.Bool:
		if !strings.Contains(value, "${") {
			return newCheck(title, value == "true", func(on bool) { choose(string(spec.BoolOf(on))) })
		}
	case spec.Expression:
		return s.newExpressionBox(field.Text(), typed)
	case spec.SQL:
		return s.sqlEntry(field.Text(), 6, typed)
	case spec.FilePath:
		_, control := s.pathControl(field, nil, changed)
		return control
	case spec.InputColumn:
		return newFilledCombo(field.Text(), func() []string { return s.columns().Names() }, noColumnsYet, typed)
	case spec.VariableName:
		return s.variableControl(field, changed)
	case spec.TypeName:
		return newTypeEntry(field.Text(), typed)
	}
	return s.textEntry(field, typed)
}

func setter(field spec.Field, changed func(complete bool), complete bool) func(string) {
	return func(text string) {
		field.Set(text)
		changed(complete)
	}
}

func (s *session) textEntry(field spec.Field, typed func(string)) *kit.Entry {
	entry := s.withPlaceholders(newEntry(field.Text(), typed))
	if field.Lines() > 1 {
		entry.MultiLine, entry.Wrapping = true, kit.Wrapped
		entry.SetMinRowsVisible(field.Lines())
	}
	entry.PlaceHolder = field.Default()
	return entry
}
