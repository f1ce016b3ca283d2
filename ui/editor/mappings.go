package editor

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/editor/mapper"
	"sluice/ui/kit"
)

// mappingsPage pairs a destination's input columns with the columns it writes.
type mappingsPage struct {
	*componentEditor
	mapper   *mapper.Mapper
	hint     *kit.Text
	mappings *[]flow.Mapping
	// targets returns the list at the right.
	targets func() (title string, columns column.Schema)
	// emptied is set once the user has removed every mapping, which the settings would take to mean all by name.
	emptied bool
	// stale is set while the mappings were made for another table.
	stale bool
	// untried is set until it is known whether a table without mappings takes every input column by name.
	untried bool
}

const mappingsHint = "Drag an input column onto the column it goes to. Right-click a line to remove it."

func (e *componentEditor) newMappingsPage(mappings *[]flow.Mapping, targets func() (string, column.Schema)) *mappingsPage {
	m := &mappingsPage{componentEditor: e, mapper: mapper.New(), mappings: mappings, targets: targets, hint: kit.NewHint(mappingsHint)}
	m.mapper.OnLink = func(link mapper.Link) {
		m.set(append(slices.DeleteFunc(m.links(), func(other mapper.Link) bool { return other.Right == link.Right }), link))
	}
	m.mapper.OnUnlink = func(link mapper.Link) {
		m.set(slices.DeleteFunc(m.links(), func(other mapper.Link) bool { return other == link }))
	}
	e.objection = func() string {
		if m.emptied {
			return "map at least one column"
		}
		return ""
	}
	e.onRefresh(m.refresh)
	return m
}

// content returns the page, with any further buttons over the mapper.
func (m *mappingsPage) content(buttons ...fyne.CanvasObject) fyne.CanvasObject {
	return above(m.mapper, beside(m.hint, append(buttons, kit.NewButton("Map by Name", func() { m.set(m.proposed()) }))...))
}

func (m *mappingsPage) byName() (links []mapper.Link) {
	_, targets := m.targets()
	for _, target := range targets {
		if i := m.node.Input.Find(target.Name); i >= 0 {
			links = append(links, mapper.Link{Left: m.node.Input[i].Name, Right: target.Name})
		}
	}
	return links
}

// proposed is byName, and then the pairs whose names differ only by the table's own. The hint tells of those.
func (m *mappingsPage) proposed() []mapper.Link {
	links := m.byName()
	if m.hint.SetText(mappingsHint); m.node.Dataset == nil {
		return links
	}
	_, targets := m.targets()
	likely := likelyMappings(m.node.Input, targets, tableName(m.node.Dataset), links)
	if likely != nil {
		m.hint.SetText(fmt.Sprintf("%s proposed from similar names, such as %s to %s. %s", english.Plural(len(likely), "mapping was", "mappings were"), likely[0].Left, likely[0].Right, mappingsHint))
	}
	return append(links, likely...)
}

// links returns the mappings, those with a missing end too.
func (m *mappingsPage) links() (links []mapper.Link) {
	if len(*m.mappings) == 0 && !m.emptied {
		return m.byName()
	}
	_, targets := m.targets()
	for _, mapping := range *m.mappings {
		links = append(links, mapper.Link{Left: spelt(m.node.Input, mapping.Input), Right: spelt(targets, cmp.Or(mapping.Target, string(mapping.Input)))})
	}
	return links
}

// set makes the links the mappings, in the order of their targets.
func (m *mappingsPage) set(links []mapper.Link) {
	_, targets := m.targets()
	slices.SortFunc(links, func(a, b mapper.Link) int { return targets.Find(a.Right) - targets.Find(b.Right) })
	*m.mappings, m.emptied, m.stale = nil, len(links) == 0, false
	for _, link := range links {
		*m.mappings = append(*m.mappings, flow.Mapping{Input: spec.InputColumn(link.Left), Target: link.Right})
	}
	m.replan()
}

func (m *mappingsPage) refresh() {
	title, targets := m.targets()
	if m.untried && targets != nil && m.node.Input != nil {
		m.untried, m.stale = false, m.stale || len(m.byName()) < len(m.node.Input)
	}
	if m.stale && targets != nil && m.node.Input != nil {
		// Mappings that still fit stay, and the other columns are paired by name.
		links := slices.DeleteFunc(m.links(), func(link mapper.Link) bool { return m.node.Input.Find(link.Left) < 0 || targets.Find(link.Right) < 0 })
		for _, link := range m.proposed() {
			if !slices.ContainsFunc(links, func(kept mapper.Link) bool { return kept.Right == link.Right }) {
				links = append(links, link)
			}
		}
		m.set(links)
		return
	}
	state := mapper.State{Left: m.inputList(), Right: mapperList(title, targets, "Choose where to write on the Connection page."), Links: m.links()}
	// Only a table has types of its own.
	for i := range state.Right.Columns {
		if m.node.Dataset == nil {
			state.Right.Columns[i].Type = ""
		}
	}
	for _, link := range state.Links {
		state.Left, state.Right = withMissing(state.Left, link.Left), withMissing(state.Right, link.Right)
	}
	m.mapper.SetState(state)
}
