package flatfile

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"sluice/engine/column"
)

// header returns the line of field names, without its end.
func (r *ruler) header() ([]byte, error) {
	var line []byte
	for i, name := range r.names {
		var problem string
		if line, problem = r.pad(append(line, name...), len(line), i, false); problem != "" {
			return nil, fmt.Errorf("the name %q in the header %s, or turn the header off", name, problem)
		}
	}
	return line, nil
}

// pad fills the value at dst[start:] out to its field's width, or says why it does not fit.
func (r *ruler) pad(dst []byte, start, field int, alignRight bool) (_ []byte, problem string) {
	value := dst[start:]
	if bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0 {
		return dst, "has a line break, which a fixed field cannot hold; remove it"
	}
	if r.runsToEnd(field, len(r.widths)) {
		return dst, ""
	}
	length := utf8.RuneCount(value)
	spaces := r.widths[field] - length
	if spaces < 0 {
		return dst, fmt.Sprintf("has %d characters, and the field %q holds %d; widen the field", length, r.names[field], r.widths[field])
	}
	dst = append(dst, make([]byte, spaces)...)
	padding := dst[len(dst)-spaces:]
	if alignRight {
		copy(dst[start+spaces:], value)
		padding = dst[start : start+spaces]
	}
	for i := range padding {
		padding[i] = ' '
	}
	return dst, ""
}

// spellPadded is spell for a file of fixed fields.
func (w *writerWorker) spellPadded(in *column.Batch, faults *column.Faults) {
	dst, ruler := w.bytes[:0], w.file.ruler
	for _, row := range w.rows {
		for i, field := range w.fields {
			var problem string
			start := len(dst)
			if field == noInput || in.Vectors[field].IsNull(int(row)) {
				if dst, problem = ruler.pad(append(dst, w.file.settings.NullText...), start, i, false); problem != "" {
					faults.Add(int(row), ruler.names[i], column.BadValue, "the text for NULL "+problem)
				}
				continue
			}
			v := in.Vectors[field]
			numeric := v.Type.Kind.Numeric()
			if dst = v.AppendText(dst, int(row)); numeric && w.mark == ',' {
				useDecimalComma(dst[start:])
			}
			if w.passesForNull(bytes.Trim(dst[start:], " ")) {
				problem = looksNull
			} else {
				dst, problem = ruler.pad(dst, start, i, numeric)
			}
			if problem != "" {
				faults.Add(int(row), w.input[field].Name, column.BadValue, v.Describe(int(row))+" "+problem)
			}
		}
		dst = append(dst, w.lineEnd...)
	}
	w.bytes = dst
}
