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
	*lookupEditor
	mapper *mapper.Mapper
	hint   *kit.Text
	// proposal is the keys that were proposed for the columns described by proposedFor.
	proposal        []lookup.Key
	proposedFor     string
	proposedReturns []lookup.Return
	// ranged is set while the range's controls show, which is from before any of them is filled in.
	ranged bool
}

func (l *lookupEditor) addColumnsPage() {
	c := &lookupColumns{lookupEditor: l, mapper: mapper.New(), ranged: l.lookup.Range.IsSet()}
	c.mapper.OnLink, c.mapper.OnUnlink, c.mapper.OnTick = c.link, c.unlink, c.tick
	addRange := kit.NewButton("Add a Range", func() {
		c.ranged = true
		c.update()
	}).WithIcon("plus").WithStyle(kit.Bare)
	details := kit.VBox(0,
		kit.Dock(kit.Right, c.shownWhile(func() bool { return !c.ranged }, addRange), sized(200, kit.NewHeading("Keys"))),
		kit.NewCard(kit.Pad(c.listing(c.keyLines), 6, 0)),
		sized(200, kit.NewHeading("Returned columns")),
		kit.NewCard(kit.Pad(c.listing(c.returnLines), 6, 0)))
	c.hint = kit.NewHint("")
	c.addPage("Columns", above(kit.Dock(kit.Bottom, details, c.mapper), c.hint), "keys", "range", "returns")
	c.onRefresh(c.refresh)
}

func (c *lookupColumns) refresh() {
	if c.proposeKeys() {
		c.update()
		return
	}
	hint := "Drag an input column onto a reference column to join them. Tick the columns to return."
	if c.isProposed() {
		hint = "The key was proposed from the names. " + hint
	}
	c.hint.SetText(hint)
	title := "Reference"
	if c.node.Dataset != nil {
		title += ": " + c.node.Dataset.Label()
	}
	state := mapper.State{Left: c.inputList(), Right: mapperList(title, c.reference, "Choose a reference on the Connection page."), Tickable: true}
	for _, k := range c.lookup.Keys {
		state.Links = append(state.Links, c.linkOf(k))
	}
	for _, r := range c.lookup.Returns {
		state.Ticked = append(state.Ticked, spelt(c.reference, r.Reference))
	}
	c.mapper.SetState(state)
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

func (c *lookupColumns) returnLines() (lines []fyne.CanvasObject) {
	for i := range c.lookup.Returns {
		lines = append(lines, c.returnLine(i))
	}
	if lines == nil {
		return []fyne.CanvasObject{sized(500, kit.NewHint("None: the Lookup only checks that the key exists."))}
	}
	return lines
}

func (c *lookupColumns) returnLine(i int) fyne.CanvasObject {
	r := &c.lookup.Returns[i]
	choices := []spec.Choice{{Value: unset, Label: "Add as a new column"}}
	for _, name := range c.node.Input.Names() {
		choices = append(choices, spec.Choice{Value: name, Label: "Replace " + name})
	}
	alias := newEntry(cmp.Or(r.As, r.Reference), func(text string) {
		if r.As = strings.TrimSpace(text); r.As == r.Reference {
			r.As = ""
		}
		c.replan()
	})
	naming := kit.HBox(8, sized(16, kit.NewHint("as")), sized(190, alias))
	naming.Hidden = r.Replace != ""
	operation := newChoice(choices, cmp.Or(string(r.Replace), unset), func(value string) {
		r.As, r.Replace = "", spec.InputColumn(strings.TrimPrefix(value, unset))
		c.update()
	})
	controls := []fyne.CanvasObject{sized(200, operation), sized(216, kit.HBox(0, naming))}
	if takesDefaults(c.lookup) {
		controls = append(controls, sized(46, kit.NewHint("default")), sized(120, c.valueEntry(&r.Default)))
	}
	return beside(kit.NewExcerpt(r.Reference), append(controls, removeButton(func() {
		c.lookup.Returns = slices.Delete(c.lookup.Returns, i, i+1)
		c.update()
	}))...)
}

// valueEntry edits a value that is NULL while it is empty.
func (l *lookupEditor) valueEntry(value *spec.Value) *kit.Entry {
	entry := newEntry(string(*value), func(text string) {
		*value = spec.Value(text)
		l.replan()
	})
	entry.SetPlaceHolder("NULL")
	return entry
}
