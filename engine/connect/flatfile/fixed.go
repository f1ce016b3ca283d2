package flatfile

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
	"sluice/engine/spec"
	"sluice/project/plaintext"
)

// Field is one field of a fixed-width or ragged-right line.
type Field struct {
	Name  string     `json:"name" label:"Field" missing:"a field has no name"`
	Width spec.Count `json:"width,omitempty" label:"Width" help:"In characters. That of the last field of a ragged-right file is not used."`
}

// ruler is where the fields of a line lie, in characters, in a format that has no separators.
type ruler struct {
	names  []string
	widths []int
	// length is the sum of the widths.
	length int
	// ragged is set if the last field runs to the line's end.
	ragged bool
	// allowsShort is set if a line may end before its last field does.
	allowsShort bool
	// unbroken is set if records follow one another without line ends.
	unbroken bool
}

// newRuler returns nil for a delimited file.
func newRuler(s *Settings) (*ruler, error) {
	r := &ruler{ragged: s.Format == RaggedRight, unbroken: s.LineEnd == "none"}
	r.allowsShort = r.ragged || s.PadShortRows.On()
	switch {
	case r.unbroken && s.Format != FixedWidth:
		return nil, errors.New("only a fixed-width file can do without line ends; choose a line end")
	case s.Format == Delimited:
		return nil, nil
	case len(s.Fields) == 0:
		return nil, fmt.Errorf("a %s file needs its fields; give the name and width of each", s.Format)
	}
	for i, field := range s.Fields {
		width := int(min(field.Width.Int(), maxRecord+1))
		if width == 0 && !r.runsToEnd(i, len(s.Fields)) {
			return nil, fmt.Errorf("the field %q needs a width of 1 or more", field.Name)
		}
		if column.UnusedName(field.Name, r.names) != field.Name {
			return nil, fmt.Errorf("two fields are named %q; give one another name", field.Name)
		}
		r.names, r.widths = append(r.names, field.Name), append(r.widths, width)
		if r.length += width; r.length > maxRecord {
			return nil, fmt.Errorf("the fields are wider than a record's limit of %s", humanize.IBytes(maxRecord))
		}
	}
	return r, nil
}

// runsToEnd reports whether a field, of so many, has no width of its own.
func (r *ruler) runsToEnd(field, fields int) bool { return r.ragged && field == fields-1 }

// cutLine is syntax.record for a line of fixed fields. A line that is empty
// or of the wrong length yields one cell, and only the latter is not sound.
func (r *ruler) cutLine(b *block, at int, newline byte, cells []int64) (_ []int64, next int, sound bool) {
	next = at + bytes.IndexByte(b.data[at:], newline) + 1
	line := bytes.TrimRight(b.data[at:next-1], "\r")
	if len(line) == 0 || string(line) == endOfFileMark {
		return append(cells, nullCell), next, true
	}
	length := utf8.RuneCount(line)
	if length > r.length && !r.ragged || length < r.length && !r.allowsShort {
		return append(cells, column.Span(at, at+len(line))), next, false
	}
	start := 0
	for i, width := range r.widths {
		end := min(start+width, len(line))
		if r.runsToEnd(i, len(r.widths)) {
			end = len(line)
		} else if length != len(line) {
			end = skipCharacters(line, start, width)
		}
		cells, start = append(cells, unpadded(b.data, at+start, at+end)), end
	}
	return cells, next, true
}

// endOfFileMark is the Ctrl+Z with which old programs end a file.
const endOfFileMark = "\x1a"

func skipCharacters(text []byte, at, count int) int {
	for ; count > 0 && at < len(text); count-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}

// unpadded returns the cell of data[start:end] without the spaces around it.
func unpadded(data []byte, start, end int) int64 {
	for start < end && data[start] == ' ' {
		start++
	}
	for start < end && data[end-1] == ' ' {
		end--
	}
	if start == end {
		return nullCell
	}
	return column.Span(start, end)
}

// misfit says what is wrong with a line that is not sound.
func (r *ruler) misfit(line []byte) string {
	length, advice := utf8.RuneCount(line), "mend the line, or the widths of the connection's fields"
	if utf8.RuneCount(bytes.TrimRight(line, " ")) <= r.length {
		advice += ", or choose the ragged-right format"
	} else if length%r.length == 0 {
		advice += ", or set its line end to none"
	}
	return fmt.Sprintf("it has %s, not %d; %s", english.Plural(length, "character", ""), r.length, advice)
}

// adoptRuler takes the connection's fields for the file's layout, and moves past its header.
func (t *table) adoptRuler() error {
	f := t.file
	if err := t.skipLines(f.settings.SkipLines.Int()); err != nil {
		return err
	}
	t.names, t.width = f.ruler.names, len(f.ruler.names)
	first, _, _ := bytes.Cut(t.pending, []byte{'\n'})
	t.crlf = bytes.HasSuffix(first, []byte{'\r'})
	if !f.settings.Header.On() {
		return nil
	}
	// A title has any length, and editors strip the spaces from a header's end.
	lenient := *f.ruler
	lenient.ragged, lenient.allowsShort = true, true
	r := t.sample(t.syntax, func(b *block, at int) ([]int64, int, bool) { return lenient.cutLine(b, at, t.newline, nil) })
	if r.found = heading.Find(r.records, t.names, f.settings.SkipLines == ""); r.width() == 0 {
		return t.adoptEmpty()
	}
	if err := t.checkHeader(r); err != nil {
		return err
	}
	return t.passHeader(r)
}

// checkHeader keeps a row of data from being dropped as a header, and a file
// whose fields stand in another order from being misread.
func (t *table) checkHeader(r *reading) error {
	label, head := t.file.Label(), block{data: t.pending, line: t.line}
	if 2*r.found.Matched < len(t.names) {
		if at := plaintext.Undecodable(t.pending[:r.ends[r.found.Row]]); at >= 0 {
			return t.encodingError(head.lineAt(at, t.newline))
		}
		return fmt.Errorf("%s line %d is not a header that names the connection's fields; check their widths, or turn the header off and set the lines to skip", label, t.line)
	}
	for i, name := range r.records[r.found.Row] {
		if field := column.FindName(t.names, name); field >= 0 && field != i {
			return fmt.Errorf("%s has %q where the connection has the field %q; put the fields in the file's order", label, name, t.names[i])
		}
	}
	return nil
}
