package flatfile

import (
	"bytes"
	"context"
	"slices"

	"sluice/engine/column"
)

// again returns a second table at the first row, where this one still is. A small file is not opened for that.
func (t *table) again() (*table, error) {
	if !t.ended {
		return t.file.open()
	}
	return &table{text: &text{decoded: t.decoded}, layout: t.layout, file: t.file, pending: slices.Clone(t.pending), line: t.line, ended: true}, nil
}

// eachBlock gives see the columns as text, a block at a time, while it returns true. The table stays at its first row.
// The blocks have one size in every run, so that tuning cannot change what is concluded.
func (t *table) eachBlock(ctx context.Context, columns column.Schema, see func(*reader) bool) error {
	second, err := t.again()
	if err != nil {
		return err
	}
	defer second.Close()
	s, err := second.sourceOf(columns, headSize)
	if err != nil {
		return err
	}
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
func (t *table) settleFormats(ctx context.Context, columns column.Schema) ([]column.Format, error) {
	evidence := make([]column.Evidence, len(columns))
	open := false
	for i, c := range columns {
		evidence[i].Format = t.file.format
		open = open || !evidence[i].Settled(c.Type.Kind)
	}
	var err error
	if open {
		err = t.eachBlock(ctx, columns, func(r *reader) bool {
			for i, c := range columns {
				evidence[i].Observe(&r.texts[i], c.Type.Kind)
			}
			return inDoubt(columns, evidence, r.commaSeparated())
		})
	}
	return column.Formats(evidence), err
}

func (s *syntax) commaSeparated() bool { return bytes.HasPrefix(s.separator, []byte{','}) }

func inDoubt(columns column.Schema, evidence []column.Evidence, commaSeparated bool) bool {
	others := column.Consensus(evidence)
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

// findSpellings notes how columns without a type spell numbers and dates, for whatever converts them later: as the connection
// says, else as their own values prove. It reads the file's first block, and a few more while that leaves a doubt.
func (f *File) findSpellings(ctx context.Context, t *table, columns column.Schema) (err error) {
	const mostBlocks = 16
	evidence := make([]column.Evidence, len(columns))
	// One file of a mask says nothing of the others.
	if blocks := 0; f.request.Declared == nil && !f.request.Writing && t.file.path == f.path {
		err = t.eachBlock(ctx, columns, func(r *reader) (doubtful bool) {
			for i := range evidence {
				e, texts := &evidence[i], &r.texts[i]
				for row := 0; row < texts.Len() && (blocks == 0 || e.Doubtful); row++ {
					e.ObserveText(texts.Bytes(row))
				}
				doubtful = doubtful || e.Doubtful && e.Format == column.Format{}
			}
			blocks++
			return doubtful && blocks < mostBlocks
		})
	}
	for i, spelling := range column.Spellings(f.format, evidence) {
		// Where commas separate, one in a value is far more often a list's than a decimal mark.
		spelling.Disputed = spelling.Disputed && !t.commaSeparated()
		columns[i].Spelling = spelling
	}
	return err
}
