package editor

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine/column"
	"sluice/engine/connect/flatfile"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// sourceEditor edits any component that reads a dataset.
type sourceEditor struct {
	*componentEditor
	chosen     *[]flow.SourceColumn
	list       *columnList
	previews   []*previewPane
	suggesting job
}

// suggester is a dataset whose columns have no types of their own.
type suggester interface {
	Suggest(ctx context.Context) (flatfile.Suggestion, error)
}

// addSourcePages takes a nil selection for a source that reads a whole file.
func (e *componentEditor) addSourcePages(selection *flow.Selection, chosen *[]flow.SourceColumn) {
	s := &sourceEditor{componentEditor: e, chosen: chosen}
	s.list = newColumnList(chosen, e.replan)
	reload := func() {
		e.replan()
		s.preview()
	}
	for range 2 {
		s.previews = append(s.previews, e.newPreviewPane(kit.NewButton("Preview", reload)))
	}
	reading := e.readingRows(selection, s.follow)
	if _, isFlatFile := e.settings.(*flatfile.SourceSettings); isFlatFile {
		reading = kit.VBox(gap, reading, e.fieldRow(e.field("fileNameColumn"), e.changed),
			beside(e.fieldRow(e.field("emptyFields"), e.changed), e.fieldControl(e.field("roundDecimals"), "Round to fit decimals", e.changed)))
	}
	e.addPage("Connection", above(s.previews[0].content, e.nameRow(), reading), "connection", "table", "query", "queryExpression", "queryFile", "parameters")

	top := fyne.CanvasObject(kit.NewHint("Tick the columns to read, and give each its type. A value that does not fit its type is a row error."))
	if selection == nil {
		top = beside(top, kit.NewButton("Suggest Types", s.suggest))
	}
	e.addPage("Columns", above(kit.NewSplit(kit.Top, s.list.content, 260, kit.Pad(s.previews[1].content, 0, 8)), top), "columns")
	e.onRefresh(func() { s.list.setStored(e.node.Shape.Columns) })
	e.objection = s.list.objection
	s.preview()
}

// follow fits the chosen columns to another table or file. If that has at least
// half they stay, and a problem names the rest; otherwise they belonged to what was read before.
func (s *sourceEditor) follow() {
	dataset := s.node.Dataset
	if s.preview(); dataset == nil || workspace.Acts(dataset) {
		return
	}
	start(s.session, &s.suggesting, dataset.Describe, func(shape spec.Shape, err error) {
		missing := func(c flow.SourceColumn) bool { return shape.Columns.Find(c.Name) < 0 }
		if err == nil && (len(*s.chosen) == 0 || 2*len(slices.DeleteFunc(slices.Clone(*s.chosen), missing)) < len(*s.chosen)) {
			s.adopt(nil)
			s.suggest()
		}
	})
}

func (s *sourceEditor) adopt(columns []flow.SourceColumn) {
	s.suggesting.stop()
	*s.chosen = columns
	s.list.reload()
	s.replan()
	s.preview()
}

func (s *sourceEditor) preview() {
	chosen := slices.Clone(*s.chosen)
	choose := func(all column.Schema) (columns column.Schema) {
		for _, c := range chosen {
			if i := all.Find(c.Name); i >= 0 && c.Type == "" {
				columns = append(columns, all[i])
			} else if i >= 0 {
				columns = append(columns, column.Column{Name: all[i].Name, Type: c.Type.Type()})
			}
		}
		if columns == nil {
			return all
		}
		return columns
	}
	for _, pane := range s.previews {
		pane.load(s.node.Dataset, choose)
	}
}

func (s *sourceEditor) suggest() {
	dataset, ok := s.node.Dataset.(suggester)
	if !ok {
		return
	}
	start(s.session, &s.suggesting, dataset.Suggest, func(suggestion flatfile.Suggestion, err error) {
		if err != nil {
			s.showError(err)
			return
		}
		keepDetected(s.draft.Project.Connection(s.field("connection").Text()), suggestion)
		s.adopt(withSuggestedTypes(*s.chosen, suggestion))
	})
}

// withSuggestedTypes returns the chosen columns, or all if none is, with the types that their file suggests.
func withSuggestedTypes(chosen []flow.SourceColumn, suggestion flatfile.Suggestion) []flow.SourceColumn {
	columns := slices.Clone(chosen)
	if len(columns) == 0 {
		for _, c := range suggestion.Columns {
			columns = append(columns, flow.SourceColumn{Name: c.Name})
		}
	}
	for i, c := range columns {
		if found := suggestion.Columns.Find(c.Name); found >= 0 {
			columns[i].Type = spec.TypeName(suggestion.Columns[found].Type.String())
		}
	}
	return columns
}

// keepDetected saves what a file proved in its connection, so that a later file is not guessed at.
func keepDetected(connection *project.Connection, suggestion flatfile.Suggestion) {
	if connection == nil {
		return
	}
	settings, err := flatfile.ConnectionKind.Decode(connection.Settings)
	if err != nil {
		return
	}
	for key, detected := range map[string]string{"separator": suggestion.Separator, "decimalMark": suggestion.DecimalMark, "dateOrder": suggestion.DateOrder} {
		if field := spec.FieldOf(settings, key); field.Text() == "" || field.Text() == field.Default() {
			field.Set(detected)
		}
	}
	connection.Settings = spec.Encode(settings)
}
