package excel

import "slices"

// row is the cells of one row that hold something, from left to right.
type row struct {
	number int
	cells  []cell
	// spelt has the cells' values, one after another.
	spelt []byte
}

type cell struct {
	column     int
	kind       cellKind
	start, end int
}

func (r *row) text(c cell) []byte { return r.spelt[c.start:c.end] }

// cellAt returns the row's cell in a column of the sheet, which may be blank.
func (r *row) cellAt(position int) cell {
	if i, found := slices.BinarySearchFunc(r.cells, position, func(c cell, position int) int { return c.column - position }); found {
		return r.cells[i]
	}
	return cell{}
}

// size is roughly the memory that the row takes, with so many columns read from it.
func (r *row) size(columns int) int {
	const perCell = 32
	return len(r.spelt) + perCell*max(len(r.cells), columns)
}

// blank reports whether the row shows nothing. Formulas that give "" often run on below a table.
func (r *row) blank() bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool { return c.kind != textCell || c.end > c.start })
}
