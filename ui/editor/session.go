package editor

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// session is one open dialog and the draft that it edits.
type session struct {
	window fyne.Window
	draft  *workspace.Draft
	dialog *kit.Dialog
	// ctx ends when the dialog closes, and with it the work started from it.
	ctx     context.Context
	onClose []func()
	// values and columns return what its settings and expressions may name.
	values  func() spec.Values
	columns func() column.Schema
	// component is set if it edits one, whose rows its expressions are for.
	component *componentEditor
	// listScroll, if set, holds the lists that items are added to.
	listScroll   *container.Scroll
	onListScroll func()
	// variableType is the type of a variable that is made for a setting, if not text.
	variableType string
	// controls has the control of each setting that is not in a list, by key.
	controls map[string]fyne.CanvasObject
	// codeChanges each report whether a box for SQL or an expression holds what closing would lose.
	codeChanges []func() bool
}

var editorSize = fyne.NewSize(940, 640)

func newSession(window fyne.Window, draft *workspace.Draft, title, icon string, color fyne.ThemeColorName) *session {
	s := &session{window: window, draft: draft, dialog: kit.NewDialog(window, title), controls: map[string]fyne.CanvasObject{}}
	s.values, s.columns = func() spec.Values { return s.draft.Context().Values }, func() column.Schema { return nil }
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithCancel(context.Background())
	s.onClose = append(s.onClose, cancel)
	s.dialog.Icon, s.dialog.IconColor, s.dialog.Size, s.dialog.OnCancel = icon, color, editorSize, s.close
	s.dialog.OnEscape = s.escape
	return s
}

// guard has Escape ask before it discards a change to some code.
func (s *session) guard(text func() string) {
	initial := text()
	s.codeChanges = append(s.codeChanges, func() bool { return text() != initial && strings.TrimSpace(text()) != "" })
}

// sqlEntry returns a box for SQL, which is guarded.
func (s *session) sqlEntry(text string, rows int, changed func(string)) *kit.Entry {
	entry := newSQLEntry(text, rows, changed)
	s.guard(func() string { return entry.Text })
	return entry
}

func (s *session) escape() {
	if !slices.ContainsFunc(s.codeChanges, func(changed func() bool) bool { return changed() }) {
		s.dialog.Cancel()
		return
	}
	kit.ShowQuestion(s.window, "Discard what you typed?", "Closing this dialog loses the SQL or expression that you typed in it.",
		kit.Answer{Text: "Discard", Style: kit.Danger, Action: s.dialog.Cancel}, kit.Answer{Text: "Keep Editing", Style: kit.Primary})
}

func (s *session) close() {
	s.dialog.Hide()
	for _, cleanUp := range s.onClose {
		cleanUp()
	}
}

func (s *session) catalog() *workspace.Catalog { return s.draft.Workspace().Catalog }

// showError puts an error in the dialog's footer.
func (s *session) showError(err error) { s.dialog.SetMessage(kit.Error, Sentence(err.Error())) }

// showFirst puts the gravest of some problems in the dialog's footer.
func (s *session) showFirst(problems []spec.Problem) {
	if first := spec.FirstError(problems); first != nil {
		s.dialog.SetMessage(kit.Error, Sentence(first.Message))
	} else if len(problems) > 0 {
		s.dialog.SetMessage(kit.Warning, Sentence(problems[0].Message))
	} else {
		s.dialog.SetMessage(kit.Info, "")
	}
}

// refusesName says in the footer what is wrong with a new name, if anything is.
func (s *session) refusesName(name, current string, taken []string) bool {
	err := workspace.CheckName(name, current, taken)
	if err != nil {
		s.showError(err)
	}
	return err != nil
}
