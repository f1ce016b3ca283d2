package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/sqldb"
	"sluice/engine/connect/sqlite"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// Dropped is a file that has been read, and what it is to become.
type Dropped struct {
	// Kind is that of the component: a source, a Lookup or a destination.
	Kind *flow.Kind

	path       string
	connection *flow.ConnectionKind
	table      sqldb.Listed
	suggestion flatfile.Suggestion
	// isNew says that the connection was made for this file, and adjusted is its name once the user has edited it.
	isNew    bool
	adjusted string
}

// sourceKinds has the source for each kind of file that can be dropped.
var sourceKinds = map[*flow.ConnectionKind]*flow.Kind{
	flatfile.ConnectionKind: flatfile.SourceKind, excel.ConnectionKind: excel.SourceKind, sqlite.ConnectionKind: sqldb.SourceKind,
}

// ReadDropped looks into a file, and asks which table is meant if there is a choice. feeder, if set, is a component whose rows
// could be looked up there or written there. Unless it has shown an error or the user has cancelled, it then calls done.
func ReadDropped(window fyne.Window, w *workspace.Workspace, path, feeder string, done func(Dropped)) {
	file := Dropped{path: path}
	for connection, source := range sourceKinds {
		if slices.Contains(connection.Extensions, strings.ToLower(filepath.Ext(path))) {
			file.connection, file.Kind = connection, source
		}
	}
	readDropped(window, w, file, feeder, done)
}

func readDropped(window fyne.Window, w *workspace.Workspace, file Dropped, feeder string, done func(Dropped)) {
	s := newSession(window, w.Draft(), "Add from "+filepath.Base(file.path), "table", assets.ColorSource)
	refuse := func(err error) {
		s.close()
		kit.ShowMessage(window, kit.Error, "Cannot add "+filepath.Base(file.path), Sentence(err.Error()))
	}
	if file.Kind == nil {
		refuse(fmt.Errorf("drop a text file, a workbook or a SQLite database: %s", strings.Join(slices.Concat(flatfile.ConnectionKind.Extensions, excel.ConnectionKind.Extensions, sqlite.ConnectionKind.Extensions), ", ")))
		return
	}
	connection, problems := s.draft.Context().Resolve(*file.declare(s.draft))
	if problems != nil {
		refuse(errors.New(problems[0].Message))
		return
	}
	// The dialog keeps the project as it is while the file is read, and lets a slow read be cancelled.
	s.dialog.Content, s.dialog.Size, s.dialog.Buttons = kit.NewHint("Reading…"), fyne.NewSize(460, 0), []*kit.Button{kit.NewButton("Cancel", s.dialog.Cancel)}
	s.dialog.Show()
	start(s, new(job), func(ctx context.Context) ([]sqldb.Listed, error) { return file.read(ctx, connection) }, func(tables []sqldb.Listed, err error) {
		switch {
		case err != nil && file.connection == flatfile.ConnectionKind:
			s.offerSettings(file, err, func(adjusted Dropped) { readDropped(window, w, adjusted, feeder, done) })
		case err != nil:
			refuse(err)
		case len(tables) == 0:
			refuse(errors.New("it has no table or sheet to read"))
		case len(tables) == 1 && (feeder == "" || file.connection != sqlite.ConnectionKind):
			file.table = tables[0]
			s.close()
			done(file)
		default:
			s.chooseTable(file, connection, tables, feeder, done)
		}
	})
}

// read returns the file's tables. A text file is one, whose types it finds.
func (f *Dropped) read(ctx context.Context, connection flow.Connection) (tables []sqldb.Listed, err error) {
	switch file := connection.(type) {
	case *sqldb.Database:
		return file.Relations(ctx)
	case tableLister:
		names, err := file.Tables(ctx)
		for _, name := range names {
			tables = append(tables, sqldb.Listed{Spelling: name})
			tables[len(tables)-1].Name = name
		}
		return tables, err
	}
	f.suggestion, err = connection.(suggester).Suggest(ctx)
	return make([]sqldb.Listed, 1), err
}

