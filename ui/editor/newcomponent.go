package editor

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/project"
)

// connectionField returns the setting that names the component's connection, if it has one.
func (e *componentEditor) connectionField() (spec.Field, bool) {
	fields := spec.Fields(e.settings)
	if i := slices.IndexFunc(fields, func(f spec.Field) bool { return f.Key == "connection" }); i >= 0 {
		return fields[i], true
	}
	return spec.Field{}, false
}

// proposeConnection gives a component that has none the database that the data flow last took up, unless that is a server not yet turned to.
func (e *componentEditor) proposeConnection(field spec.Field) {
	if field.Needs() != spec.Database && field.Needs() != spec.Rows {
		return
	}
	for _, node := range slices.Backward(e.draft.Workspace().Graph().Nodes) {
		if database, ok := node.Connection.(*sqldb.Database); ok && e.catalog().Allows(database.Place()) {
			field.Set(spec.FieldOf(node.Settings, "connection").Text())
			return
		}
	}
}

// onlyDatabase names the project's database if it has just one, unless that is a server not yet turned to.
func (s *session) onlyDatabase() spec.ConnectionName {
	offered := s.connectionsOffering(spec.Database)
	if len(offered) != 1 {
		return ""
	}
	connection, _ := s.draft.Context().Connect(offered[0], spec.Database)
	if database, ok := connection.(*sqldb.Database); !ok || !s.catalog().Allows(database.Place()) {
		return ""
	}
	return spec.ConnectionName(offered[0])
}

// proposeName names a component that has just been set up after its table or file, unless the user has named it.
func (e *componentEditor) proposeName() {
	field, _ := e.connectionField()
	if e.newName != e.name || strings.TrimRight(e.name, " 0123456789") != e.kind.Title || field.Text() == "" || e.kind.Role == flow.Transforms && e.kind != lookup.Kind {
		return
	}
	name := field.Text()
	if table, ok := e.node.Dataset.(flow.TableDataset); ok {
		name = cmp.Or(bareName(table), name)
	}
	e.newName = componentName(e.kind, name, e.draft.Task())
}

// bareName returns a table's name without its schema and quotes.
func bareName(table flow.TableDataset) string {
	parts := strings.Split(table.MainTable(), ".")
	return strings.Trim(parts[len(parts)-1], `"[]`)
}

// componentName returns an unused name for a component that reads or writes something.
func componentName(kind *flow.Kind, subject string, task *project.Task) string {
	if kind == lookup.Kind {
		subject = "Find " + subject
	}
	return column.UnusedName(subject, project.Names(task.Components))
}
