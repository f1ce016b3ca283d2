package flatfile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/project/atomicfile"
)

const (
	countWritten = "written"
	utf8BOM      = "\ufeff"
	// noInput is a field of the file that no input column fills.
	noInput     = -1
	needsQuotes = "needs quotes to be read back as it is, and the connection has no quote"
	looksNull   = "would be read back as NULL; set the connection's text for NULL to something that no value is"
)

// The values of a destination's quoting setting, besides the default.
const (
	QuoteAlways = "always"
	QuoteNever  = "never"
)

// writer is a Flat File destination at work. Its workers spell and encode
// batches side by side, and take turns only to write the bytes.
type writer struct {
	syntax
	file   *File
	env    *flow.Env
	staged *atomicfile.File
	input  column.Schema
	// fields has the input column for each field of a record.
	fields           []int
	lineEnd, quoting string
	mark             byte
	encoding         encoding.Encoding
	guards           []guard
	// figuresAreSafe is set if no number, date or other value that is not text can need quotes.
	figuresAreSafe bool
}

// prepare is called once the layout is final.
func (w *writer) prepare() {
	first := w.separator[0]
	w.figuresAreSafe = bytes.IndexByte([]byte(",;\t|"), first) >= 0 && first != w.mark
}

// quoteIfNeeded puts the field at dst[start:] in quotes if it would not read
// back the same without. It returns false if it cannot.
func (w *writer) quoteIfNeeded(dst []byte, start int) ([]byte, bool) {
	field := dst[start:]
	spellsNull := len(field) > 0 && string(field) == w.file.settings.NullText
	losesSpaces := w.padded && len(bytes.Trim(field, " ")) < len(field)
	plain := len(field) > 0 && !spellsNull && !losesSpaces && !bytes.HasPrefix(field, []byte(utf8BOM)) && !w.holdsSpecial(field)
	if w.quoting == QuoteNever || plain && w.quoting != QuoteAlways {
		return dst, true
	}
	if w.quote == 0 {
		endsEarly := bytes.Index(append(field, w.separator...), w.separator) < len(field)
		return dst, !w.passesForNull(field) && !losesSpaces && !endsEarly && !bytes.ContainsAny(field, "\r\n")
	}
	if bytes.IndexByte(field, w.quote) >= 0 {
		dst = append(dst[:start], bytes.ReplaceAll(field, []byte{w.quote}, []byte{w.quote, w.quote})...)
	}
	return append(slices.Insert(dst, start, w.quote), w.quote), true
}

// passesForNull reports whether a value, written without quotes, looks just as NULL does.
func (w *writer) passesForNull(value []byte) bool {
	return w.quoting != QuoteNever && string(value) == w.file.settings.NullText
}

func useDecimalComma(number []byte) {
	if point := bytes.IndexByte(number, '.'); point >= 0 {
		number[point] = ','
	}
}

func (w *writer) writeText(text []byte) error {
	encoded, err := w.encoding.NewEncoder().Bytes(text)
	if err != nil {
		return fmt.Errorf("%s cannot be written in %s; choose another encoding", column.Quote(text), w.file.settings.Encoding)
	}
	_, err = w.staged.Write(encoded)
	return err
}

func (w *writer) NewWorker() flow.Worker { return &writerWorker{writer: w} }

type writerWorker struct {
	*writer
	bytes []byte
	rows  []int32
	// texts has each field's values, ready to be joined.
	texts []fieldText
}

func (w *writerWorker) Process(in *column.Batch, out *flow.Outlet) error {
	w.rows = column.Except(w.rows[:0], in.Len(), nil)
	w.checkGuards(in, &out.Faults)
	w.spell(in, &out.Faults)
	encodeErr := w.encode()
	if encodeErr != nil {
		w.findUnencodable(in, &out.Faults)
	}
	dropped, err := out.Settle(in)
	if err != nil || len(dropped) == 0 {
		return cmp.Or(err, encodeErr)
	}
	w.rows = column.Except(w.rows[:0], in.Len(), dropped)
	w.spell(in, &out.Faults)
	return w.encode()
}

func (w *writerWorker) Apply(context.Context, *column.Batch, *flow.Outlet) error {
	w.env.Count(countWritten, int64(len(w.rows)))
	_, err := w.staged.Write(w.bytes)
	return err
}

// spell sets bytes to the records of the chosen rows, in UTF-8.
func (w *writerWorker) spell(in *column.Batch, faults *column.Faults) {
	if w.file.ruler != nil {
		w.spellPadded(in, faults)
		return
	}
	room := 0
	w.texts = column.Resize(w.texts, len(w.fields))
	for i, field := range w.fields {
		room += w.prepareField(&w.texts[i], in, field)
	}
	room += len(w.rows) * (len(w.fields)*len(w.separator) + len(w.lineEnd))
	dst := slices.Grow(w.bytes[:0], room+overrun)
	for rows, next := w.rows, 0; len(rows) > 0; {
		// In a padded file any value may need quotes for its spaces.
		if !w.padded {
			dst, rows, next = w.join(dst, rows, next)
		}
		if len(rows) > 0 {
			dst = w.appendField(dst, in, w.fields[next], int(rows[0]), faults)
			if next++; next < len(w.fields) {
				dst = append(dst, w.separator...)
			} else {
				dst, rows, next = append(dst, w.lineEnd...), rows[1:], 0
			}
		}
	}
	w.bytes = dst
}

// appendField appends any value, with whatever care it needs.
func (w *writerWorker) appendField(dst []byte, in *column.Batch, field, row int, faults *column.Faults) []byte {
	if field == noInput || in.Vectors[field].IsNull(row) {
		if w.quoting == QuoteAlways && w.file.settings.NullText == "" {
			return append(dst, w.quote, w.quote)
		}
		return append(dst, w.file.settings.NullText...)
	}
	v, start := in.Vectors[field], len(dst)
	if dst = v.AppendText(dst, row); w.mark == ',' && v.Type.Kind.Numeric() {
		useDecimalComma(dst[start:])
	}
	dst, ok := w.quoteIfNeeded(dst, start)
	if !ok {
		problem := needsQuotes
		if w.passesForNull(dst[start:]) {
			problem = looksNull
		}
		faults.Add(row, w.input[field].Name, column.BadValue, v.Describe(row)+" "+problem)
	}
	return dst
}

func (w *writerWorker) encode() error {
	if w.encoding == unicode.UTF8 {
		return nil
	}
	encoded, err := w.encoding.NewEncoder().Bytes(w.bytes)
	w.bytes = encoded
	return err
}

func (w *writerWorker) findUnencodable(in *column.Batch, faults *column.Faults) {
	encoder := w.encoding.NewEncoder()
	for _, field := range w.fields {
		if field == noInput || w.input[field].Type.Kind != column.Text {
			continue
		}
		for row := range in.Len() {
			value := in.Vectors[field].Bytes(row)
			if _, err := encoder.Bytes(value); err != nil {
				faults.Add(row, w.input[field].Name, column.BadValue,
					fmt.Sprintf("%s cannot be written in %s; choose an encoding such as UTF-8", column.Quote(value), w.file.settings.Encoding))
			}
		}
	}
}
