package editor

import (
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/editor/mapper"
	"sluice/ui/kit"
)

// markersPage pairs a SQL Command's input columns with its ? markers.
type markersPage struct {
	*componentEditor
	settings *sqldb.CommandSettings
	sql      *sqlSource
	mapper   *mapper.Mapper
	// markers are those that the settings' list of columns was made for.
	markers []sqldb.Marker
	// described is what the database has said of the markers of describedSQL. It is
	// kept, as the catalog must ask again whenever a marker gets a column of another type.
	described    column.Schema
	describedSQL string
	// undescribed is the mappings from before the SQL changed, kept until the database has named the new markers.
	undescribed *pairing
}

// pairing is some markers and the column of each.
type pairing struct {
	markers []sqldb.Marker
	columns []spec.InputColumn
}

// columnAt returns the column that is mapped to the marker in a position, or "".
func (p pairing) columnAt(position int) spec.InputColumn {
	if position < 0 || position >= len(p.columns) {
		return ""
	}
	return p.columns[position]
}

// columnFor returns the column of the marker that is most like one of a new list.
func (p pairing) columnFor(markers []sqldb.Marker, i int) spec.InputColumn {
	marker := markers[i]
	like := slices.Index(p.markers, marker)
	if like < 0 && marker.Name != "" {
		like = slices.IndexFunc(p.markers, func(other sqldb.Marker) bool { return strings.EqualFold(other.Name, marker.Name) })
	}
	if like < 0 && i < len(p.markers) && p.markers[i].Output == marker.Output {
		// Only the database names a procedure's parameters: it has just done so, or is yet to.
		if former := p.markers[i].Name; former == "" && len(p.markers) == len(markers) || marker.Name == "" && strings.HasPrefix(former, "@") {
			like = i
		}
	}
	return p.columnAt(like)
}

func (m *markersPage) pairing() pairing { return pairing{m.markers, m.settings.Markers} }

func (e *componentEditor) addCommandPages(s *sqldb.CommandSettings) {
	m := &markersPage{componentEditor: e, settings: s, mapper: mapper.New()}
	// Planning asks the database about the SQL, so it waits for the button, another page or OK.
	m.sql = e.newSQLSource(s, "sql", 6, func() { e.dialog.SetMessage(kit.Info, "") })
	m.markers, _ = m.markersInSQL()
	m.mapper.OnLink = func(link mapper.Link) { m.assign(link.Right, link.Left) }
	m.mapper.OnUnlink = func(link mapper.Link) { m.assign(link.Right, "") }
	e.onRefresh(m.refresh)

	m.sql.entry.Wrapping = kit.Wrapped
	m.sql.entry.SetPlaceHolder("UPDATE Books SET Price = ? WHERE BookID = ?")
	var checked flow.SQLSource
	check := kit.NewButton("Check SQL", func() {
		checked = s.SQLSource()
		e.catalog().Refresh()
	})
	e.onRefresh(func() {
		if checked.IsSet() && checked == s.SQLSource() && !e.catalog().Busy() && len(e.problems) == 0 {
			e.dialog.SetMessage(kit.Info, "The database accepts the statement, and every marker has a column. Nothing was run.")
		}
	})
	about := kit.NewHint("A statement or procedure call, which runs for each row.")
	e.addPage("Statement", above(labelled("SQL", kit.Dock(kit.Bottom, kit.VBox(gap, kit.VBox(0), beside(about, check)), m.sql.content), ""),
		e.nameRow(), e.connectionRow(e.field("connection"), e.replan), m.sql.originRow(e.replan)), "connection", "sql", "sqlExpression", "sqlFile")

	hint := kit.NewHint("Drag an input column onto each marker. A column may go to several. Right-click a line to remove it.")
	outputHint := kit.NewHint("An output replaces the column that is mapped to it. With none, it adds a column of its own name.")
	e.onRefresh(func() {
		if outputHint.Hide(); slices.ContainsFunc(m.markers, func(marker sqldb.Marker) bool { return marker.Output }) {
			outputHint.Show()
		}
	})
	byName := kit.NewButton("Map by Name", func() {
		m.undescribed = nil
		m.fit(m.markers, pairing{})
	})
	e.addPage("Mappings", above(m.mapper, beside(hint, byName), outputHint), "markers")
}

// markersInSQL returns false until there is a database and one statement.
func (m *markersPage) markersInSQL() ([]sqldb.Marker, bool) {
	sql, _ := m.sql.text(m.node.Connection)
	if described := m.node.Shape.Markers; described != nil || m.describedSQL != sql {
		m.described, m.describedSQL = described, sql
	}
	if database, ok := m.node.Connection.(*sqldb.Database); ok {
		if statements := database.Split(sql); len(statements) == 1 {
			return statements[0].MarkerList(m.described), true
		}
	}
	return nil, false
}

func (m *markersPage) assign(marker, input string) {
	columns := make([]spec.InputColumn, len(m.markers))
	for i := range columns {
		if columns[i] = m.pairing().columnAt(i); m.markers[i].String() == marker {
			columns[i] = spec.InputColumn(input)
		}
	}
	m.settings.Markers, m.undescribed = columns, nil
	m.replan()
}

// fit maps a list of markers. Each keeps the column of its like among the former ones, or else takes the one of its name.
func (m *markersPage) fit(markers []sqldb.Marker, former pairing) {
	columns := make([]spec.InputColumn, len(markers))
	for i, marker := range markers {
		columns[i] = former.columnFor(markers, i)
		if found := m.node.Input.Find(marker.Column()); columns[i] == "" && found >= 0 && !marker.Output {
			columns[i] = spec.InputColumn(m.node.Input[found].Name)
		}
	}
	m.markers, m.settings.Markers = markers, columns
	m.replan()
}

func (m *markersPage) typeOf(marker sqldb.Marker) (note string) {
	if marker.Number <= len(m.described) {
		note = m.described[marker.Number-1].Type.String()
	}
	if marker.Output {
		note = strings.TrimSpace(note + " output")
	}
	return note
}

func (m *markersPage) refresh() {
	if markers, known := m.markersInSQL(); known && m.node.Input != nil && !slices.Equal(markers, m.markers) {
		former := m.pairing()
		if m.undescribed != nil {
			former = *m.undescribed
		} else if former.markers == nil {
			// The connection was not ready as the editor opened, so any columns listed were meant for this SQL.
			former.markers = markers
		}
		if m.undescribed = nil; m.described == nil {
			m.undescribed = &former
		}
		m.fit(markers, former)
		return
	}
	state := mapper.State{Left: m.inputList(), Right: mapper.List{Title: "Markers", Empty: "Write SQL with ? on the Statement page."}}
	for i, marker := range m.markers {
		state.Right.Columns = append(state.Right.Columns, mapper.Column{Name: marker.String(), Type: m.typeOf(marker)})
		if input := m.pairing().columnAt(i); input != "" {
			state.Links = append(state.Links, mapper.Link{Left: spelt(m.node.Input, input), Right: marker.String()})
		}
	}
	m.mapper.SetState(state)
}
