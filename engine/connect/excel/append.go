package excel

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
	"sluice/project"
)

// Append is the value of a destination's mode that keeps the sheet's rows.
const Append = "append"

// extend makes the writer go on below a sheet's last row. It does nothing if there is no such sheet, or that is empty.
func (w *writer) extend(ctx context.Context, sheetName string, hasHeader bool) error {
	old, exists := w.book.old.sheetNamed(sheetName)
	if !exists {
		return nil
	}
	if err := w.book.vet(ctx, old); err != nil {
		return err
	}
	rows, err := w.book.file.GetRows(old.name, excelize.Options{RawCellValue: true})
	if err != nil || len(rows) == 0 {
		return err
	}
	header := w.headerAmong(rows)
	for position, m := range w.mapped {
		if hasHeader {
			if position = column.FindName(header, m.Target); position < 0 {
				return fmt.Errorf("the sheet %s has no column %q to append to%s", old.name, m.Target, project.Suggest(m.Target, header))
			}
		}
		if slices.Contains(w.places, position+1) {
			return fmt.Errorf("two columns go to the column %q of the sheet %s", header[position], old.name)
		}
		w.places = append(w.places, position+1)
	}
	w.extended, w.lastRow = old.name, len(rows)
	return w.book.recalculateOnLoad()
}

// headerAmong returns the row that names the writer's columns, which may lie under a title.
func (w *writer) headerAmong(rows [][]string) []string {
	rows = rows[max(slices.IndexFunc(rows, func(row []string) bool { return len(row) > 0 }), 0):]
	rows = rows[:min(len(rows), heading.SampleRows)]
	for _, row := range rows {
		for i := range row {
			row[i] = strings.TrimSpace(row[i])
		}
	}
	var targets []string
	for _, m := range w.mapped {
		targets = append(targets, m.Target)
	}
	if found := heading.Find(rows, targets, true); found.Row < len(rows) {
		return rows[found.Row]
	}
	return nil
}

// appendRow sets the cells of the last row one by one, as a stream would replace the sheet.
func (w *writer) appendRow(cells []any) error {
	for i, value := range cells {
		cell, filled := value.(*excelize.Cell)
		if !filled {
			continue
		}
		at := address(w.places[i], w.lastRow)
		if err := w.setCell(at, cell.Value); err != nil {
			return err
		} else if err := w.book.file.SetCellStyle(w.extended, at, at, cell.StyleID); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) setCell(at string, value any) error {
	// Unlike a stream, SetCellValue leaves text such as _x0041_ to be read as an escape.
	if text, ok := value.(string); ok && escapes.MatchString(text) {
		return w.book.file.SetCellDefault(w.extended, at, strings.ReplaceAll(text, "_x", "_x005F_x"))
	}
	return w.book.file.SetCellValue(w.extended, at, value)
}
