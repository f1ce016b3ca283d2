package flatfile

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
	"sluice/engine/flow"
	"sluice/project/plaintext"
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

func (t *table) sourceOf(columns column.Schema, blockSize int) (*source, error) {
	fields, err := columns.Locate(t.names, t.file.Label())
	return &source{table: t, columns: columns, fields: fields, blockSize: blockSize}, err
}

func newReader(columns int) *reader {
	r := &reader{texts: make([]column.Vector, columns), converters: make([]column.Converter, columns), zeroed: make([]column.Vector, columns)}
	r.batch.Vectors = make([]*column.Vector, columns)
	return r
}

// reader parses blocks of its source, which may change from one to the next.
type reader struct {
	*source
	block block
	// cells has a cell per name for each row, and records the span of each row's whole record.
	cells      []int64
	records    column.Vector
	texts      []column.Vector
	converters []column.Converter
	batch      column.Batch
	options    SourceSettings
	// zeroed has, for each column, its text once empty fields have become zeros.
	zeroed []column.Vector
}

func (r *reader) fetch() (bool, error) { return r.nextBlock(&r.block, r.blockSize) }

func (r *reader) decode(faults *column.Faults) (*column.Batch, error) {
	empty, err := r.tokenize(faults)
	r.env.Count(countEmptyRows, empty)
	for i := range r.converters {
		converter := &r.converters[i]
		converter.To, converter.Format, converter.Settable = r.columns[i], r.formats[i], true
		converter.Round = r.options.RoundDecimals.On() && converter.To.Type.Kind == column.Decimal
		r.readEmpties(i)
		r.batch.Vectors[i] = converter.Convert(&r.texts[i], faults)
	}
	return &r.batch, err
}

func (r *reader) raw() *column.Batch {
	for row := range r.records.Words {
		start, length := column.SpanStart(r.records.Words[row]), len(bytes.TrimRight(r.records.Bytes(row), "\r\n"))
		r.records.Words[row] = column.Span(start, start+length)
	}
	return &column.Batch{Vectors: []*column.Vector{&r.records}, Origins: r.batch.Origins}
}

// tokenize fills texts and the batch's origins from the block, and returns how many empty rows it left out.
// At bytes that are not text it stops with an error, and keeps the rows before them.
func (r *reader) tokenize(faults *column.Faults) (empty int64, err error) {
	b, width, ruler := &r.block, len(r.names), r.file.ruler
	if at := plaintext.Undecodable(b.data[:b.end]); at >= 0 {
		err = r.encodingError(b.lineAt(at, r.newline))
		b.end, _ = r.wholeRecords(b.data[:at])
	}
	cells, records, origins := r.cells[:0], r.records.Words[:0], r.batch.Origins[:0]
	line := b.line
	var next int
	for at := 0; at < b.end; at, line = next, line+1 {
		first := len(cells)
		var sound bool
		if ruler == nil {
			cells, next, sound = r.record(b, at, cells)
		} else {
			cells, next, sound = ruler.cutLine(b, at, r.newline, cells)
		}
		if len(cells)-first != width || !sound || cells[first] == nullCell {
			if r.isEmptyRow(cells[first:]) {
				cells, empty = cells[:first], empty+1
				continue
			}
			if len(cells)-first > width && sound && r.file.settings.KeepLongRows.On() {
				cells = r.joinSurplus(cells, first, at, min(next, b.end))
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
	return empty, err
}

// isEmptyRow reports whether a record is a gap in the table rather than a row of NULLs.
func (r *reader) isEmptyRow(cells []int64) bool {
	if len(cells) == 1 {
		// In a table of one column, a blank line is how NULL is written.
		only := column.Vector{Words: cells, Data: r.block.data}
		return len(r.names) > 1 && len(bytes.Trim(only.Bytes(0), " \t"+endOfFileMark)) == 0
	}
	return allNull(cells) && !r.file.settings.KeepEmptyRows.On()
}

func allNull(cells []int64) bool {
	return !slices.ContainsFunc(cells, func(cell int64) bool { return cell != nullCell })
}

// joinSurplus makes the last cell of a record that has too many run to its end. Quotes would have changed the bytes, so there must be none.
func (r *reader) joinSurplus(cells []int64, first, start, end int) []int64 {
	record := bytes.TrimRight(r.block.data[start:end], "\r\n")
	if r.quote != 0 && bytes.IndexByte(record, r.quote) >= 0 {
		return cells
	}
	last := bytes.SplitN(record, r.separator, len(r.names))[len(r.names)-1]
	if r.padded {
		return append(cells[:first+len(r.names)-1], unpadded(r.block.data, start+len(record)-len(last), start+len(record)))
	}
	return append(cells[:first+len(r.names)-1], column.Span(start+len(record)-len(last), start+len(record)))
}

// fitRecord gives the record whose cells start at first exactly a cell per name, and a fault if that loses anything.
func (r *reader) fitRecord(cells []int64, first int, sound bool, faults *column.Faults) []int64 {
	count, width := len(cells)-first, len(r.names)
	var message string
	switch {
	case !sound && r.file.ruler != nil:
		line := column.Vector{Words: cells[first:], Data: r.block.data}
		message = r.file.ruler.misfit(line.Bytes(0))
	case !sound:
		message = "a quoted field goes on after its closing quote; a quote inside quotes must be doubled"
	case count < width && !r.file.settings.PadShortRows.On():
		message = fmt.Sprintf("it has %s, not %d; mend the line, or set the connection to fill short rows with NULL", english.Plural(count, "field", ""), width)
	case count > heading.MostColumns:
		message = fmt.Sprintf("it has more than %s fields, not %d", humanize.Comma(heading.MostColumns), width)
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
	words, hasNull := v.Words, false
	for row, at := 0, field; row < len(words); row, at = row+1, at+width {
		if words[row] = cells[at]; cells[at] == nullCell {
			hasNull = true
		}
	}
	if hasNull {
		v.Nulls = column.Resize(v.Nulls, len(words))
		for row, cell := range words {
			v.Nulls[row] = cell == nullCell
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