// offerSettings leads to the connection of a text file that did not read, since the error may ask for an encoding, a separator or lines to skip.
func (s *session) offerSettings(file Dropped, err error, retry func(Dropped)) {
	s.close()
	kit.ShowQuestion(s.window, "How is "+filepath.Base(file.path)+" to be read?", Sentence(err.Error()),
		kit.Answer{Text: "Cancel"},
		kit.Answer{Text: "Edit the Connection…", Style: kit.Primary, Action: func() {
			EditConnection(s.window, s.draft, file.declare(s.draft).Name, func(name string) {
				file.adjusted = name
				retry(file)
			})
		}})
}

func (s *session) chooseTable(file Dropped, connection flow.Connection, tables []sqldb.Listed, feeder string, done func(Dropped)) {
	pane := s.newPreviewPane()
	pane.clear("Click a table to see its first rows.")
	var list *tableList
	as := func(kind *flow.Kind) func() {
		return func() {
			table, ok := list.chosen()
			if !ok {
				s.dialog.SetMessage(kit.Error, "Click a table first.")
				return
			}
			s.close()
			file.Kind, file.table = kind, table
			done(file)
		}
	}
	list = newTableList(func(table sqldb.Listed) { pane.loadTable(connection, table) }, func(sqldb.Listed) { as(file.Kind)() })
	list.set(tables)
	s.dialog.SetOKCancel("Add as a Source", as(file.Kind))
	if feeder != "" {
		uses := []*kit.Button{kit.NewButton("Look Up In It", as(lookup.Kind))}
		if file.connection == sqlite.ConnectionKind {
			uses = append(uses, kit.NewButton("Write to It", as(sqldb.DestinationKind)))
		}
		s.dialog.Buttons = slices.Insert(s.dialog.Buttons, 1, uses...)
		s.dialog.SetMessage(kit.Info, "A Lookup or a destination takes the rows of "+feeder+".")
	}
	s.dialog.Hide()
	s.dialog.Content = sideBySide(list.content, 240, pane.content)
	s.dialog.Size, s.dialog.Focus = fyne.NewSize(editorSize.Width, 520), list.search
	s.dialog.Show()
}

// declare returns the draft's connection to the file, which it adds if there is none.
func (f *Dropped) declare(draft *workspace.Draft) *project.Connection {
	p, w, context := draft.Project, draft.Workspace(), draft.Context()
	if f.adjusted != "" {
		return p.Connection(f.adjusted)
	}
	for i, declared := range context.Declared {
		if declared.Kind != f.connection.Name {
			continue
		}
		if settings, problems := f.connection.Resolve(declared.Settings, context.Values, context.Folder); problems == nil && filepath.Clean(spec.FieldOf(settings, "path").Text()) == filepath.Clean(f.path) {
			return &p.Connections[i]
		}
	}
	settings := f.connection.NewSettings()
	spec.FieldOf(settings, "path").Set(writtenPath(w, f.path))
	name := column.UnusedName(f.stem(), project.Names(p.Connections))
	p.Connections = append(p.Connections, project.Connection{Name: name, Kind: f.connection.Name, Settings: spec.Encode(settings)})
	if chosen := draft.WritableEnvironment(); chosen != nil {
		chosen.SetConnection(name, nil)
	}
	f.isNew = true
	return &p.Connections[len(p.Connections)-1]
}

func (f *Dropped) stem() string {
	return cmp.Or(strings.ReplaceAll(strings.TrimSuffix(filepath.Base(f.path), filepath.Ext(f.path)), "${", ""), f.connection.Title)
}

// AddTo adds the file's connection and component to the draft's data flow, and returns the component's name.
func (f *Dropped) AddTo(draft *workspace.Draft) string {
	connection, settings := f.declare(draft), f.Kind.NewSettings()
	spec.FieldOf(settings, "connection").Set(connection.Name)
	if source, isText := settings.(*flatfile.SourceSettings); !isText {
		spec.FieldOf(settings, "table").Set(literal(f.table.Spelling))
	} else if source.Columns = withSuggestedTypes(nil, f.suggestion); f.isNew {
		keepDetected(connection, f.suggestion)
	}
	task := draft.Task()
	name := componentName(f.Kind, cmp.Or(f.table.Name, f.stem()), task)
	task.Components = append(task.Components, project.Component{Name: name, Kind: f.Kind.Name, Settings: spec.Encode(settings)})
	return name
}
