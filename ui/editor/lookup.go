package editor

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/column"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/ui/editor/mapper"
	"sluice/ui/kit"
)

// lookupColumns is the Lookup editor's Columns page.
type lookupColumns struct {
	*componentEditor
	lookup        *lookup.Settings
	mapper        *mapper.Mapper
	keys, returns *fyne.Container
	// reference is the last known columns, which stay while a file's header is read again.
	reference column.Schema
	shown     column.Schema
	proposed  bool
}

func (e *componentEditor) addLookupPages(s *lookup.Settings) {
	e.addPage("General", kit.VBox(gap, e.nameRow(), radioRow(e.field("cache"), e.changed), radioRow(e.field("noMatch"), e.changed),
		e.discardRow(lookup.NoMatchPort)), "cache", "noMatch")

	c := &lookupColumns{componentEditor: e, lookup: s, mapper: mapper.New(), keys: kit.VBox(4), returns: kit.VBox(4)}
	var pane *previewPane
	preview := func() { pane.load(e.node.Dataset, everyColumn) }
	pane = e.newPreviewPane(kit.NewButton("Preview", func() {
		e.replan()
		preview()
	}))
	reading := e.readingRows(&s.Selection, func() {
		c.reference = e.node.Shape.Columns
		preview()
	})
	e.addPage("Connection", above(pane.content, reading), "connection", "table", "query", "parameters")
	preview()

	c.mapper.OnLink, c.mapper.OnUnlink, c.mapper.OnTick = c.link, c.unlink, c.tick
	details := kit.VBox(6, kit.VBox(0), kit.NewHeading("Keys"), kit.NewCard(kit.Pad(c.keys, 12, 5)),
		kit.VBox(0), kit.NewHeading("Returned columns"), kit.NewCard(kit.Pad(c.returns, 12, 5)))
	page := above(kit.Dock(kit.Bottom, details, c.mapper), kit.NewHint("Drag an input column onto a reference column to join them. Tick the columns to return."))
	e.addPage("Columns", page, "keys", "returns")
	e.onRefresh(c.refresh)
	c.listDetails()

	e.addPage("Advanced", kit.VBox(gap, kit.NewHint("These apply to the partial cache only."),
		fieldRow(e.field("cacheMB"), e.changed), fieldRow(e.field("rememberMisses"), e.changed)), "cacheMB", "rememberMisses")
}

// mapperList returns columns as the mapper lists them.
func mapperList(title string, columns column.Schema, empty string) mapper.List {
	list := mapper.List{Title: title, Empty: empty}
	for _, c := range columns {
		list.Columns = append(list.Columns, mapper.Column{Name: c.Name, Type: c.Type.String()})
	}
	return list
}

func (e *componentEditor) inputList() mapper.List {
	return mapperList(e.inputTitle(), e.node.Input, "Wire and set up an input first.")
}

// spelt returns a column's name as the schema spells it, or as given if it is not there.
func spelt[S ~string](columns column.Schema, name S) string {
	if i := columns.Find(string(name)); i >= 0 {
		return columns[i].Name
	}
	return string(name)
}

func (c *lookupColumns) linkOf(k lookup.Key) mapper.Link {
	return mapper.Link{Left: spelt(c.node.Input, k.Input), Right: spelt(c.reference, k.Reference)}
}

func (c *lookupColumns) refresh() {
	title := "Reference"
	if c.node.Dataset != nil {
		title += ": " + c.node.Dataset.Label()
	}
	if c.node.Shape.Columns != nil || !c.catalog().Busy() {
		c.reference = c.node.Shape.Columns
	}
	if index := c.node.Shape.Index; index != nil && !c.proposed {
		c.proposeKeys(index)
		return
	}
	state := mapper.State{Left: c.inputList(), Right: mapperList(title, c.reference, "Choose a reference on the Connection page."), Tickable: true}
	for _, k := range c.lookup.Keys {
		state.Links = append(state.Links, c.linkOf(k))
	}
	for _, r := range c.lookup.Returns {
		state.Ticked = append(state.Ticked, spelt(c.reference, r.Reference))
	}
	c.mapper.SetState(state)
	if both := slices.Concat(c.node.Input, c.reference); !slices.Equal(both, c.shown) {
		c.shown = both
		c.listDetails()
	}
}

// proposeKeys joins a cache's index columns to the input columns of their names, once, if there are no keys yet.
func (c *lookupColumns) proposeKeys(index []string) {
	if c.proposed = true; len(c.lookup.Keys) == 0 {
		for _, name := range index {
			if c.node.Input.Find(name) >= 0 {
				c.lookup.Keys = append(c.lookup.Keys, lookup.Key{Input: spec.InputColumn(spelt(c.node.Input, name)), Reference: name})
			}
		}
	}
	c.update()
}

