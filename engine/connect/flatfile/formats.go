package flatfile

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"sluice/engine/column"
)

// eachBlock gives see the columns as text, a block at a time, while it returns true.
// The blocks have one size in every run, so that tuning cannot change what is concluded.
func (f *File) eachBlock(ctx context.Context, columns column.Schema, see func(*reader) bool) error {
	s, err := f.openColumns(columns, headSize)
	if err != nil {
		return err
	}
	defer s.Close()
	var faults column.Faults
	r := newReader(len(columns))
	for r.source = s; ctx.Err() == nil; faults.Reset() {
		// Faults in the text are left for the real reading, which reports the earliest.
		if more, _ := r.fetch(); !more {
			break
		}
		if _, err := r.tokenize(&faults); !see(r) || err != nil {
			break
		}
	}
	return ctx.Err()
}

// settleFormats returns how each column spells its numbers or dates: as the
// connection says, else as its own values prove, else as the other columns' do.
// It reads the file's first block, and on only while that leaves a doubt.
func (f *File) settleFormats(ctx context.Context, columns column.Schema) ([]column.Format, error) {
	evidence := make([]column.Evidence, len(columns))
	open := false
	for i, c := range columns {
		evidence[i].Format = f.format
		open = open || !evidence[i].Settled(c.Type.Kind)
	}
	var err error
	if open {
		err = f.eachBlock(ctx, columns, func(r *reader) bool {
			for i, c := range columns {
				evidence[i].Observe(&r.texts[i], c.Type.Kind)
			}
			return inDoubt(columns, evidence, bytes.HasPrefix(r.separator, []byte{','}))
		})
	}
	formats, others := make([]column.Format, len(columns)), consensus(evidence)
	for i, e := range evidence {
		formats[i] = column.Format{Mark: cmp.Or(e.Mark, others.Mark), Order: cmp.Or(e.Order, others.Order)}
	}
	return formats, err
}

func inDoubt(columns column.Schema, evidence []column.Evidence, commaSeparated bool) bool {
	others := consensus(evidence)
	for i, e := range evidence {
		kind := columns[i].Type.Kind
		// Decimal commas are usual where commas do not separate, and may first show far down.
		mayHaveCommas := kind.Numeric() && kind != column.Int && !commaSeparated && others.Mark == 0
		if !e.Settled(kind) && (e.Doubtful || mayHaveCommas || kind.Dated() && !e.Seen) {
			return true
		}
	}
	return false
}

// consensus returns the parts of a format that some column proves and none contradicts.
func consensus(evidence []column.Evidence) column.Format {
	var marks []byte
	var orders []column.DateOrder
	for _, e := range evidence {
		marks, orders = append(marks, e.Mark), append(orders, e.Order)
	}
	return column.Format{Mark: agreed(marks), Order: agreed(orders)}
}

func agreed[T comparable](votes []T) (none T) {
	if votes = slices.Compact(slices.DeleteFunc(votes, func(vote T) bool { return vote == none })); len(votes) == 1 {
		return votes[0]
	}
	return none
}
