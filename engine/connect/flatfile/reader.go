package flatfile

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/project"
)

const (
	countEmptyRows = "empty rows skipped"
	// typicalRow is the bytes per row by which a number of rows becomes a block's size.
	typicalRow = 64
)

// source reads some columns of an open file.
type source struct {
	*table
	env     *flow.Env
	columns column.Schema
	// fields has each column's position in a record, and formats its spelling.
	fields    []int
	formats   []column.Format
	blockSize int
	origins   int
}

// Read implements flow.Dataset.
func (f *File) Read(ctx context.Context, env *flow.Env, columns column.Schema) (flow.Source, error) {
	formats, err := f.settleFormats(ctx, columns)
	if err != nil {
		return nil, err
	}
	s, err := f.openColumns(columns, env.BatchRows()*typicalRow)
	if err != nil {
		return nil, err
	}
	s.env, s.formats, s.origins = env, formats, env.NewOrigins(f.Label()+" line")
	if s.titleLines > 0 {
		env.Logf("takes the first %s of %s for a title", english.Plural(int(s.titleLines), "line", ""), f.Label())
	}
	return s, nil
}

func (f *File) openColumns(columns column.Schema, blockSize int) (*source, error) {
	t, err := f.open()
	if err != nil {
		return nil, err
	}
	s := &source{table: t, columns: columns, blockSize: blockSize}
	for _, c := range columns {
		field := column.FindName(t.names, c.Name)
		if field < 0 {
			t.Close()
			return nil, fmt.Errorf("%s has no column %q%s", f.Label(), c.Name, project.Suggest(c.Name, t.names))
		}
		s.fields = append(s.fields, field)
	}
	return s, nil
}

func (s *source) NewReader() flow.Reader { return s.newReader() }

func (s *source) newReader() *reader {
	r := &reader{source: s, texts: make([]column.Vector, len(s.columns)), converters: make([]column.Converter, len(s.columns))}
	r.batch.Vectors = make([]*column.Vector, len(s.columns))
	return r
}

type reader struct {
	*source
	block block
	// cells has a cell per name for each row, and records the span of each row's whole record.
	cells      []int64
	records    column.Vector
	texts      []column.Vector
	converters []column.Converter
	batch      column.Batch
}

func (r *reader) Fetch(context.Context) (bool, error) { return r.nextBlock(&r.block, r.blockSize) }

func (r *reader) Decode(faults *column.Faults) (*column.Batch, error) {
	empty, err := r.tokenize(faults)
	if err != nil {
		return nil, err
	}
	r.env.Count(countEmptyRows, empty)
	for i := range r.converters {
		converter := &r.converters[i]
		converter.To, converter.Format = r.columns[i], r.formats[i]
		r.batch.Vectors[i] = converter.Convert(&r.texts[i], faults)
	}
	return &r.batch, nil
}

func (r *reader) Raw() *column.Batch {
	for row := range r.records.Words {
		start, length := column.SpanStart(r.records.Words[row]), len(bytes.TrimRight(r.records.Bytes(row), "\r\n"))
		r.records.Words[row] = column.Span(start, start+length)
	}
	return &column.Batch{Vectors: []*column.Vector{&r.records}, Origins: r.batch.Origins}
}

// tokenize fills texts and the batch's origins from the block, and returns how many empty rows it left out.
func (r *reader) tokenize(faults *column.Faults) (empty int64, err error) {
	b, width := &r.block, len(r.names)
	if at := r.undecodable(b.data[:b.end]); at >= 0 {
		return 0, r.file.encodingError(b.lineAt(at, r.newline))
	}
	cells, records, origins := r.cells[:0], r.records.Words[:0], r.batch.Origins[:0]
	line := b.line
	var next int
	for at := 0; at < b.end; at, line = next, line+1 {
		first := len(cells)
		var sound bool
		cells, next, sound = r.record(b, at, cells)
		if len(cells)-first != width || !sound || cells[first] == nullCell {
			if r.isEmptyRow(cells[first:]) {
				cells, empty = cells[:first], empty+1
				continue
			}
			cells = r.fitRecord(cells, first, sound, faults)
		}
		records, origins = append(records, column.Span(at, next)), append(origins, column.NewOrigin(r.origins, line))
	}
	r.cells, r.records.Words, r.records.Data, r.batch.Origins = cells, records, b.data, origins
	if line != b.line+b.lines {
		r.recountLines()
	}
	for i, field := range r.fields {
		r.pickField(&r.texts[i], field)
	}
	return empty, nil
}

// isEmptyRow reports whether a record is a gap in the table rather than a row of NULLs.
func (r *reader) isEmptyRow(cells []int64) bool {
	if len(cells) == 1 {
		// In a table of one column, a blank line is how NULL is written.
		only := column.Vector{Words: cells, Data: r.block.data}
		return len(r.names) > 1 && len(bytes.Trim(only.Bytes(0), " \t\x1a")) == 0
	}
	return allNull(cells) && !r.file.settings.KeepEmptyRows.On()
}

func allNull(cells []int64) bool {
	return !slices.ContainsFunc(cells, func(cell int64) bool { return cell != nullCell })
}

// fitRecord gives the record whose cells start at first exactly a cell per name, and a fault if that loses anything.
func (r *reader) fitRecord(cells []int64, first int, sound bool, faults *column.Faults) []int64 {
	count, width := len(cells)-first, len(r.names)
	var message string
	switch {
	case !sound:
		message = "a quoted field goes on after its closing quote; a quote inside quotes must be doubled"
	case count < width && !r.file.settings.PadShortRows.On():
		message = fmt.Sprintf("it has %s, not %d; mend the line, or set the connection to fill short rows with NULL", english.Plural(count, "field", ""), width)
	case count > r.width || count > width && !allNull(cells[first+width:]):
		message = fmt.Sprintf("it has %d fields, not %d; a value that holds %s must be in quotes", count, width, column.Quote(r.separator))
	}
	if message != "" {
		faults.Add(first/width, "", column.BadRecord, message)
		cells, count = cells[:first], 0
	}
	return append(cells, make([]int64, max(width-count, 0))...)[:first+width]
}

// recountLines corrects the origins of a block in which some record spans lines.
func (r *reader) recountLines() {
	line, counted := r.block.line, 0
	for row, record := range r.records.Words {
		start := column.SpanStart(record)
		line, counted = line+int64(bytes.Count(r.block.data[counted:start], []byte{r.newline})), start
		r.batch.Origins[row] = column.NewOrigin(r.origins, line)
	}
}

// pickField makes v a view of one field of every row.
func (r *reader) pickField(v *column.Vector, field int) {
	v.Reset(column.Of(column.Text))
	v.Borrow(r.block.data)
	v.Words = column.Resize(v.Words, r.batch.Len())
	cells, width := r.cells, len(r.names)
	for row := range v.Words {
		if v.Words[row] = cells[row*width+field]; v.Words[row] == nullCell {
			v.MarkNull(row)
		}
	}
	if nullText := r.file.settings.NullText; nullText != "" {
		for row, cell := range v.Words {
			if start := column.SpanStart(cell); string(v.Bytes(row)) == nullText && (start == 0 || start < r.block.end && v.Data[start-1] != r.quote) {
				v.Words[row] = nullCell
				v.MarkNull(row)
			}
		}
	}
}
