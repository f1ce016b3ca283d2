package editor

import (
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/flatfile"
	"sluice/engine/flow"
	"sluice/ui/kit"
)

const (
	fieldsSetting        = "fields"
	widthEntryWidth      = 90
	flatFileDialogHeight = 700
)

// addFlatFileParts adds the fields and the preview to the form. The fields come
// last on their page, so that a long list cannot push the messages out of sight.
func (e *connectionEditor) addFlatFileParts(file *flatfile.Settings, general *fyne.Container) {
	e.rows[fieldsSetting] = e.newFieldList(file)
	general.Add(e.rows[fieldsSetting])
	e.dialog.Size.Height = flatFileDialogHeight
	e.addPreviewPage()
	e.hideWhatDoesNotApply()
}

// newNamesRow returns the box for the names that go by position.
func (e *connectionEditor) newNamesRow(file *flatfile.Settings) fyne.CanvasObject {
	entry := newSQLEntry(strings.Join(file.Names, "\n"), 3, func(text string) {
		file.Names = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
		e.changed(false)
	})
	return labelled("Column names", entry, "One to a line. They name the fields by position, whatever the header says. Left empty, the header names them.")
}

// hideWhatDoesNotApply shows only the settings of a flat file's chosen format.
func (e *connectionEditor) hideWhatDoesNotApply() {
	settings, isFlatFile := e.settings.(*flatfile.Settings)
	if !isFlatFile {
		return
	}
	for key, row := range e.rows {
		if settings.Applies(key) {
			row.Show()
		} else {
			row.Hide()
		}
	}
	for _, page := range e.dialog.Pages {
		page.Content.Refresh()
	}
}

// withoutUnusedFields keeps fields that are hidden from being saved, or found fault with.
func withoutUnusedFields(settings any) any {
	flatFile, isFlatFile := settings.(*flatfile.Settings)
	if !isFlatFile || flatFile.Applies(fieldsSetting) {
		return settings
	}
	trimmed := *flatFile
	trimmed.Fields = nil
	return &trimmed
}

// addPreviewPage adds a page that reads the file's first rows each time it is shown.
func (e *connectionEditor) addPreviewPage() {
	pane, page := e.newPreviewPane(), len(e.dialog.Pages)
	e.dialog.Pages = append(e.dialog.Pages, kit.Page{Title: "Preview", Content: pane.content})
	e.dialog.OnPage = func(shown int) {
		if shown != page {
			return
		}
		connection, problems := e.draft.Context().Resolve(e.store())
		if problems != nil {
			pane.clear(Sentence(problems[0].Message))
			return
		}
		pane.load(connection.(flow.Dataset), everyColumn)
	}
}
