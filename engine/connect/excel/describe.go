package excel

import (
	"bytes"
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// Describe implements spec.Subject. Unless the types are declared it looks at every
// row, because a type guessed from the first few would fail on the odd cell further down.
func (d *dataset) Describe(ctx context.Context) (spec.Shape, error) {
	t, err := d.open(scope.From(ctx))
	if err != nil {
		return spec.Shape{}, err
	}
	defer t.Close()
	tallies := make([]tally, len(t.names))
	undecided := d.declared(t.names)
	for r := new(row); ; {
		if err := ctx.Err(); err != nil {
			return spec.Shape{}, err
		}
		if more, err := t.next(r); err != nil {
			return spec.Shape{}, err
		} else if !more {
			break
		}
		for _, c := range r.cells {
			if i := c.column - t.left; i >= 0 && i < len(tallies) {
				tallies[i].add(c.kind, r.text(c))
			}
		}
		if undecided != nil {
			if undecided = slices.DeleteFunc(undecided, func(c declaration) bool { return tallies[c.position].suits(c.as) }); len(undecided) == 0 {
				break
			}
		}
	}
	return spec.Shape{Columns: d.fittingColumns(t.names, tallies)}, nil
}

func (d *dataset) fittingColumns(names []string, tallies []tally) column.Schema {
	evidence := make([]column.Evidence, len(tallies))
	for i := range tallies {
		evidence[i] = tallies[i].texts
	}
	columns := make(column.Schema, len(names))
	for i, spelling := range column.Spellings(d.textFormat(), evidence) {
		t := &tallies[i]
		columns[i] = column.Column{Name: names[i], Type: t.fittingType(), Guess: column.GuessFrom(t.kinds != 0)}
		// True numbers among the text are spelt with a point. True dates read the same in any order.
		if numbers := (column.Format{Mark: '.', Order: spelling.Order}); t.places > 0 && t.texts.Telling() {
			spelling = spelling.MixedWith(numbers)
		} else if t.places > 0 {
			spelling = numbers
		}
		if t.kinds&(1<<textCell) != 0 {
			columns[i].Spelling = spelling
		}
	}
	return columns
}

// declaration is the type that a column of the table will be read as.
type declaration struct {
	position int
	as       column.Type
}

// declared returns nil if any column's type is left to its cells.
func (d *dataset) declared(names []string) (declarations []declaration) {
	for i, as := range d.request.Declared {
		if position := column.FindName(names, d.request.Expected[i]); position >= 0 {
			declarations = append(declarations, declaration{position, as})
		}
	}
	return declarations
}

// tally is what the cells of one column have held.
type tally struct {
	// kinds has a bit for each cellKind.
	kinds uint
	// whole and places are the most digits before and after the point, and digits the most that count.
	whole, places, digits int
	hasExponent           bool
	texts                 column.Evidence
}

func (t *tally) add(kind cellKind, text []byte) {
	if len(text) == 0 || kind >= errorCell {
		return
	}
	if t.kinds |= 1 << kind; kind == textCell {
		t.texts.ObserveText(text)
	} else if kind == numberCell {
		whole, fraction, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("."))
		t.whole, t.places = max(t.whole, len(whole)), max(t.places, len(fraction))
		t.hasExponent = t.hasExponent || bytes.IndexByte(text, 'e') >= 0
		if len(text) > excelDigits {
			t.digits = max(t.digits, significantDigits(text))
		}
	}
}

// suits reports whether the column can be converted to the type whatever its other cells
// hold. They can only widen it within numbers or dates, or make it text.
func (t *tally) suits(as column.Type) bool {
	return as.Kind == column.Text || t.kinds != 0 && column.Convertible(t.fittingType(), as)
}

// fittingType returns the type that holds all the cells. Only text holds a mixture.
func (t *tally) fittingType() column.Type {
	switch t.kinds {
	case 1 << numberCell:
		return t.numberType()
	case 1 << boolCell:
		return column.Of(column.Bool)
	case 1 << timeCell:
		return column.Of(column.Time)
	case 1 << dateCell:
		return column.Of(column.Date)
	case 1 << dateTimeCell, 1<<dateTimeCell | 1<<dateCell:
		return column.Of(column.DateTime)
	}
	return column.Of(column.Text)
}

func (t *tally) numberType() column.Type {
	// Numbers with more places than amounts and rates have are the results of division.
	const precision, mostPlaces = 18, 6
	switch {
	case t.hasExponent || t.places > mostPlaces || t.whole+t.places > precision:
	case t.places == 0:
		return column.Of(column.Int)
	default:
		return column.Type{Kind: column.Decimal, Precision: precision, Scale: uint8(t.places)}
	}
	if t.digits > excelDigits {
		return column.Of(column.Text)
	}
	return column.Of(column.Float)
}