func (c *lookupColumns) update() {
	c.listDetails()
	c.replan()
}

func (c *lookupColumns) link(link mapper.Link) {
	c.lookup.Keys = slices.DeleteFunc(c.lookup.Keys, func(k lookup.Key) bool { return c.linkOf(k).Right == link.Right })
	c.lookup.Keys = append(c.lookup.Keys, lookup.Key{Input: spec.InputColumn(link.Left), Reference: link.Right})
	c.update()
}

func (c *lookupColumns) unlink(link mapper.Link) {
	c.lookup.Keys = slices.DeleteFunc(c.lookup.Keys, func(k lookup.Key) bool { return c.linkOf(k) == link })
	c.update()
}

func (c *lookupColumns) tick(name string, ticked bool) {
	c.lookup.Returns = slices.DeleteFunc(c.lookup.Returns, func(r lookup.Return) bool { return spelt(c.reference, r.Reference) == name })
	if ticked {
		taken := c.node.Input.Names()
		for _, r := range c.lookup.Returns {
			taken = append(taken, cmp.Or(r.As, r.Reference))
		}
		added := lookup.Return{Reference: name}
		if free := column.UnusedName(name, taken); free != name {
			added.As = free
		}
		c.lookup.Returns = append(c.lookup.Returns, added)
	}
	c.update()
}

// listDetails rebuilds the lines under the mapper, one for each key and each returned column.
func (c *lookupColumns) listDetails() {
	c.keys.Objects, c.returns.Objects = nil, nil
	for i := range c.lookup.Keys {
		c.keys.Objects = append(c.keys.Objects, c.keyLine(&c.lookup.Keys[i]))
	}
	for i := range c.lookup.Returns {
		c.returns.Objects = append(c.returns.Objects, c.returnLine(&c.lookup.Returns[i]))
	}
	for box, none := range map[*fyne.Container]string{c.keys: "No key yet.", c.returns: "None: the Lookup only checks that the key exists."} {
		if box.Objects == nil {
			box.Objects = []fyne.CanvasObject{sized(500, kit.NewHint(none))}
		}
		box.Refresh()
	}
	c.dialog.Refresh()
}

func removeButton(tapped func()) fyne.CanvasObject {
	return kit.NewButton("", tapped).WithIcon("trash").WithStyle(kit.Bare)
}

func (c *lookupColumns) keyLine(k *lookup.Key) fyne.CanvasObject {
	var controls []fyne.CanvasObject
	mine, theirs := c.node.Input.Find(string(k.Input)), c.reference.Find(k.Reference)
	comparesText := mine < 0 || theirs < 0 || c.node.Input[mine].Type.Kind == column.Text && c.reference[theirs].Type.Kind == column.Text
	for _, field := range spec.Fields(k) {
		if on, isRule := field.Value().(spec.Bool); isRule && comparesText {
			controls = append(controls, newCheck(field.Label(), on.On(), func(on bool) {
				field.Set(string(spec.BoolOf(on)))
				c.replan()
			}))
		}
	}
	controls = append(controls, removeButton(func() { c.unlink(c.linkOf(*k)) }))
	return beside(label(string(k.Input)+"  =  "+k.Reference), controls...)
}

func (c *lookupColumns) returnLine(r *lookup.Return) fyne.CanvasObject {
	const adds = "\x00add"
	choices := []spec.Choice{{Value: adds, Label: "Add as a new column"}}
	for _, name := range c.node.Input.Names() {
		choices = append(choices, spec.Choice{Value: name, Label: "Replace " + name})
	}
	alias := newEntry(cmp.Or(r.As, r.Reference), func(text string) {
		if r.As = strings.TrimSpace(text); r.As == r.Reference {
			r.As = ""
		}
		c.replan()
	})
	naming := kit.HBox(8, sized(16, kit.NewHint("as")), sized(200, alias))
	naming.Hidden = r.Replace != ""
	operation := newChoice(choices, cmp.Or(string(r.Replace), adds), func(value string) {
		if r.As, r.Replace = "", spec.InputColumn(value); value == adds {
			r.Replace = ""
		}
		c.update()
	})
	return beside(label(r.Reference), sized(210, operation), sized(226, kit.HBox(0, naming)),
		removeButton(func() { c.tick(spelt(c.reference, r.Reference), false) }))
}
