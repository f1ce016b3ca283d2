package editor

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/column"
	"sluice/ui/kit"
)

// pickedColumn is a line of a list in which input columns are kept, renamed and put in order.
type pickedColumn struct {
	// input is the position of the input that has the column.
	input    int
	name, as string
	// orElse is the next input's column that stands in where this one has no row.
	orElse string
	ticked bool
}

// pickedColumns is such a list. changed is to store its lines.
type pickedColumns struct {
	*itemList[pickedColumn]
	editor *componentEditor
	all    []pickedColumn
	// page is the list under its hint and buttons.
	page fyne.CanvasObject
}

func (e *componentEditor) newPickedColumns(changed func(), buttons ...fyne.CanvasObject) *pickedColumns {
	p := &pickedColumns{editor: e}
	columns := []listColumn{{"Column", 0}, {"Type", 130}, {"Output name", 0}}
	if len(e.kind.Inputs) > 0 {
		columns = slices.Insert(columns, 1, listColumn{"From", 190})
	}
	tickAll := func(title string, on bool) fyne.CanvasObject {
		return kit.NewButton(title, func() {
			for i := range p.all {
				p.all[i].ticked = on
			}
			p.set(p.all)
		}).WithStyle(kit.Bare)
	}
	p.itemList = newItemList(e.session, &p.all, itemList[pickedColumn]{
		columns: columns, cells: p.cellsOf, ordered: true, fixed: true, long: true, changed: changed, empty: "Wire and set up an input first.",
	})
	hint := kit.NewHint("Tick the columns to keep, and drag them into order by their handles.")
	p.page = above(e.growing(p.content), beside(hint, append(buttons, tickAll("Tick All", true), tickAll("Untick All", false))...))
	e.objection = func() string {
		if len(p.all) > 0 && len(p.ticked()) == 0 {
			return "tick at least one column"
		}
		return ""
	}
	return p
}

// show lists the chosen columns, and then the inputs' others.
func (p *pickedColumns) show(chosen []pickedColumn, ticksOther func(input int, name string) bool) {
	p.all = chosen
	for input, arriving := range p.editor.node.Inputs {
		for _, name := range arriving.Columns.Names() {
			if !slices.ContainsFunc(chosen, func(c pickedColumn) bool { return c.input == input && spelt(arriving.Columns, c.name) == name }) {
				p.all = append(p.all, pickedColumn{input: input, name: name, ticked: ticksOther(input, name)})
			}
		}
	}
	p.rebuild()
}

func (p *pickedColumns) ticked() []pickedColumn {
	return slices.DeleteFunc(slices.Clone(p.all), func(c pickedColumn) bool { return !c.ticked })
}

// unusedName returns a name like the one wanted that no ticked column has.
func (p *pickedColumns) unusedName(wanted string) string {
	var taken []string
	for _, c := range p.ticked() {
		taken = append(taken, cmp.Or(c.as, c.name))
	}
	return column.UnusedName(wanted, taken)
}

func (p *pickedColumns) cellsOf(c *pickedColumn) []fyne.CanvasObject {
	e := p.editor
	as := newEntry(c.as, nil)
	as.PlaceHolder = c.name
	tick := newCheck(c.name, c.ticked, func(on bool) {
		if free := p.unusedName(c.name); on && c.as == "" && free != c.name {
			c.ticked = true
			as.SetText(free)
		}
		c.ticked = on
		p.changed()
	})
	as.OnChanged = func(text string) {
		if c.as = strings.TrimSpace(text); c.as != "" && !c.ticked {
			tick.SetChecked(true)
		}
		p.changed()
	}
	input := e.node.Inputs[c.input]
	cells := []fyne.CanvasObject{tick, typeLabel(input.Columns, c.name), as}
	if len(e.kind.Inputs) > 0 {
		from := e.kind.Inputs[c.input].Label + ": " + input.From
		if c.orElse != "" {
			from = "Both: the key"
		}
		cells = slices.Insert(cells, 1, fyne.CanvasObject(kit.NewLabel(from, noteFont)))
	}
	return cells
}
