package editor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine"
	"sluice/engine/column"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/placeholder"
	"sluice/engine/connect/sqldb"
	"sluice/engine/connect/sqlite"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// connectionEditor edits a connection of any kind, as a form made from its settings.
type connectionEditor struct {
	*session
	name      string
	edit      *workspace.ConnectionEdit
	nameEntry *kit.Entry
	// proposed is the name that the editor last filled in, and may still replace.
	proposed string
	kind     *flow.ConnectionKind
	settings any
	banner   *kit.Banner
	testing  job
	// rows has the line of the form for each setting, by key.
	rows map[string]fyne.CanvasObject
	// server is set if the connection is to one.
	server *serverForm
}

// NewConnection adds a connection to the draft and edits it. On OK it commits the draft and calls done with its name.
func NewConnection(window fyne.Window, draft *workspace.Draft, kind *flow.ConnectionKind, done func(name string)) {
	name := column.UnusedName(kind.Title, project.Names(draft.Project.Connections))
	draft.Project.Connections = append(draft.Project.Connections, project.Connection{Name: name, Kind: kind.Name})
	showConnection(window, draft, "New "+kind.Title+" Connection", name, name, done)
}

// EditConnection edits a connection of the draft. On OK it commits the draft and calls done with its name.
func EditConnection(window fyne.Window, draft *workspace.Draft, name string, done func(name string)) {
	showConnection(window, draft, "Connection: "+name, name, "", done)
}

func showConnection(window fyne.Window, draft *workspace.Draft, title, name, proposed string, done func(string)) *session {
	edit := draft.EditConnection(name)
	declared := edit.Opened
	if edit.Scope() != "" {
		title += " in " + draft.Environment
	}
	kind, err := engine.Kinds.Connection(declared.Kind)
	var settings any
	if err == nil {
		settings, err = kind.Decode(declared.Settings)
	}
	if err != nil {
		showUnreadable(window, name, err)
		return nil
	}
	e := &connectionEditor{
		session: newSession(window, draft, title, kind.Icon, assets.ColorMuted),
		edit:    edit, name: name, proposed: proposed, kind: kind, settings: settings,
		nameEntry: newEntry(name, nil), banner: kit.NewBanner(kit.Info, ""), rows: map[string]fyne.CanvasObject{},
	}
	if product := serverProducts[kind]; product != nil {
		e.layOutServer(product)
	} else if original, ok := settings.(*placeholder.Original); ok {
		e.layOutPlaceholder(original)
	} else {
		e.layOut()
	}
	e.dialog.SetMessage(kit.Info, edit.Scope())
	e.dialog.SetOKCancel("OK", func() {
		newName := strings.TrimSpace(e.nameEntry.Text)
		if e.refusesName(newName, name, project.Names(draft.Project.Connections)) {
			return
		}
		if e.server != nil {
			if err := e.server.accept(); err != nil {
				e.showError(err)
				return
			}
		}
		e.store()
		e.close()
		draft.RenameConnection(name, newName)
		draft.Commit()
		e.catalog().Refresh()
		done(newName)
	})
	e.dialog.Show()
	return e.session
}

func (e *connectionEditor) layOut() {
	basic, advanced := []fyne.CanvasObject{labelled("Name", e.nameEntry, "")}, []fyne.CanvasObject{}
	for _, field := range spec.Fields(e.settings) {
		if field.InList() {
			continue
		}
		row := e.fieldRow(field, e.changed)
		if _, isPath := field.Value().(spec.FilePath); isPath {
			row = e.pathRow(field)
		}
		if e.rows[field.Key] = row; field.Advanced() {
			advanced = append(advanced, row)
		} else {
			basic = append(basic, row)
		}
	}
	if file, isFlatFile := e.settings.(*flatfile.Settings); isFlatFile {
		e.rows["names"] = e.newNamesRow(file)
		advanced = append(advanced, e.rows["names"])
	}
	actions := []fyne.CanvasObject{kit.NewButton("Test Connection", e.test)}
	if e.kind == sqlite.ConnectionKind {
		actions = append(actions, kit.NewButton("Create Empty Database", e.createDatabase))
	}
	if slices.Contains(e.kind.Offers, spec.Database) {
		actions = append(actions, kit.NewButton("SQL Window…", e.openSQLWindow))
	}
	general := kit.VBox(gap, append(basic, labelled("", kit.HBox(6, actions...), ""), e.banner)...)
	if len(advanced) == 0 {
		e.dialog.Content, e.dialog.Size = general, fyne.NewSize(700, 0)
		return
	}
	e.dialog.Pages = []kit.Page{{Title: "General", Content: general}, {Title: "Advanced", Content: kit.VBox(gap, advanced...)}}
	e.dialog.Size = fyne.NewSize(860, 590)
	if file, isFlatFile := e.settings.(*flatfile.Settings); isFlatFile {
		e.addFlatFileParts(file, general)
	}
}

