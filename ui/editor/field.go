package editor

import (
	"cmp"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/spec"
	"sluice/project/atomicfile"
	"sluice/ui/kit"
	"sluice/ui/workspace"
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

func newFilledCombo(text string, options func() []string, none string, typed func(string)) *kit.Entry {
	entry := newCombo(options, none)
	entry.Text, entry.OnChanged = text, typed
	return entry
}

func newTypeEntry(text string, typed func(string)) *kit.Entry {
	return newFilledCombo(text, func() []string { return typeOptions }, "", func(text string) { typed(strings.TrimSpace(text)) })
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

// pathControl returns a text box for a path, and that box with its Browse button.
func (s *session) pathControl(field spec.Field, extensions []string, changed func(complete bool)) (*kit.Entry, fyne.CanvasObject) {
	return s.browsable(field, field.Key == "folder", extensions, changed)
}

// folderControl is pathControl for a folder, whatever the setting's key.
func (s *session) folderControl(field spec.Field, changed func(complete bool)) fyne.CanvasObject {
	_, control := s.browsable(field, true, nil, changed)
	return control
}

func (s *session) browsable(field spec.Field, isFolder bool, extensions []string, changed func(complete bool)) (*kit.Entry, fyne.CanvasObject) {
	w, entry := s.draft.Workspace(), s.textEntry(field, setter(field, changed, false))
	s.register(field, entry)
	return entry, beside(entry, kit.NewButton("Browse…", func() {
		chooser := kit.FileChooser{
			Title: "Choose a file, or name a new one", Mode: kit.SaveFile, Accept: "Choose", Extensions: extensions, Folder: w.Folder(), Run: w.Background,
			OnChosen: func(path string) { entry.SetText(writtenPath(w, path)) },
		}
		switch path := s.resolvedPath(field.Text()); {
		case isFolder:
			chooser.Title, chooser.Mode, chooser.Folder = "Choose a folder", kit.ChooseFolder, cmp.Or(path, chooser.Folder)
		case path != "":
			chooser.Folder, chooser.Name = filepath.Dir(path), filepath.Base(path)
		}
		kit.ShowFileChooser(s.window, chooser)
	}))
}

// writtenPath returns an absolute path as a setting. Until the project is saved, there is no folder for it to be relative to.
func writtenPath(w *workspace.Workspace, path string) string {
	if w.Path() != "" {
		path = workspace.Relative(w.Folder(), path)
	}
	return literal(path)
}

// literal returns a text as a setting in which nothing is substituted.
func literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// resolvedPath returns the absolute path that a setting stands for, or "" if there is none.
func (s *session) resolvedPath(written string) string {
	path, err := s.values().Expand(written)
	if err != nil || path == "" {
		return path
	}
	return atomicfile.Locate(s.draft.Workspace().Folder(), path)
}
