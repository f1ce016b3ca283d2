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
	formats, formatsErr := t.settleFormats(ctx, columns)
	if ruler := w.file.ruler; ruler == nil {
		err = w.followHeader(t, columns)
	} else if ruler.unbroken {
		err = t.checkEndsWhole()
	}
	if err = cmp.Or(err, formatsErr); err != nil {
		return err
	}
	w.followText(t)
	if slices.ContainsFunc(formats, func(format column.Format) bool { return format.Mark == ',' }) {
		w.mark = ','
	}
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

// checkEndsWhole reads to the end of a file without line ends, where part of a record would shift all that are appended.
func (t *table) checkEndsWhole() error {
	var b block
	var last []byte
	for {
		more, err := t.nextBlock(&b, headSize)
		if err != nil {
			return err
		}
		if !more {
			break
		}
		lines := b.data[:b.end-1]
		last = slices.Clone(lines[bytes.LastIndexByte(lines, t.newline)+1:])
	}
	if length := utf8.RuneCount(last); length != 0 && length != t.file.ruler.length {
		return fmt.Errorf("cannot append to %s, whose last record has %d of its %d characters", t.file.Label(), length, t.file.ruler.length)
	}
	return nil
}
