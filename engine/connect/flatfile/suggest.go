package flatfile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sluice/engine/column"
)

// suggestionBlocks is how many blocks suggested types rest on: 16 MB. The rest is only searched for codes among numbers.
const suggestionBlocks = 64

// Suggestion is what the start of a file shows about it.
type Suggestion struct {
	Columns column.Schema
	// Separator, DecimalMark and DateOrder are spelt as settings, and empty unless the file proved them.
	Separator, DecimalMark, DateOrder string
}

// survey gathers what the first blocks of some files show about their columns.
type survey struct {
	columns    column.Schema
	suggesters []column.Suggester
	blocks     int
	// evidence and separator are those of the latest file.
	evidence  []column.Evidence
	separator string
}

// Suggest proposes a type for each of the file's columns. It fails on text that it cannot read: types that
// rest only on the rows above would lose the leading zeros of those below, once the user has mended the cause.
func (f *File) Suggest(ctx context.Context) (Suggestion, error) {
	shape, err := f.Describe(ctx)
	if err != nil {
		return Suggestion{}, err
	}
	files, err := f.matches()
	if err != nil {
		return Suggestion{}, err
	}
	s := survey{columns: shape.Columns, suggesters: make([]column.Suggester, len(shape.Columns))}
	for i := 0; i < len(files) && s.goesOn(); i++ {
		if err := s.read(ctx, files[i]); err != nil {
			return Suggestion{}, err
		}
	}
	for i, c := range s.columns {
		s.columns[i] = column.Column{Name: c.Name, Type: s.suggesters[i].Type()}
	}
	if f.mask != nil {
		// What one file proves must not be imposed on the others.
		return Suggestion{Columns: s.columns}, nil
	}
	return s.withFormats(), nil
}

// read goes over a file twice: for its formats, and then for the types of values in those formats.
func (s *survey) read(ctx context.Context, f *File) error {
	t, err := f.open()
	if err != nil {
		return err
	}
	defer t.Close()
	if len(t.names) > 1 {
		s.separator = strings.ReplaceAll(string(t.separator), "\t", tabSpelling)
	}
	others, err := s.gatherEvidence(ctx, t)
	if err != nil {
		return err
	}
	missed, err := t.eachBlock(ctx, s.columns, func(r *reader) bool {
		s.blocks++
		for i := range r.texts {
			if format := s.evidence[i].Or(others); s.blocks <= suggestionBlocks {
				s.suggesters[i].Observe(&r.texts[i], format)
			} else {
				s.suggesters[i].ObserveCodes(&r.texts[i])
			}
		}
		return s.goesOn()
	})
	if err = cmp.Or(err, missed.rest); err != nil || !missed.rows {
		return err
	}
	return s.searchMisfits(ctx, t)
}

// searchMisfits looks for codes in rows of too few or too many fields, as they are read once the user allows them.
func (s *survey) searchMisfits(ctx context.Context, t *table) error {
	lenient, settings := *t.file, *t.file.settings
	settings.PadShortRows, settings.KeepLongRows, lenient.settings = "true", "true", &settings
	lenient.ruler, _ = newRuler(&settings)
	t.file = &lenient
	_, err := t.eachBlock(ctx, s.columns, func(r *reader) bool {
		for i := range r.texts {
			s.suggesters[i].ObserveCodes(&r.texts[i])
		}
		return s.hasNumbers()
	})
	return err
}

// goesOn reports whether more rows can change the suggestion.
func (s *survey) goesOn() bool { return s.blocks < suggestionBlocks || s.hasNumbers() }

func (s *survey) hasNumbers() bool {
	return slices.ContainsFunc(s.suggesters, func(each column.Suggester) bool { return each.Type().Kind.Numeric() })
}

// gatherEvidence finds what each column proves, and returns what those of numbers and dates agree on.
func (s *survey) gatherEvidence(ctx context.Context, t *table) (column.Format, error) {
	s.evidence = slices.Repeat([]column.Evidence{{Format: t.file.format}}, len(s.columns))
	trials, blocks := make([]column.Suggester, len(s.columns)), s.blocks
	_, err := t.eachBlock(ctx, s.columns, func(r *reader) bool {
		for i := range r.texts {
			s.evidence[i].Observe(&r.texts[i], column.Decimal)
			s.evidence[i].Observe(&r.texts[i], column.Date)
			if blocks == s.blocks {
				trials[i].Observe(&r.texts[i], s.evidence[i].Format)
			}
		}
		blocks++
		return blocks < suggestionBlocks
	})
	return proved(s.evidence, trials), err
}

// proved returns the format that the columns agree on. A note that happens to read 1,5 has no say.
func proved(evidence []column.Evidence, suggesters []column.Suggester) column.Format {
	evidence = slices.Clone(evidence)
	for i := range evidence {
		kind := suggesters[i].Type().Kind
		if !kind.Numeric() {
			evidence[i].Mark = 0
		}
		if !kind.Dated() {
			evidence[i].Order = column.AnyOrder
		}
	}
	return column.Consensus(evidence)
}

// withFormats returns the typed columns, with the formats that their values proved.
func (s *survey) withFormats() Suggestion {
	suggestion := Suggestion{Columns: s.columns, Separator: s.separator}
	format := proved(s.evidence, s.suggesters)
	if format.Mark != 0 {
		suggestion.DecimalMark = string(format.Mark)
	}
	for name, order := range column.DateOrders {
		if order == format.Order {
			suggestion.DateOrder = name
		}
	}
	return suggestion
}
