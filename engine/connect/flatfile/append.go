package flatfile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/project"
	"sluice/project/plaintext"
)

// extend copies the file as it is, and takes on its layout.
func (w *writer) extend(ctx context.Context, columns column.Schema) error {
	existing := *w.file
	existing.request = flow.Request{Expected: columns.Names(), Complete: true, Writing: true}
	t, err := existing.open()
	if err != nil {
		return err
	}
	defer t.Close()
	if len(t.pending) == 0 && t.line == 1 && !existing.settings.Header.On() {
		return errEmpty
	}
	if w.file.ruler == nil {
		if err := w.followHeader(t, columns); err != nil {
			return err
		}
	}
	// The check comes after the formats, since it moves the table to its end, but its error is the plainer one.
	formatsErr := w.followFormats(ctx, t)
	if err := cmp.Or(t.checkWhole(ctx), formatsErr); err != nil {
		return err
	}
	w.followText(t)
	w.prepare()
	return w.copyFrom(t)
}

// followHeader takes on the column order and separator of a delimited file.
func (w *writer) followHeader(t *table, columns column.Schema) error {
	fields := slices.Repeat([]int{noInput}, t.width)
	for i, c := range columns {
		position := column.FindName(t.names, c.Name)
		if !w.file.settings.Header.On() && len(columns) == t.width {
			position = i
		}
		if position < 0 || fields[position] != noInput {
			return fmt.Errorf("cannot append to %s, which has no column %q%s", w.file.Label(), c.Name, project.Suggest(c.Name, t.names))
		}
		fields[position] = w.fields[i]
	}
	if w.fields = fields; t.width > 1 {
		w.separator, w.padded = t.separator, t.padded
	}
	if w.padded && w.file.settings.Spaces != TrimSpaces {
		w.separator = append(slices.Clip(w.separator), ' ')
	}
	return nil
}

// followText takes on a file's line end and encoding.
func (w *writer) followText(t *table) {
	if w.lineEnd != "" {
		w.lineEnd = string(t.newline)
	}
	if t.crlf {
		w.lineEnd = "\r\n"
	}
	w.encoding = t.decoded.Encoding
}

// copyFrom copies the file's bytes, and ends its last line if that is open.
func (w *writer) copyFrom(t *table) error {
	size, err := io.Copy(w.staged, io.NewSectionReader(t.text.file, 0, 1<<62))
	if err != nil {
		return err
	}
	newline, err := w.encoding.NewEncoder().Bytes([]byte{t.newline})
	if err != nil {
		return err
	}
	last := make([]byte, len(newline))
	if _, err := t.text.file.ReadAt(last, size-int64(len(last))); err != nil || slices.Equal(last, newline) {
		return err
	}
	return w.writeText([]byte(w.lineEnd))
}

// checkWhole reads to the file's end for what would spoil the appended rows: bytes of
// another encoding, a quote that is still open, or part of a record where there are no line ends.
func (t *table) checkWhole(ctx context.Context) error {
	var b block
	lastLength := 0
	for ctx.Err() == nil {
		more, err := t.nextBlock(&b, headSize)
		if err != nil {
			return fmt.Errorf("cannot append: %w", err)
		}
		if !more {
			break
		}
		lines := b.data[:b.end-1]
		if at := plaintext.Undecodable(lines); at >= 0 {
			return fmt.Errorf("cannot append: %w", t.encodingError(b.lineAt(at, t.newline)))
		}
		lastLength = utf8.RuneCount(lines[bytes.LastIndexByte(lines, t.newline)+1:])
	}
	if ruler := t.file.ruler; ctx.Err() == nil && ruler != nil && ruler.unbroken && lastLength != 0 && lastLength != ruler.length {
		return fmt.Errorf("cannot append to %s, whose last record has %d of its %d characters", t.file.Label(), lastLength, ruler.length)
	}
	return ctx.Err()
}
