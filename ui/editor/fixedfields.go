package editor

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/flatfile"
	"sluice/engine/spec"
	"sluice/ui/kit"
)

// fieldList edits the names and widths of a file's fixed fields.
type fieldList struct {
	*connectionEditor
	file      *flatfile.Settings
	lines     *fyne.Container
	proposing job
}

func (e *connectionEditor) newFieldList(file *flatfile.Settings) fyne.CanvasObject {
	l := &fieldList{connectionEditor: e, file: file, lines: kit.VBox(4)}
	l.fill()
	buttons := kit.HBox(6, kit.NewButton("Add Field", l.add), kit.NewButton("Propose Fields", l.propose))
	return labelled("Fields", kit.VBox(4, l.lines, buttons), "Each field's name, and its width in characters. The last field of a ragged-right line needs no width.")
}

// fill makes a line for each field, and returns the last one's name entry.
func (l *fieldList) fill() (name *kit.Entry) {
	l.lines.Objects = nil
	for i := range l.file.Fields {
		field := &l.file.Fields[i]
		name = newEntry(field.Name, func(text string) { field.Name = strings.TrimSpace(text); l.changed(false) })
		width := newEntry(string(field.Width), func(text string) { field.Width = spec.Count(strings.TrimSpace(text)); l.changed(false) })
		name.SetPlaceHolder("Field name")
		width.SetPlaceHolder("Width")
		remove := kit.NewButton("Remove", func() { l.set(slices.Delete(l.file.Fields, i, i+1)) })
		l.lines.Objects = append(l.lines.Objects, beside(name, sized(widthEntryWidth, width), remove))
	}
	return name
}

// set replaces the fields, and returns the last one's name entry.
func (l *fieldList) set(fields []flatfile.Field) *kit.Entry {
	l.proposing.stop()
	l.window.Canvas().Unfocus()
	l.file.Fields = fields
	last := l.fill()
	l.changed(true)
	return last
}

func (l *fieldList) add() { l.window.Canvas().Focus(l.set(append(l.file.Fields, flatfile.Field{}))) }

func (l *fieldList) propose() {
	// A fixed format does not resolve until it has fields, so the file is opened as plain lines.
	plain, declared := *l.file, l.store()
	plain.Format, plain.Fields, plain.Quote, plain.LineEnd = flatfile.Delimited, nil, "none", ""
	declared.Settings = spec.Encode(&plain)
	file, ok := l.resolveAs(declared).(*flatfile.File)
	if !ok {
		return
	}
	start(l.session, &l.proposing, file.ProposeFields, func(fields []flatfile.Field, err error) {
		if err == nil {
			l.set(fields)
		}
		l.report("The fields follow the gaps in the file. Check them on the Preview page.", err)
	})
}
