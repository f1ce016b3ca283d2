package editor

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/project"
	"sluice/ui/kit"
)

// argumentRows has a text box for the value of each ? in some SQL.
type argumentRows struct {
	box      *fyne.Container
	values   *[]project.Literal
	onResize func()
	// onTyped may be nil.
	onTyped func()
	// typed keeps values for markers that were deleted, in case they come back.
	typed []project.Literal
}

func newArgumentRows(values *[]project.Literal) *argumentRows {
	return &argumentRows{box: kit.VBox(gap), values: values, typed: slices.Clone(*values)}
}

// fit gives the SQL as many values as it has markers.
func (a *argumentRows) fit(connection flow.Connection, sql string) {
	database, ok := connection.(*sqldb.Database)
	if !ok {
		return
	}
	markers := 0
	for _, statement := range database.Split(sql) {
		markers += statement.Markers
	}
	const mostShown = 100
	a.show(min(markers, max(mostShown, len(a.typed))))
}

func (a *argumentRows) show(count int) {
	a.typed = append(a.typed, make([]project.Literal, max(count-len(a.typed), 0))...)
	*a.values = slices.Clone(a.typed[:count])
	if count == len(a.box.Objects) {
		return
	}
	a.box.RemoveAll()
	for i := range count {
		entry := newEntry(a.typed[i].Text, func(text string) {
			a.typed[i] = project.LiteralOf(text)
			if (*a.values)[i] = a.typed[i]; a.onTyped != nil {
				a.onTyped()
			}
		})
		entry.SetPlaceHolder("A value, or ${name} for a parameter")
		a.box.Add(labelled(fmt.Sprintf("Value of ? %d", i+1), entry, ""))
	}
	a.onResize()
}
