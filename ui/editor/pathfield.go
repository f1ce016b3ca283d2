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
