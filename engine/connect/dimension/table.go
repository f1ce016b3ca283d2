package dimension

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// table is the dimension as one run finds it. It does not change once it is made.
type table struct {
	*plan
	// stored has an entry for each of the plan's columns.
	stored []sqldb.Foreseen
	picky  bool
	// marks lists those of the end date and the current flag that there are. With the key they single out a current row.
	marks      []int
	keyRules   []key.Rule
	groupRules [groupCount][]key.Rule
	// nulls has what each group compares as when all its values are NULL.
	nulls [groupCount][]byte

	// yes and no have a flag's values by position, and yes also the open end.
	yes, no map[int]*column.Vector
	// dates has the effective date for start and end by position, unless each row has its own.
	dates map[int]*column.Vector
	// openFrom is the earliest end date that marks a row as current.
	openFrom int64
}

func (d *plan) newTable(ctx context.Context, editor *sqldb.Editor) (*table, error) {
	sight, err := editor.Foresee(ctx, d.columns)
	if err != nil {
		return nil, err
	}
	t := &table{plan: d, stored: sight.Columns, picky: sight.Picky, marks: present(d.end, d.current), openFrom: math.MaxInt64}
	for _, position := range present(d.start, d.end) {
		if t.stored[position].Type.Kind == column.Text {
			t.stored[position] = sqldb.Foreseen{Stored: sqldb.Stored{Column: d.columns[position]}}
		}
	}
	for i, position := range d.keys {
		t.keyRules = append(t.keyRules, d.settings.Keys[i].Rule(column.Column{Type: t.anyLength(position)}, false))
	}
	for group, positions := range d.groups {
		var nulls column.Batch
		for _, position := range positions {
			t.groupRules[group] = append(t.groupRules[group], t.attributeRule(position))
			nulls.Vectors = append(nulls.Vectors, &column.Vector{Type: t.anyLength(position)})
			nulls.Vectors[len(nulls.Vectors)-1].AppendNull()
		}
		nulls.Origins = make([]column.Origin, 1)
		t.nulls[group] = key.NewEncoder(t.groupRules[group]).Encode(&nulls, column.FirstPositions(len(positions))).Bytes(0)
	}
	return t, t.fitConstants()
}

func (t *table) attributeRule(position int) key.Rule {
	compared := t.anyLength(position)
	if compared.Kind == column.DateTimeTZ && !t.stored[position].DropsOffset {
		// As keys such times are equal by their instant alone. Their text has the offset too.
		compared = column.Of(column.Text)
	}
	return key.Rule{Type: compared, NullEqual: true}
}

// present returns those positions that are not -1.
func present(positions ...int) []int {
	return slices.DeleteFunc(positions, func(position int) bool { return position < 0 })
}

// anyLength is the type that a column is read and compared as. SQLite keeps to no length.
func (t *table) anyLength(position int) column.Type {
	read := t.stored[position].Type
	read.Length = 0
	return read
}

// spelt is the type of a key or mark in a statement. SQLite finds a date, say, only as it
// was spelt, so where there are several ways these columns are read and written as text.
func (t *table) spelt(position int) column.Type {
	if kind := t.stored[position].Type.Kind; kind.Numeric() || kind == column.Bytes || kind == column.Bool && t.traits[position].Untyped {
		return t.anyLength(position)
	}
	return column.Of(column.Text)
}

// spell returns values of a key or mark as they are written, in the converter's memory.
func (t *table) spell(position int, values *column.Vector, converter *column.Converter) *column.Vector {
	if converter.To.Type = t.spelt(position); values.Type.Kind == column.Bool {
		values = &column.Vector{Type: column.Of(column.Int), Words: values.Words, Nulls: values.Nulls}
	}
	return converter.Convert(values, new(column.Faults))
}

// fit returns a setting as a column would hold it. Empty is NULL.
func (t *table) fit(position int, text spec.Value) (*column.Vector, error) {
	value := new(column.Vector)
	if value.AppendString(string(text)); text == "" {
		value.SetNulls(value.Type, 1)
	}
	fitted, err := sqldb.FitValues([]sqldb.Stored{t.stored[position].Stored}, []*column.Vector{value})
	if err != nil {
		return nil, err
	}
	return t.stored[position].Plain(fitted[0], new(column.Vector)), nil
}

func (t *table) fitConstants() (err error) {
	s := t.settings
	t.yes, t.no, t.dates = map[int]*column.Vector{}, map[int]*column.Vector{}, map[int]*column.Vector{}
	set := func(values map[int]*column.Vector, position int, text spec.Value) {
		if position >= 0 && err == nil {
			values[position], err = t.fit(position, text)
		}
	}
	set(t.yes, t.end, s.OpenEnd)
	set(t.yes, t.current, s.Current.Yes)
	set(t.no, t.current, s.Current.No)
	set(t.yes, t.inferred, s.Inferred.Yes)
	set(t.no, t.inferred, s.Inferred.No)
	if err == nil && s.OpenEnd != "" {
		t.openFrom = ticksAt(t.yes[t.end], 0)
	}
	started := t.runStart()
	for _, position := range present(t.start, t.end) {
		if s.Effective != "" {
			set(t.dates, position, s.Effective)
		} else if t.effective < 0 {
			set(t.dates, position, t.asFarAsHeld(position, started))
		}
	}
	if end := t.dates[t.end]; err == nil && end != nil && ticksAt(end, 0) >= t.openFrom {
		return fmt.Errorf("the effective date %s", t.pastOpenEnd(end, 0))
	}
	return err
}

func (t *table) pastOpenEnd(dates *column.Vector, row int) string {
	return fmt.Sprintf("%s is not before %s, the end date of a current row", dates.String(row), t.settings.OpenEnd)
}

// runStart is now for a preview, which belongs to no run.
func (t *table) runStart() time.Time {
	if t.started == nil {
		return time.Now()
	}
	clock := t.started.Time(0)
	return time.Date(clock.Year(), clock.Month(), clock.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, time.Local)
}

// asFarAsHeld spells a time to the second, or without what a column cannot hold of that.
func (t *table) asFarAsHeld(position int, moment time.Time) (text spec.Value) {
	layouts := []string{time.DateTime, "2006-01-02 15:04:00", time.DateOnly}
	if t.stored[position].Type.Kind == column.DateTimeTZ {
		layouts = []string{time.DateTime + "-07:00"}
	}
	for _, layout := range layouts {
		text = spec.Value(moment.Format(layout))
		if _, err := t.fit(position, text); err == nil {
			break
		}
	}
	return text
}

// ticksAt returns a date or time that is not NULL, in a form that compares across the two.
func ticksAt(dates *column.Vector, row int) int64 {
	if dates.Type.Kind == column.Date {
		return dates.Words[row] * column.TicksPerDay
	}
	return dates.Words[row]
}
