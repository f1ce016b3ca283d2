package flatfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/transform"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
	"sluice/project/plaintext"
)

// layout is what the start of a file shows about all of it.
type layout struct {
	syntax
	names []string
	// width is the most fields in a record. Those past the names must be empty.
	width int
	// titleLines is the number of lines above the header that were taken for a title.
	titleLines int64
	crlf       bool
}

func (l *layout) columns() column.Schema {
	columns := make(column.Schema, len(l.names))
	for i, name := range l.names {
		columns[i].Name = name
	}
	return columns
}

// headSize is how much of a file's start its layout is worked out from.
const headSize = 256 << 10

// open returns the file with its layout settled, positioned at its first row.
func (f *File) open() (*table, error) {
	t, err := f.openHead()
	if err != nil {
		return nil, err
	}
	settle := t.settleSeparator
	if f.ruler != nil {
		settle = t.adoptRuler
	}
	if err = settle(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// openHead returns the file with its start pending, and only its line end known.
func (f *File) openHead() (*table, error) {
	content, err := f.openText()
	if err != nil {
		return nil, err
	}
	if f.ruler != nil && f.ruler.unbroken {
		content.Reader = transform.NewReader(content.Reader, &lineBreaker{length: f.ruler.length})
	}
	t := &table{text: content, file: f, line: 1}
	err = t.fill(headSize)
	t.quote, t.newline = f.quote, newlineOf(t.pending, f.quote)
	if first, _, _ := bytes.Cut(t.pending, []byte{t.newline}); bytes.IndexByte(first, 0) >= 0 || bytes.HasPrefix(first, []byte("PK\x03\x04")) {
		err = t.encodingError(1)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

var separatorLine = regexp.MustCompile(`^"?[sS][eE][pP]=([^\r\n])"?[\r\n]`)

func (t *table) settleSeparator() error {
	f := t.file
	separators, skip := []string{",", ";", "\t", "|"}, f.settings.SkipLines.Int()
	if f.settings.Header.On() && f.settings.Spaces != KeepSpaces {
		// With these, a comma that no space follows is part of a value.
		separators = append(separators, ", ", "; ")
	}
	if announced := separatorLine.FindSubmatch(t.pending); announced != nil {
		separators, skip = []string{string(announced[1])}, max(skip, 1)
	}
	if f.separator != "" {
		separators = []string{f.separator}
	}
	if err := t.skipLines(skip); err != nil {
		return err
	}
	var readings []*reading
	readUndivided := false
	for _, separator := range separators {
		// All that do not occur would give the same reading.
		if absent := !bytes.Contains(t.pending, []byte(separator)); !absent || !readUndivided {
			readings, readUndivided = append(readings, t.readWith(separator)), readUndivided || absent
		}
	}
	best, err := t.chooseReading(readings)
	if err != nil {
		return err
	}
	for _, r := range readings {
		if r.found.Rival > 0 && (r == best || best.width() == 1 && best.found.Matched == 0) {
			return t.titleInDoubt(r)
		}
	}
	return t.adopt(best)
}

func (t *table) titleInDoubt(r *reading) error {
	head, starts := block{data: t.pending, line: t.line}, append([]int{0}, r.ends...)
	upper, lower := head.lineAt(starts[r.found.Row], t.newline), head.lineAt(starts[r.found.Rival], t.newline)
	return fmt.Errorf("%s line %d may be a title above a header in line %d; set the connection's lines to skip to %d if it is a title, or to %d if it is the header",
		t.file.Label(), upper, lower, lower-1, upper-1)
}

// newlineOf returns CR if that alone ends the first line outside quotes, and LF otherwise.
func newlineOf(head []byte, quote byte) byte {
	quoted := false
	for i, c := range head {
		switch {
		case c == quote && quote != 0:
			quoted = !quoted
		case c == '\n' && !quoted:
			return '\n'
		case c == '\r' && !quoted:
			if rest := bytes.TrimLeft(head[i:], "\r"); len(rest) == 0 || rest[0] != '\n' {
				return '\r'
			}
		}
	}
	return '\n'
}

func (t *table) skipLines(count int64) error {
	for count > 0 && len(t.pending) > 0 {
		var whole bool
		if _, t.pending, whole = bytes.Cut(t.pending, []byte{t.newline}); whole || t.ended {
			t.line, count = t.line+1, count-1
		}
		if err := t.fill(headSize); err != nil {
			return err
		}
	}
	return nil
}

// adopt takes a reading for the file's layout, and moves past its header.
func (t *table) adopt(r *reading) error {
	f := t.file
	t.syntax = r.syntax
	if r.width() == 0 {
		return t.adoptEmpty()
	}
	header, rows := r.records[r.found.Row], r.records[r.found.Row+1:]
	if len(header) > heading.MostColumns {
		return fmt.Errorf("%s has more than the limit of %s columns; check its separator and line ends", f.Label(), humanize.Comma(heading.MostColumns))
	}
	t.crlf = bytes.HasSuffix(t.pending[:r.ends[r.found.Row]], []byte("\r\n"))
	switch names := f.settings.Names; {
	case len(names) > 0:
		t.names, t.width = names, len(names)
	case f.settings.Header.On():
		t.names, t.width = heading.Names(header, rows)
	default:
		t.names, t.width = heading.Unnamed(len(header), f.request.Expected, f.request.Complete), len(header)
	}
	if !f.settings.Header.On() {
		return nil
	}
	return t.passHeader(r)
}

// passHeader moves past a reading's header, and any title above it.
func (t *table) passHeader(r *reading) error {
	above := block{data: t.pending[:r.ends[r.found.Row]], line: t.line}
	if at := plaintext.Undecodable(above.data); at >= 0 {
		return t.encodingError(above.lineAt(at, t.newline))
	}
	if slices.ContainsFunc(r.records[:r.found.Row], func(record []string) bool { return !heading.Blank(record) }) {
		t.titleLines = above.lineAt(r.ends[r.found.Row-1], t.newline) - t.line
	}
	t.line, t.pending = above.lineAt(len(above.data), t.newline), t.pending[len(above.data):]
	return nil
}

// adoptEmpty handles a file whose start holds no record.
func (t *table) adoptEmpty() error {
	f := t.file
	if _, open := t.wholeRecords(t.pending); open >= 0 {
		return t.endlessRecord(open)
	}
	if !t.ended {
		return fmt.Errorf("%s has no header in its first %s", f.Label(), humanize.IBytes(headSize))
	}
	if names := f.settings.Names; len(names) > 0 && !f.request.Writing {
		t.names, t.width = names, len(names)
		return nil
	}
	if f.settings.Header.On() || len(f.request.Expected) == 0 {
		return fmt.Errorf("%s %w", f.Label(), errEmpty)
	}
	t.names, t.width = f.request.Expected, len(f.request.Expected)
	return nil
}

var errEmpty = errors.New("is empty, so it has no columns")
