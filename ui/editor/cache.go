package editor

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/cache"
	"sluice/engine/spec"
	"sluice/ui/kit"
)

// addCachePages edits a Cache Transform, and with it the index of its connection, whose columns only it knows.
func (e *componentEditor) addCachePages() {
	positions := kit.VBox(6)
	var list func()
	list = func() {
		e.replan()
		positions.Objects = e.indexRows(list)
		positions.Refresh()
		e.dialog.Refresh()
	}
	e.addPage("General", kit.VBox(gap, e.nameRow(), e.connectionRow(e.field("connection"), list), positions, radioRow(e.field("duplicates"), e.changed)),
		"connection", "index", "duplicates")
	known := e.node.Input
	e.onRefresh(func() {
		if !slices.Equal(known, e.node.Input) {
			known = e.node.Input
			list()
		}
	})
	list()
}

// indexRows returns a line for each index position, and one for the next.
func (e *componentEditor) indexRows(changed func()) (rows []fyne.CanvasObject) {
	declared := e.draft.Project.Connection(e.field("connection").Text())
	if declared == nil || declared.Kind != cache.ConnectionKind.Name {
		return nil
	}
	decoded, err := cache.ConnectionKind.Decode(declared.Settings)
	if err != nil {
		return nil
	}
	settings := decoded.(*cache.Settings)
	for position, part := range append(slices.Clone(settings.Index), cache.IndexColumn{}) {
		choices := []spec.Choice{{Label: "(none)"}}
		for _, name := range e.node.Input.Names() {
			if name == part.Name || !slices.Contains(settings.Index, cache.IndexColumn{Name: name}) {
				choices = append(choices, spec.Choice{Value: name, Label: name})
			}
		}
		help := ""
		if part.Name == "" {
			help = "The index is the key that Lookups join on. All input columns are cached."
		}
		rows = append(rows, labelled(fmt.Sprintf("Index position %d", position+1), newChoice(choices, part.Name, func(name string) {
			index := append(settings.Index, cache.IndexColumn{})
			index[position].Name = name
			settings.Index = slices.DeleteFunc(index, func(c cache.IndexColumn) bool { return c.Name == "" })
			declared.Settings = spec.Encode(settings)
			changed()
		}), help))
	}
	return rows
}
