package editor

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
)

// tableList is a searchable list of schemas, tables and views. It draws only the lines in view.
type tableList struct {
	content fyne.CanvasObject
	search  *kit.Entry
	list    *widget.List
	note    *kit.Text
	// tapped and opened follow a click and a double click. Either may be nil.
	tapped, opened func(sqldb.Listed)

	relations []sqldb.Listed
	// searched has the text by which each relation is found.
	searched []string
	lines    []tableLine
	matches  int
	// selected is a position in relations, or -1.
	selected int
}

// tableLine is a relation, or the heading of its schema.
type tableLine struct {
	relation  int
	isHeading bool
}

func newTableList(tapped, opened func(sqldb.Listed)) *tableList {
	l := &tableList{tapped: tapped, opened: opened, note: kit.NewLabel("", paint.Small), selected: -1}
	l.search = newEntry("", func(string) { l.filter() })
	l.search.SetPlaceHolder("Search")
	l.list = widget.NewList(
		func() int { return len(l.lines) },
		func() fyne.CanvasObject { return kit.NewRow("", "", "") },
		func(i int, row fyne.CanvasObject) { l.fill(row.(*kit.Row), l.lines[i]) })
	l.list.HideSeparators = true
	l.content = container.NewBorder(l.search, kit.Pad(l.note, 2, 2), nil, nil, kit.Pad(kit.NewCard(kit.Pad(l.list, 3, 3)), 0, 2))
	return l
}

// set shows relations, which come in the order of their schemas.
func (l *tableList) set(relations []sqldb.Listed) {
	l.relations, l.searched = relations, make([]string, len(relations))
	for i, relation := range relations {
		l.searched[i] = relation.Schema + "." + relation.Name + " " + relation.Spelling
	}
	l.filter()
}

// clear shows a note in place of any relations.
func (l *tableList) clear(note string) {
	l.set(nil)
	l.note.SetText(note)
}

func (l *tableList) filter() {
	query := strings.TrimSpace(l.search.Text)
	l.lines, l.matches, l.selected = l.lines[:0], 0, -1
	schema := ""
	for i, text := range l.searched {
		if !kit.ContainsAll(text, query) {
			continue
		}
		if l.relations[i].Schema != schema {
			schema, l.lines = l.relations[i].Schema, append(l.lines, tableLine{i, true})
		}
		l.lines = append(l.lines, tableLine{relation: i})
		l.matches++
	}
	switch all := humanize.Comma(int64(len(l.relations))); {
	case len(l.relations) == 0:
		l.note.SetText("None yet.")
	case query != "":
		l.note.SetText(fmt.Sprintf("%s of %s", humanize.Comma(int64(l.matches)), all))
	default:
		l.note.SetText(all + " in all")
	}
	l.list.ScrollToOffset(0)
	l.list.Refresh()
}

func (l *tableList) fill(row *kit.Row, line tableLine) {
	relation := l.relations[line.relation]
	row.Title, row.Icon, row.IconColor, row.Indent, row.OnTapped, row.OnDoubleTapped = relation.Schema, "folder", assets.ColorAccent, 0, nil, nil
	if !line.isHeading {
		row.Title, row.Icon, row.IconColor = relation.Name, "table", assets.ColorMuted
		if relation.View {
			row.Title, row.Icon = relation.Name+"  (view)", "viewer"
		}
		if relation.Schema != "" {
			row.Indent = 16
		}
		row.OnTapped = func() {
			l.selected = line.relation
			if l.list.Refresh(); l.tapped != nil {
				l.tapped(relation)
			}
		}
		if l.opened != nil {
			row.OnDoubleTapped = func() { l.opened(relation) }
		}
	}
	row.SetSelected(!line.isHeading && line.relation == l.selected)
}

// chosen returns the relation that was clicked, or else the only one that the search leaves.
func (l *tableList) chosen() (sqldb.Listed, bool) {
	switch {
	case l.selected >= 0:
		return l.relations[l.selected], true
	case l.matches == 1:
		return l.relations[l.lines[0].relation], true
	}
	return sqldb.Listed{}, false
}

// loadTable shows all the columns of a table or view.
func (p *previewPane) loadTable(database flow.Connection, relation sqldb.Listed) {
	if dataset, err := database.Dataset(flow.Request{Selection: flow.Selection{Table: relation.Spelling}}); err == nil {
		p.load(dataset, everyColumn)
	}
}
