package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/ui/kit"
)

// lookupNoMatch is the Lookup editor's page for misses, and for the rows that it adds for them.
type lookupNoMatch struct {
	*lookupEditor
	tables *tablePicker
	// tablesOf is the connection whose tables are listed.
	tablesOf   spec.ConnectionName
	describing job
}

func (l *lookupEditor) addNoMatchPage() {
	n := &lookupNoMatch{lookupEditor: l}
	s := l.lookup
	n.tables = l.newTablePicker(&s.AddTo, func(complete bool) {
		if complete || s.AddTo == "" {
			l.replan()
		}
	})
	l.onRefresh(n.listTables)
	fill := kit.NewButton("Add a Column", nil).WithIcon("plus")
	fill.OnTapped = func() { n.offerTargets(fill) }
	adding := kit.VBox(gap,
		labelled(l.field("addTo").Label(), n.tables.Entry, "Each missing key is inserted once and read back, so its rows get the generated key. SSIS calls these inferred members."),
		labelled("Also fill in", kit.VBox(4, l.listing(n.addedLines), kit.HBox(0, fill)), "The other columns take the table's defaults."))
	defaults := labelled("", kit.NewHint("Each returned column's default is on the Columns page."), "")
	l.addPage("No Match", kit.VBox(gap,
		radioRow(l.field("noMatch"), func(bool) { l.update() }),
		l.discardRow(lookup.NoMatchPort),
		l.shownWhile(func() bool { return s.NoMatch == flow.Ignore }, defaults),
		l.shownWhile(func() bool { return addsKeys(s) }, adding),
	), "noMatch", "addTo", "addWith")
}

func (n *lookupNoMatch) listTables() {
	if addsKeys(n.lookup) && n.tablesOf != n.lookup.Connection {
		n.tablesOf = n.lookup.Connection
		n.tables.load(n.node.Connection)
	}
	if !n.lookup.SQLSource().IsSet() {
		n.tables.SetPlaceHolder("The reference itself")
	} else {
		n.tables.SetPlaceHolder("The table that the query reads")
	}
}

// offerTargets drops a list of the columns that an added row could still be given.
func (n *lookupNoMatch) offerTargets(under fyne.CanvasObject) {
	offer := func(shape spec.Shape, err error) {
		if err != nil {
			n.showError(err)
			return
		}
		showOptions(under, n.unfilled(shape), "No columns to add", func(name string) {
			added := lookup.Added{Target: name}
			if n.node.Input.Find(name) >= 0 {
				added.Input = spec.InputColumn(spelt(n.node.Input, name))
			}
			n.lookup.AddWith = append(n.lookup.AddWith, added)
			n.update()
		})
	}
	n.replan()
	table, connection := n.node.Settings.(*lookup.Settings).AddTo, n.node.Connection
	if table == "" || connection == nil {
		offer(n.node.Shape, nil)
		return
	}
	start(n.session, &n.describing, func(ctx context.Context) (spec.Shape, error) {
		dataset, err := connection.Dataset(flow.Request{Selection: flow.Selection{Table: table}})
		if err != nil {
			return spec.Shape{}, err
		}
		return dataset.Describe(ctx)
	}, offer)
}

// unfilled lists a table's columns that get no value from the key, from addWith or from the table itself.
func (n *lookupNoMatch) unfilled(table spec.Shape) []string {
	var filled []string
	for _, k := range n.lookup.Keys {
		filled = append(filled, k.Reference)
	}
	for _, added := range n.lookup.AddWith {
		filled = append(filled, added.Target)
	}
	for i, traits := range table.Traits {
		if traits.Computed || traits.Identity || traits.Numbered {
			filled = append(filled, table.Columns[i].Name)
		}
	}
	return slices.DeleteFunc(table.Columns.Names(), func(name string) bool { return column.FindName(filled, name) >= 0 })
}

func (n *lookupNoMatch) addedLines() (lines []fyne.CanvasObject) {
	origins := []spec.Choice{{Value: unset, Label: "With the value"}}
	for _, name := range n.node.Input.Names() {
		origins = append(origins, spec.Choice{Value: name, Label: "From " + name})
	}
	for i := range n.lookup.AddWith {
		added := &n.lookup.AddWith[i]
		origin := newChoice(origins, cmp.Or(spelt(n.node.Input, added.Input), unset), func(value string) {
			added.Value, added.Input = "", spec.InputColumn(strings.TrimPrefix(value, unset))
			n.update()
		})
		value := sized(190, n.valueEntry(&added.Value))
		if added.Input != "" && added.Value == "" {
			value = sized(190, label(""))
		}
		lines = append(lines, kit.HBox(6, sized(170, label(added.Target)), sized(220, origin), value, removeButton(func() {
			n.lookup.AddWith = slices.Delete(n.lookup.AddWith, i, i+1)
			n.update()
		})))
	}
	return lines
}
