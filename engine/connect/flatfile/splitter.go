package flatfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"
)

// maxRecord is the longest record read. It bounds the memory that an unclosed quote can take.
const maxRecord = 64 << 20

// mostCells bounds a block's rows times its columns, since even a row that is too short has a cell for each.
const mostCells = 4 << 20

// table is an open file, positioned at its next record.
type table struct {
	*text
	layout
	file *File
	// pending was read but is not yet in a block, and line is the number of its first line.
	pending []byte
	line    int64
	ended   bool
}

// nextBlock fills b with about size bytes of whole records, and returns false at the end of the file.
func (t *table) nextBlock(b *block, size int) (bool, error) {
	for ; ; size *= 2 {
		if err := t.fill(size); err != nil {
			return false, err
		}
		if len(t.pending) == 0 {
			return false, nil
		}
		window := t.pending[:min(size, len(t.pending))]
		length, open := t.wholeRecords(window)
		last := t.ended && len(window) == len(t.pending)
		if last && open < 0 {
			length = len(window)
		}
		if length > 0 {
			t.cut(b, t.withinMostCells(length))
			return true, nil
		}
		if last || size >= maxRecord {
			return false, t.endlessRecord(open)
		}
	}
}

// withinMostCells returns how many of the first length pending bytes, which are whole records, to put in a block.
func (t *table) withinMostCells(length int) int {
	width := int64(len(t.names))
	// The first record does not end before from.
	for from := 0; int64(length-from)*width > mostCells && int64(bytes.Count(t.pending[from:length], []byte{t.newline}))*width > mostCells; {
		half := (from + length) / 2
		if shorter, _ := t.wholeRecords(t.pending[:half]); shorter > 0 {
			length = shorter
		} else {
			from = half
		}
	}
	return length
}

// fill reads until size bytes are pending or the file ends.
func (t *table) fill(size int) error {
	held := len(t.pending)
	if held >= size || t.ended {
		return nil
	}
	// Making room for a whole block would be most of the work of reading a small file.
	if whole := int(min(t.size, maxRecord)) + 1; held < whole && whole < size {
		if err := t.fill(whole); err != nil {
			return err
		}
		return t.fill(size)
	}
	// The slack is for what sealing and tokenizing append.
	t.pending = slices.Grow(t.pending, size+size/16+2*stride-held)
	n, err := io.ReadFull(t.text, t.pending[held:size])
	t.pending = t.pending[:held+n]
	if t.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); t.ended || err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", t.file.path, err)
}

// cut moves the first length pending bytes to b, copying whichever part is shorter.
func (t *table) cut(b *block, length int) {
	if records, rest := t.pending[:length], t.pending[length:]; len(rest) < length {
		t.pending, b.data = append(b.data[:0], rest...), records
	} else {
		t.pending, b.data = rest, append(b.data[:0], records...)
	}
	b.line = t.line
	b.seal(t.newline)
	t.line += b.lines
}

func (t *table) endlessRecord(open int) error {
	if open < 0 {
		return fmt.Errorf("%s line %d is longer than the limit of %s", t.file.Label(), t.line, humanize.IBytes(maxRecord))
	}
	rest := block{data: t.pending, line: t.line}
	within := "before the file ends"
	if !t.ended {
		within = "within " + humanize.IBytes(maxRecord)
	}
	return fmt.Errorf("%s line %d: the quote that opens here is not closed %s; close it, or set the connection's quote to none",
		t.file.Label(), rest.lineAt(open, t.newline), within)
}
