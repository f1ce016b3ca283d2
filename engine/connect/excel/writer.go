package excel

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"sluice/engine/column"
	"sluice/engine/flow"
)

const countWritten = "written"

// writer is an Excel destination at work. Its workers make cells side by side, and take turns to write them.
type writer struct {
	book   *stagedBook
	env    *flow.Env
	stream *excelize.StreamWriter
	mapped []flow.Mapped
	// styles has each column's cell style.
	styles []int
	// lastRow is the number of the last row written.
	lastRow int
	// extended names the sheet that is appended to, in place of a stream, and places has the number there of each column.
	extended string
	places   []int
}

// create stages the sheet's new content, up to where the rows start.
func (w *Workbook) create(ctx context.Context, env *flow.Env, s *DestinationSettings, input column.Schema, mapped []flow.Mapped) (*writer, error) {
	book, err := w.stage(env.Scope())
	if err != nil {
		return nil, err
	}
	env.Declare(countWritten)
	book.mu.Lock()
	defer book.mu.Unlock()
	out, sheetName := &writer{book: book, env: env, mapped: mapped}, s.Table
	if s.Mode == Append {
		if err := out.extend(ctx, sheetName, w.settings.Header.On()); err != nil {
			return nil, book.failed(err)
		} else if out.extended != "" {
			return out, book.failed(out.styleColumns(input))
		}
	}
	for _, name := range book.tablesOn(sheetName) {
		env.Warnf("replaces the sheet %s, and with it the Excel table %s", sheetName, name)
	}
	if out.stream, err = book.replaceSheet(sheetName); err == nil {
		err = out.styleColumns(input)
	}
	if err == nil && w.settings.Header.On() {
		err = out.writeHeader()
	}
	return out, book.failed(err)
}

func (w *writer) styleColumns(input column.Schema) error {
	w.styles = make([]int, len(w.mapped))
	// excelize saves the widths last first, and Excel saves them from left to right.
	for i, m := range slices.Backward(w.mapped) {
		code, width := appearance(input[m.Input].Type)
		style, err := w.book.file.NewStyle(&excelize.Style{CustomNumFmt: &code})
		if err != nil {
			return err
		}
		if w.styles[i] = style; w.stream == nil {
			continue
		}
		const widest, margin = 60, 3
		if err := w.stream.SetColWidth(i+1, i+1, float64(min(max(width, utf16Length([]byte(m.Target)))+margin, widest))); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) writeHeader() error {
	bold, err := w.book.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	if err := w.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	cells := make([]any, len(w.mapped))
	for i, m := range w.mapped {
		cells[i] = excelize.Cell{StyleID: bold, Value: m.Target}
	}
	return w.writeRow(cells)
}

func (w *writer) writeRow(cells []any) error {
	if w.lastRow++; w.stream == nil {
		return w.appendRow(cells)
	}
	return w.stream.SetRow(address(1, w.lastRow), cells)
}

// Finish implements flow.Finisher. The workbook is saved when its scope commits.
func (w *writer) Finish(context.Context) error {
	w.book.mu.Lock()
	defer w.book.mu.Unlock()
	if w.stream == nil {
		return nil
	}
	return w.book.failed(w.stream.Flush())
}

func (w *writer) NewWorker() flow.Worker {
	return &writerWorker{writer: w, encoder: encoder{calendar: w.book.calendar}}
}

type writerWorker struct {
	*writer
	encoder encoder
	// cells has the batch's cells, row after row.
	cells []excelize.Cell
	line  []any
	rows  []int32
}

func (w *writerWorker) Process(in *column.Batch, out *flow.Outlet) error {
	w.cells = column.Resize(w.cells, in.Len()*len(w.mapped))
	for i, m := range w.mapped {
		for row := range in.Len() {
			value, err := w.encoder.value(in.Vectors[m.Input], row, &out.Faults.Rounded)
			if err != nil {
				out.Faults.Add(row, m.Target, column.BadValue, fmt.Sprintf("%s cannot be written: %v", in.Vectors[m.Input].Describe(row), err))
			}
			w.cells[row*len(w.mapped)+i] = excelize.Cell{StyleID: w.styles[i], Value: value}
		}
	}
	return nil
}

func (w *writerWorker) Apply(_ context.Context, in *column.Batch, out *flow.Outlet) error {
	w.rows = column.Except(w.rows[:0], in.Len(), out.Faults.Rows(nil))
	room := min(len(w.rows), wholeSheet.bottom-w.lastRow)
	for _, row := range w.rows[room:] {
		out.Faults.Add(int(row), "", column.Refused, fmt.Sprintf("the sheet is full at %s rows; write a flat file instead", humanize.Comma(excelize.TotalRows)))
	}
	if _, err := out.Settle(in); err != nil {
		return err
	}
	w.book.mu.Lock()
	defer w.book.mu.Unlock()
	w.line = column.Resize(w.line, len(w.mapped))
	for _, row := range w.rows[:room] {
		for i := range w.line {
			w.line[i] = nil
			if cell := &w.cells[int(row)*len(w.line)+i]; cell.Value != nil {
				w.line[i] = cell
			}
		}
		if err := w.writeRow(w.line); err != nil {
			return w.book.failed(err)
		}
	}
	w.env.Count(countWritten, int64(room))
	return nil
}
