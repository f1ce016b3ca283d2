package editor

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/ui/kit"
)

var rangeEnds = []spec.Choice{{Value: "true", Label: "<="}, {Value: "false", Label: "<"}}

// orderedType returns the list that chooses the type in which values are put in order.
func (l *lookupEditor) orderedType(name *spec.TypeName) fyne.CanvasObject {
	types := []spec.Choice{{Value: unset, Label: "Its own type"}}
	for _, option := range []string{"int", "decimal(18,4)", "float", "date", "time", "datetime", "datetimetz", "text"} {
		types = append(types, spec.Choice{Value: option, Label: option})
	}
	return sized(150, newChoice(types, cmp.Or(string(*name), unset), func(chosen string) {
		*name = spec.TypeName(strings.TrimPrefix(chosen, unset))
		l.replan()
	}))
}

// rangeLines shows the range as it is written in mathematics, from <= value < to, and under that what it means.
func (c *lookupColumns) rangeLines() []fyne.CanvasObject {
	r := &c.lookup.Range
	choice := func(width float32, prompt string, choices []spec.Choice, value string, set func(string)) fyne.CanvasObject {
		list := newChoice(choices, value, func(chosen string) {
			set(strings.TrimPrefix(chosen, unset))
			c.update()
		})
		list.PlaceHolder = prompt
		return sized(width, list)
	}
	const columnWidth, endWidth = 176, 72
	ends := append([]spec.Choice{{Value: unset, Label: "No end (as-of)"}}, columnChoices(c.reference)...)
	formula := kit.HBox(6,
		choice(columnWidth, "Start column…", columnChoices(c.reference), spelt(c.reference, r.From), func(v string) { r.From = v }),
		choice(endWidth, "", rangeEnds, cmp.Or(string(r.IncludeFrom), "true"), func(v string) { r.IncludeFrom = spec.Bool(v) }),
		choice(columnWidth, "Input column…", columnChoices(c.node.Input), spelt(c.node.Input, r.Input), func(v string) { r.Input = spec.InputColumn(v) }))
	meaning := "Takes the row with the latest start that the value has reached."
	if r.To != "" {
		meaning = "Takes the row whose range holds the value. A NULL end is open."
		formula.Add(choice(endWidth, "", rangeEnds, cmp.Or(string(r.IncludeTo), "false"), func(v string) { r.IncludeTo = spec.Bool(v) }))
	}
	formula.Add(choice(columnWidth, "", ends, cmp.Or(spelt(c.reference, r.To), unset), func(v string) { r.To = v }))

	remove := removeButton(func() {
		c.ranged, *r = false, lookup.Range{}
		c.update()
	})
	compareAs := c.orderedType(&r.Type)
	return []fyne.CanvasObject{beside(formula, remove), beside(kit.NewHint(meaning), sized(72, kit.NewHint("Compare as")), compareAs, sized(kit.ControlHeight, label("")))}
}
