package excel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
	"sluice/engine/scope"
)

// table is an open dataset, read up to its first row of data.
type table struct {
	*rowReader
	// names are those of the sheet's columns from left on.
	names []string
	left  int
	// above is the number of the row above the data, and titleRows how many rows above the header were passed over.
	above, titleRows int
	// pending has the rows of data that were read to find the header.
	pending []row
}

func (d *dataset) open(in *scope.Scope) (t *table, err error) {
	a, err := openArchive(in, d.path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			a.Close()
		}
	}()
	found, err := a.find(d.request.Table)
	if err != nil {
		return nil, err
	}
	if t, err = d.tableIn(a, found); d.request.Table == "" && len(d.request.Expected) > 0 && (errors.Is(err, errNothing) || err == nil && column.CountNames(t.names, d.request.Expected) == 0) {
		err = cmp.Or(d.pointToSheet(a, found.sheet), err)
	}
	return t, err
}

// pointToSheet returns an error that names another sheet with the expected columns, if there is one.
// It is not read unasked, since it may be last year's.
func (d *dataset) pointToSheet(a *archive, first sheet) error {
	for _, other := range a.sheets {
		if other == first || other.hidden {
			continue
		}
		if t, err := d.tableIn(a, area{sheet: other, bounds: wholeSheet}); err == nil && d.settings.Header.On() && column.CountNames(t.names, d.request.Expected) == len(d.request.Expected) {
			return fmt.Errorf("the first sheet of %s, %s, has none of the columns, but %s has them all; choose that sheet", a.label, first.name, other.name)
		}
	}
	return nil
}

func (d *dataset) tableIn(a *archive, found area) (t *table, err error) {
	rows, err := a.readRows(found)
	if err != nil {
		return nil, err
	}
	t = &table{rowReader: rows, names: found.columns, left: found.left, above: found.top - 1}
	if t.names == nil {
		err = d.findColumns(t)
	}
	return t, err
}

func (t *table) next(into *row) (bool, error) {
	if len(t.pending) == 0 {
		return t.rowReader.next(into)
	}
	*into, t.pending = t.pending[0], t.pending[1:]
	return true, nil
}

var errNothing = errors.New("has nothing")

// findColumns works out from the first rows where the table lies, and what its columns are called.
func (d *dataset) findColumns(t *table) error {
	for size := 0; len(t.pending) < heading.SampleRows && size < mostBatchBytes; {
		var r row
		if more, err := t.rowReader.next(&r); err != nil {
			return err
		} else if !more {
			break
		}
		t.pending, size = append(t.pending, r), size+len(r.spelt)
	}
	empty := fmt.Errorf("%s %w in the sheet or range %s; choose another", d.Summary(), errNothing, cmp.Or(d.request.Table, t.area.sheet.name))
	if len(t.pending) == 0 {
		return empty
	}
	isSheet := t.area.bounds == wholeSheet
	left, right := t.area.left, t.area.right
	if isSheet {
		left, right = extent(t.pending)
		t.above = t.pending[0].number - 1
	}
	if !d.settings.Header.On() {
		t.left, t.names = left, heading.Unnamed(right-left+1, d.request.Expected, d.request.Complete)
		return nil
	}
	lines, numbers := grid(t.pending, left, right)
	found := heading.Find(lines, d.request.Expected, isSheet)
	if found.Row == len(lines) {
		return empty
	}
	if t.above = numbers[found.Row]; found.Rival > 0 && len(d.request.Expected) == 0 && !d.request.Writing {
		from := func(number int) string {
			return address(left, number) + ":" + strings.TrimRight(address(right, 1), "1")
		}
		return fmt.Errorf("%s row %d may be a title above a header in row %d; name the columns, or choose the range %s!%s if it is a title, or %[4]s!%[6]s if it is the header",
			d.Label(), t.above, numbers[found.Rival], t.area.sheet.name, from(numbers[found.Rival]), from(t.above))
	}
	t.titleRows = slices.IndexFunc(t.pending, func(r row) bool { return r.number == t.above })
	// A title may start further left than the table under it.
	t.left, right = extent(t.pending[t.titleRows:])
	lines, _ = grid(t.pending[t.titleRows:], t.left, right)
	t.names, _ = heading.Names(lines[0], lines[1:])
	t.pending = t.pending[t.titleRows+1:]
	return nil
}

// extent returns the first and the last column in which any of the rows has a cell.
func extent(rows []row) (left, right int) {
	left = wholeSheet.right
	for _, r := range rows {
		left, right = min(left, r.cells[0].column), max(right, r.cells[len(r.cells)-1].column)
	}
	return left, right
}

// grid lays rows out as Excel would save them as text, with one blank line for
// each gap between them. It also returns each line's row number.
func grid(rows []row, left, right int) (lines [][]string, numbers []int) {
	for i, r := range rows {
		if i > 0 && r.number > rows[i-1].number+1 {
			lines, numbers = append(lines, make([]string, right-left+1)), append(numbers, r.number-1)
		}
		line := make([]string, right-left+1)
		for _, c := range r.cells {
			line[c.column-left] = string(bytes.TrimSpace(r.text(c)))
		}
		lines, numbers = append(lines, line), append(numbers, r.number)
	}
	return lines, numbers
}
