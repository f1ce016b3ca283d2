package flatfile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"sluice/engine/column"
)

// guard is an input column of text that is appended to numbers or dates, which it may spell otherwise.
type guard struct {
	input int
	// own is the text's format as far as that is known, and file that of the values above it.
	own, file column.Format
}

// followFormats takes on a file's decimal mark, and guards the columns of text. The fields must be in the file's order.
func (w *writer) followFormats(ctx context.Context, t *table) error {
	columns := t.columns()
	for i := range columns {
		if input := w.fields[i]; input != noInput {
			columns[i].Type = w.input[input].Type
		}
	}
	formats, witnesses, err := t.settleFormats(ctx, columns)
	if err != nil {
		return err
	}
	usual := cmp.Or(t.file.format.Mark, t.usualComma(witnesses))
	for i, c := range columns {
		switch witness := &witnesses[i]; {
		case c.Type.Kind.Numeric() && c.Type.Kind != column.Int:
			mark := formats[i].Mark
			if mark == 0 && witness.Unproved != '.' {
				// A column that is not read may hold lists, so its commas must not turn this one's 1.234 into thousands.
				mark = usual
			}
			open := mark == 0 && (formats[i].Disputed || witness.Unproved == ',')
			if mark = cmp.Or(mark, '.'); open || w.mark != 0 && w.mark != mark {
				return fmt.Errorf("cannot append to %s, whose numbers leave in doubt whether %q takes a decimal point or a comma; set the connection's decimal mark", w.file.Label(), c.Name)
			}
			w.mark = mark
		case c.Type.Kind == column.Text && w.fields[i] != noInput:
			format, unproved := witness.Format(), witness.Unproved
			if w.input[w.fields[i]].Spelling.Disputed {
				// Neither side has proved a mark, so nothing says that they differ.
				unproved = 0
			}
			if witness.HoldsNumbers() {
				format.Mark = cmp.Or(format.Mark, usual, unproved)
			}
			w.addGuard(w.fields[i], format)
		}
	}
	return nil
}

// usualComma returns a comma if all columns that show a mark show that one, and else 0. A point may be a version's,
// and where commas separate, one in a value is as likely a list's, so neither says anything for another column.
func (s *syntax) usualComma(witnesses []column.Witness) byte {
	shown := make([]column.Evidence, len(witnesses))
	for i := range witnesses {
		shown[i].Format = witnesses[i].Format()
	}
	if s.commaSeparated() || column.Consensus(shown).Mark != ',' {
		return 0
	}
	return ','
}

func (w *writer) addGuard(input int, file column.Format) {
	own := w.input[input].Spelling
	if own.Disputed {
		own.Mark = cmp.Or(own.Mark, ',')
	}
	if file.Mark == own.Mark {
		file.Mark = 0
	}
	if file.Order == own.Order {
		file.Order = column.AnyOrder
	}
	if file != (column.Format{}) {
		w.guards = append(w.guards, guard{input: input, own: own, file: file})
	}
}

// checkGuards finds text that would not be read back as the number or date that it is. Text is never respelt.
func (w *writer) checkGuards(in *column.Batch, faults *column.Faults) {
	for _, g := range w.guards {
		v := in.Vectors[g.input]
		for row := range v.Len() {
			if what, setting := g.clash(v.Bytes(row)); what != "" && !v.IsNull(row) {
				faults.Add(row, w.input[g.input].Name, column.BadValue, fmt.Sprintf(
					"%s is text, and the %s above it in %s have another %s; give the column its type in the source, or set the %[4]s of both connections",
					v.Describe(row), what, w.file.Label(), setting))
			}
		}
	}
}

// clash returns what the file's column holds and the setting for its format, if the text is spelt otherwise.
func (g *guard) clash(text []byte) (what, setting string) {
	hasComma := bytes.IndexByte(text, ',') >= 0
	if g.file.Mark != 0 && (hasComma || g.file.Mark == ',' || g.own.Mark == ',') {
		var shown column.Evidence
		shown.ObserveValue(text, column.Decimal)
		mark := cmp.Or(shown.Mark, g.own.Mark)
		if mark == 0 && !hasComma {
			mark = '.'
		}
		if shown.Telling() && mark != 0 && mark != g.file.Mark {
			return "numbers", "decimal mark"
		}
	}
	if g.file.Order != column.AnyOrder {
		var shown column.Evidence
		shown.ObserveValue(text, column.Date)
		if order := cmp.Or(shown.Order, g.own.Order); shown.Telling() && order != column.AnyOrder && order != g.file.Order {
			return "dates", "date order"
		}
	}
	return "", ""
}
