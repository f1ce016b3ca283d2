package editor

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/project"
	"sluice/ui/kit"
)

// unionEditor edits a Union All as a table: a line for each output column, and a column for each input.
type unionEditor struct {
	*componentEditor
	union *transform.UnionAllSettings
	// lines are the settings' columns, or those that it has by name while it lists none.
	lines  []transform.UnitedColumn
	list   *itemList[transform.UnitedColumn]
	holder *fyne.Container
	byName *kit.Check
	paths  []project.Path
}

func (e *componentEditor) addUnionPages(s *transform.UnionAllSettings) {
	u := &unionEditor{componentEditor: e, union: s, holder: container.NewStack(), paths: e.draft.PathsInto(e.name)}
	u.byName = newCheck("Take every column of the inputs, matched by name", len(s.Columns) == 0, func(on bool) {
		if s.Columns = slices.Clone(u.lines); on {
			s.Columns = nil
		}
		e.replan()
		u.load()
	})
	u.load()
	e.onInputChange(u.load)
	page := e.listPage("Choose the column that each input gives. An input that gives none has NULL there.", u.holder, u.byName)
	e.addPage("Columns", e.overResult(page, nil))

	order := newItemList(e.session, &u.paths, itemList[project.Path]{
		columns: []listColumn{{}}, ordered: true, fixed: true, empty: "Wire any number of outputs to this component.",
		cells: func(path *project.Path) []fyne.CanvasObject {
			return []fyne.CanvasObject{kit.NewExcerpt(u.titleOf(*path))}
		},
		changed: func() {
			e.draft.SetPathsInto(e.name, u.paths)
			e.replan()
			u.load()
		},
	})
	e.addPage("Inputs", kit.VBox(gap, kit.NewHint("All the rows of the first input come first, then all of the next. Drag a handle to change the order."), order.content))
}

// titleOf names where a path comes from, with the output if there is a choice.
func (u *unionEditor) titleOf(path project.Path) string {
	if from := u.graph.Node(path.From); from != nil && from.Outputs.Find(path.Output) >= 0 {
		if port := from.Outputs[from.Outputs.Find(path.Output)]; port.Label != "" {
			return path.From + " › " + port.Label
		}
	}
	return path.From
}

// wired returns the inputs, without the stand-in of a component that has none.
func (u *unionEditor) wired() []flow.Input {
	return slices.DeleteFunc(slices.Clone(u.node.Inputs), func(input flow.Input) bool { return input.From == "" })
}

func (u *unionEditor) load() {
	if u.lines = slices.Clone(u.union.Columns); len(u.lines) == 0 {
		u.lines = transform.ColumnsByName(u.node.Inputs)
	}
	columns := []listColumn{{"Output column", 0}, {"Type", 150}}
	for i, input := range u.wired() {
		title := input.From
		if len(u.paths) == len(u.wired()) {
			title = u.titleOf(u.paths[i])
		}
		columns = append(columns, listColumn{title: title})
	}
	u.list = newItemList(u.session, &u.lines, itemList[transform.UnitedColumn]{
		columns: columns, cells: u.cellsOf, add: "Add a Column", ordered: true, long: true, changed: u.store,
	})
	u.holder.Objects = []fyne.CanvasObject{u.list.content}
	u.dialog.Refresh()
}

func (u *unionEditor) store() {
	u.union.Columns = slices.Clone(u.lines)
	u.byName.Checked = len(u.lines) == 0
	u.byName.Refresh()
	if u.replan(); len(u.lines) == 0 {
		u.load()
	}
}

