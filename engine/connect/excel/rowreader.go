package excel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/dustin/go-humanize"

	"sluice/engine/connect/xmlscan"
)

// Many cells may refer to one long shared text, so the size of the sheet does not bound these.
const (
	mostRowBytes = 64 << 20
	// mostBatchBytes ends a batch, or the search for the header, early.
	mostBatchBytes = 16 << 20
)

var errLargeRow = errors.New("a row is too large")

// rowReader streams the rows of an area.
type rowReader struct {
	archive *archive
	area    area
	content io.ReadCloser
	// unread counts down the bytes of the sheet, from size.
	unread  io.LimitedReader
	size    int64
	xml     *xmlscan.Scanner
	strings *sharedStrings
	formats []numberFormat
	speller speller
	// at is the number of the last row met.
	at int
	// stored is the current cell's value as the file has it.
	stored []byte
}

func (a *archive) readRows(from area) (r *rowReader, err error) {
	r = &rowReader{archive: a, area: from, speller: speller{calendar: a.calendar}}
	if r.strings, err = a.sharedStrings(); err != nil {
		return nil, err
	}
	if r.formats, err = a.numberFormats(); err != nil {
		return nil, err
	}
	if r.content, err = a.open(from.sheet.part, mostStreamedBytes); err != nil {
		return nil, err
	}
	r.size = int64(a.parts[partKey(from.sheet.part)].UncompressedSize64)
	// One byte more lets the reader reach the end, where the checksum is.
	r.unread = io.LimitedReader{R: r.content, N: r.size + 1}
	r.xml = newScanner(&r.unread)
	return r, nil
}

// Share implements flow.Sized.
func (r *rowReader) Share() float64 { return float64(r.size+1-r.unread.N) / float64(max(r.size, 1)) }

// Close closes the workbook too.
func (r *rowReader) Close() {
	_ = r.content.Close()
	r.archive.Close()
}

// rowDepth is how deep rows lie: worksheet, sheetData, row.
const rowDepth = 3

// next reads the area's next row that is not blank. It reads on to the end of
// the sheet before it returns false, since only there is the checksum known.
func (r *rowReader) next(into *row) (bool, error) {
	for r.seekRow() {
		if r.readRow(into); r.xml.Err == nil && !into.blank() {
			return true, nil
		}
	}
	return false, r.fault()
}

// seekRow steps to the start of the next row.
func (r *rowReader) seekRow() bool {
	for r.xml.Next() {
		if r.xml.Starts("row") && r.xml.Depth() == rowDepth {
			return true
		}
	}
	return false
}

// fault returns what ended the scan early, if anything did.
func (r *rowReader) fault() error {
	if errors.Is(r.xml.Err, errLargeRow) {
		return fmt.Errorf("%s %s row %d is longer than the limit of %s", r.archive.label, r.area.sheet.name, r.at, humanize.IBytes(mostRowBytes))
	} else if r.xml.Err != nil {
		return r.archive.damaged(fmt.Errorf("in the sheet %s, near row %d, %w", r.area.sheet.name, max(r.at, 1), r.xml.Err))
	}
	return nil
}

// readRow reads the row just started. It returns whether that states its number, and the column of its last cell.
func (r *rowReader) readRow(into *row) (hasNumber bool, width int) {
	number := r.at + 1
	for name, value := r.xml.NextAttribute(); len(name) > 0; name, value = r.xml.NextAttribute() {
		if string(name) == "r" {
			number, hasNumber = r.integer(value), true
			break
		}
	}
	if number <= r.at || number > wholeSheet.bottom {
		r.xml.Failf("row %d is out of place", number)
		return hasNumber, 0
	}
	r.at = number
	*into = row{number, into.cells[:0], into.spelt[:0]}
	for r.xml.Within(rowDepth) {
		if r.xml.Starts("c") {
			width = r.readCell(into, width)
		}
	}
	return hasNumber, width
}

func (r *rowReader) integer(text []byte) int {
	number, err := strconv.Atoi(string(text))
	if err != nil || number < 0 {
		r.xml.Failf("%.20q should be a whole number", text)
		return 0
	}
	return number
}

// storage is how a cell's value is stored: its t attribute.
type storage uint8

const (
	unknownStorage storage = iota
	asNumber
	asSharedString
	asString
	asBool
	asError
	asISODate
)

var storages = map[string]storage{
	"n": asNumber, "s": asSharedString, "str": asString, "inlineStr": asString, "b": asBool, "e": asError, "d": asISODate,
}

// readCell adds the cell just started to the row, if it is in the area and holds something, and returns its column.
func (r *rowReader) readCell(into *row, previous int) int {
	c, style, stored := cell{column: previous + 1, start: len(into.spelt)}, 0, asNumber
	for name, value := r.xml.NextAttribute(); len(name) > 0; name, value = r.xml.NextAttribute() {
		switch string(name) {
		case "r":
			c.column = columnNumber(value)
		case "s":
			style = r.integer(value)
		case "t":
			stored = storages[string(value)]
		}
	}
	if c.column <= previous || c.column > wholeSheet.right {
		r.xml.Failf("a cell is out of place")
	}
	hasValue, hasFormula := r.readContent(stored)
	switch b := r.area.bounds; {
	case r.xml.Err != nil, c.column < b.left, c.column > b.right, into.number < b.top, into.number > b.bottom:
	case hasValue && style < len(r.formats):
		into.spelt, c.kind = r.appendValue(into.spelt, stored, r.formats[style])
	case hasValue:
		r.xml.Failf("the cell %s has a style that the workbook lacks", address(c.column, into.number))
	case hasFormula:
		c.kind = unsavedFormulaCell
	}
	if c.end = len(into.spelt); c.end > mostRowBytes {
		r.xml.Failf("%w", errLargeRow)
	}
	if c.kind != blankCell {
		into.cells = append(into.cells, c)
	}
	return c.column
}

// readContent reads to the end of a cell, leaving its value in r.stored.
func (r *rowReader) readContent(stored storage) (hasValue, hasFormula bool) {
	for depth := r.xml.Depth(); r.xml.Within(depth); {
		switch {
		case r.xml.Starts("f"):
			hasFormula = true
		case r.xml.Starts("is"):
			r.stored, hasValue = appendRichText(r.stored[:0], r.xml), true
		case !r.xml.Closing || string(r.xml.Name) != "v":
		case stored == asString:
			r.stored, hasValue = append(r.stored[:0], decodeEscapes(r.xml.Text)...), true
		default:
			r.stored = append(r.stored[:0], bytes.TrimSpace(r.xml.Text)...)
			hasValue = len(r.stored) > 0
		}
	}
	return hasValue, hasFormula
}

func (r *rowReader) appendValue(dst []byte, stored storage, format numberFormat) ([]byte, cellKind) {
	switch stored {
	case asNumber:
		if spelt, kind, ok := r.speller.appendNumber(dst, r.stored, format); ok {
			return spelt, kind
		}
	case asSharedString:
		if i := r.integer(r.stored); i < len(r.strings.places) {
			return append(dst, r.strings.text(i)...), textCell
		}
	case asString:
		return append(dst, r.stored...), textCell
	case asBool:
		if truth, err := strconv.ParseBool(string(r.stored)); err == nil {
			return strconv.AppendBool(dst, truth), boolCell
		}
	case asError:
		return append(dst, r.stored...), errorCell
	case asISODate:
		return append(dst, r.stored...), isoKind(r.stored)
	}
	r.xml.Failf("a cell holds %.20q, which its type cannot", r.stored)
	return dst, blankCell
}