func (e *connectionEditor) changed(bool) {
	e.testing.stop()
	e.hideWhatDoesNotApply()
	e.say(kit.Info, "")
}

func (e *connectionEditor) say(tone kit.Tone, text string) {
	e.banner.Set(tone, text)
	e.dialog.Refresh()
}

func (e *connectionEditor) pathRow(field spec.Field) fyne.CanvasObject {
	entry, control := e.pathControl(field, e.kind.Extensions, func(complete bool) {
		if path := field.Text(); path != "" {
			e.proposeName(stemOf(path))
		}
		e.changed(complete)
	})
	e.dialog.Focus = entry
	return labelled(field.Label(), control, strings.TrimSpace(field.Help()+" A relative path starts at "+e.draft.Workspace().Folder()))
}

// proposeName names a new connection after its file or database, until the user names it.
func (e *connectionEditor) proposeName(stem string) {
	if e.nameEntry.Text != e.proposed || stem == "" || strings.ContainsAny(stem, `$/\*?`) {
		return
	}
	others := slices.DeleteFunc(project.Names(e.draft.Project.Connections), func(name string) bool { return name == e.name })
	e.proposed = column.UnusedName(stem, others)
	e.nameEntry.SetText(e.proposed)
}

func (e *connectionEditor) store() project.Connection {
	return e.edit.Store(spec.Encode(withoutUnusedFields(e.settings)))
}

// resolvedSettings returns the settings as a run would have them.
func (e *connectionEditor) resolvedSettings() (any, error) {
	context := e.draft.Context()
	settings, problems := e.kind.Resolve(e.store().Settings, context.Values, context.Folder)
	if problems != nil {
		return nil, errors.New(problems[0].Message)
	}
	return settings, nil
}

// path returns the connection's file, as an absolute path.
func (e *connectionEditor) path() (string, error) {
	settings, err := e.resolvedSettings()
	if err != nil {
		return "", err
	}
	return spec.FieldOf(settings, "path").Text(), nil
}

// resolve returns the connection as it is now set, or nil after saying what is wrong.
func (e *connectionEditor) resolve() flow.Connection { return e.resolveAs(e.store()) }

func (e *connectionEditor) resolveAs(declared project.Connection) flow.Connection {
	connection, problems := e.draft.Context().Resolve(declared)
	if problems != nil {
		e.say(kit.Error, Sentence(problems[0].Message))
	}
	return connection
}

func (e *connectionEditor) report(finding string, err error) {
	if err != nil {
		e.say(kit.Error, Sentence(err.Error()))
	} else {
		e.say(kit.Success, finding)
	}
}

func (e *connectionEditor) test() {
	if connection := e.resolve(); connection != nil {
		e.say(kit.Info, "Testing…")
		start(e.session, &e.testing, connection.Test, e.report)
	}
}

func (e *connectionEditor) createDatabase() {
	path, err := e.path()
	if err != nil {
		e.report("", err)
		return
	}
	start(e.session, &e.testing, func(context.Context) (string, error) {
		return "Created " + path + ". Make its tables in the SQL window, or with a destination's New Table.", sqlite.Create(path)
	}, e.report)
}

func (e *connectionEditor) openSQLWindow() {
	if database, ok := e.resolve().(*sqldb.Database); ok {
		ShowSQLWindow(e.window, e.draft, e.nameEntry.Text, database)
	}
}
