package flatfile

import (
	"context"
	"strings"

	"sluice/engine/column"
)

// suggestionBlocks is how many blocks suggested types rest on: 16 MB.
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

// Suggest proposes a type for each of the file's columns.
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
	for i := 0; i < len(files) && s.blocks < suggestionBlocks; i++ {
		if err := s.read(ctx, files[i]); err != nil {
			return Suggestion{}, err
		}
	}
	for i := range s.columns {
		s.columns[i].Type = s.suggesters[i].Type()
	}
	if f.mask != nil {
		// What one file proves must not be imposed on the others.
		return Suggestion{Columns: s.columns}, nil
	}
	return s.withFormats(), nil
}

// read goes over a file twice: for its formats, and then for the types of values in those formats.
func (s *survey) read(ctx context.Context, f *File) error {
	s.evidence = make([]column.Evidence, len(s.columns))
	for i := range s.evidence {
		s.evidence[i].Format = f.format
	}
	passes := []func(i int, texts *column.Vector){
		func(i int, texts *column.Vector) {
			s.evidence[i].Observe(texts, column.Decimal)
			s.evidence[i].Observe(texts, column.Date)
		},
		func(i int, texts *column.Vector) { s.suggesters[i].Observe(texts, s.evidence[i].Format) },
	}
	blocksBefore := s.blocks
	for _, pass := range passes {
		s.blocks = blocksBefore
		err := f.eachBlock(ctx, s.columns, func(r *reader) bool {
			for i := range r.texts {
				pass(i, &r.texts[i])
			}
			if s.blocks++; len(r.names) > 1 {
				s.separator = strings.ReplaceAll(string(r.separator), "\t", tabSpelling)
			}
			return s.blocks < suggestionBlocks
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withFormats returns the typed columns, with the formats that their values proved.
func (s *survey) withFormats() Suggestion {
	suggestion := Suggestion{Columns: s.columns, Separator: s.separator}
	for i, c := range s.columns {
		if !c.Type.Kind.Numeric() {
			s.evidence[i].Mark = 0
		}
		if !c.Type.Kind.Dated() {
			s.evidence[i].Order = column.AnyOrder
		}
	}
	format := consensus(s.evidence)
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
