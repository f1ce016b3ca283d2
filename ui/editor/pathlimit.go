package editor

import (
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/flow"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// EditPathLimit edits how many rows may take a path of the current data flow.
func EditPathLimit(window fyne.Window, w *workspace.Workspace, named project.Path) {
	s := newSession(window, w.Draft(), "Limit: "+named.From+" → "+named.To, "warning", assets.ColorError)
	path := s.draft.Path(named)
	entry := func(limit *project.Literal) *kit.Entry {
		entry := s.withPlaceholders(newEntry(limit.Text, func(text string) {
			*limit = project.LiteralOf(strings.TrimSpace(text))
			s.dialog.SetMessage(kit.Info, "")
		}))
		entry.PlaceHolder = "No limit"
		return entry
	}
	rows := entry(&path.FailAboveRows)
	s.dialog.Content = kit.VBox(gap,
		kit.NewHint("The data flow fails if more rows than this take the path. That is judged once "+path.From+" has had all its rows. "+
			"To see them afterwards, have their destination keep its rows."),
		labelled("Rows", rows, "0 allows none."),
		labelled("Percent", entry(&path.FailAbovePercent), "Of the rows that "+path.From+" has taken in, such as 2.5."))
	s.dialog.Size, s.dialog.Focus = fyne.NewSize(620, 0), rows
	s.dialog.SetOKCancel("OK", func() {
		// A parameter need not have its value yet.
		if _, err := flow.LimitOf(*path, s.values()); err != nil && !strings.Contains(path.FailAboveRows.Text+path.FailAbovePercent.Text, "${") {
			s.showError(err)
			return
		}
		s.close()
		s.draft.Commit()
	})
	s.dialog.Show()
}

// LimitLabel returns a path's limits in brief, as in "max 100, 5%", or "".
func LimitLabel(path project.Path) string {
	limits := path.FailAboveRows.Text
	if path.FailAbovePercent.Text != "" {
		limits = strings.TrimPrefix(limits+", "+path.FailAbovePercent.Text+"%", ", ")
	}
	if limits == "" {
		return ""
	}
	return "max " + limits
}