func (u *unionEditor) cellsOf(c *transform.UnitedColumn) []fyne.CanvasObject {
	// A column that is renamed goes on taking the same input columns.
	from := c.From
	mayGive := func(input flow.Input) bool { return input.Columns == nil || c.PositionIn(input.Columns) >= 0 }
	if len(from) == 0 && c.Name != "" && slices.ContainsFunc(u.wired(), mayGive) {
		from = []string{c.Name}
	}
	name := newEntry(c.Name, func(text string) {
		c.Name = strings.TrimSpace(text)
		c.From = omitOwnName(from, c.Name)
		u.store()
	})
	typeName := newTypeEntry(string(c.Type), func(text string) {
		c.Type = spec.TypeName(text)
		u.store()
	})
	typeName.PlaceHolder = "as needed"
	cells := []fyne.CanvasObject{name, typeName}
	for i, giver := range u.givers(*c) {
		choices := append([]spec.Choice{{Value: unset, Label: "(NULL)"}}, columnChoices(u.node.Inputs[i].Columns)...)
		if giver == "" {
			giver = unset
		}
		cells = append(cells, newChoice(choices, giver, func(chosen string) { u.assign(c, i, strings.TrimPrefix(chosen, unset)) }))
	}
	return cells
}

func omitOwnName(from []string, name string) []string {
	if slices.Equal(from, []string{name}) {
		return nil
	}
	return from
}

// givers returns the column that each input gives to c, or "".
func (u *unionEditor) givers(c transform.UnitedColumn) (names []string) {
	for _, input := range u.wired() {
		name := ""
		if position := c.PositionIn(input.Columns); position >= 0 {
			name = input.Columns[position].Name
		}
		names = append(names, name)
	}
	return names
}

// hopedFor returns the names that c takes and no input is known to have, while some input's columns are unknown.
func (u *unionEditor) hopedFor(c transform.UnitedColumn) []string {
	inputs := u.wired()
	if !slices.ContainsFunc(inputs, func(input flow.Input) bool { return input.Columns == nil }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.From), func(name string) bool {
		return slices.ContainsFunc(inputs, func(input flow.Input) bool { return input.Columns.Find(name) >= 0 })
	})
}

func (u *unionEditor) assign(c *transform.UnitedColumn, input int, name string) {
	wanted := u.givers(*c)
	wanted[input] = name
	changed := *c
	changed.From = preferenceOrder(u.wired(), wanted)
	for _, hoped := range u.hopedFor(*c) {
		if !slices.Contains(changed.From, hoped) {
			changed.From = append(changed.From, hoped)
		}
	}
	if changed.Name == "" {
		changed.Name = name
	}
	for i, got := range u.givers(changed) {
		// Another input that gave nothing may follow suit, as it should when a line is new.
		if got != wanted[i] && (i == input || wanted[i] != "") {
			u.list.rebuild()
			u.dialog.SetMessage(kit.Warning, fmt.Sprintf("Columns are matched by name, so %s would give its %s here. Rename or drop that with a Select Columns first.", u.node.Inputs[i].From, got))
			return
		}
	}
	changed.From = omitOwnName(changed.From, changed.Name)
	*c = changed
	// A line that had only this column, for want of a partner, has now found one.
	alone := make([]string, len(wanted))
	alone[input] = name
	u.list.set(slices.DeleteFunc(u.lines, func(other transform.UnitedColumn) bool {
		return name != "" && other.Name == name && other.Name != changed.Name && slices.Equal(u.givers(other), alone)
	}))
}

// preferenceOrder lists the names wanted of the inputs so that, where it can, each has none of those before its own.
func preferenceOrder(inputs []flow.Input, wanted []string) (order []string) {
	waiting := slices.Clone(wanted)
	harmless := func(name string) bool {
		for i, input := range inputs {
			if waiting[i] != "" && waiting[i] != name && input.Columns.Find(name) >= 0 {
				return false
			}
		}
		return name != ""
	}
	for {
		next := slices.IndexFunc(waiting, harmless)
		if next < 0 {
			next = slices.IndexFunc(waiting, func(name string) bool { return name != "" })
		}
		if next < 0 {
			return order
		}
		order = append(order, waiting[next])
		for i, name := range waiting {
			if name == order[len(order)-1] {
				waiting[i] = ""
			}
		}
	}
}
