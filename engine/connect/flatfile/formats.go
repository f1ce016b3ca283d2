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

// unseen is what a look ahead could not read. A run leaves that to the real reading, which reports the earliest fault.
type unseen struct {
	// rest is the fault in the text that ended the look.
	rest error
	// rows is set if some did not have the file's shape, and so showed no values.
	rows bool
}

// eachBlock gives see the columns as text, a block at a time, while it returns true. The table stays at its first row.
// The blocks have one size in every run, so that tuning cannot change what is concluded.
func (t *table) eachBlock(ctx context.Context, columns column.Schema, see func(*reader) bool) (missed unseen, err error) {
	second, err := t.again()
	if err != nil {
		return missed, err
	}
	defer second.Close()
	s, err := second.sourceOf(columns, headSize)
	if err != nil {
		return missed, err
	}
	var faults column.Faults
	r := newReader(len(columns))
	for r.source = s; ctx.Err() == nil && missed.rest == nil; faults.Reset() {
		var more bool
		if more, missed.rest = r.fetch(); !more {
			break
		}
		_, missed.rest = r.tokenize(&faults)
		if missed.rows = missed.rows || len(faults.List) > 0; !see(r) {
			break
		}
	}
	return missed, ctx.Err()
}

// settleFormats returns how each column spells its numbers or dates: as the connection says, else as its own values prove,
// else as the other columns' do. It reads the file's first block, and on only while that leaves a doubt.
// It also returns a witness for each field. Only for an append have they seen all of the first block.
func (t *table) settleFormats(ctx context.Context, columns column.Schema) (_ []column.Format, _ []column.Witness, err error) {
	evidence, witnesses := make([]column.Evidence, len(columns)), make([]column.Witness, len(t.names))
	first, writing, open := true, t.file.request.Writing, false
	for i, c := range columns {
		evidence[i].Format = t.file.format
		open = open || !evidence[i].Settled(c.Type.Kind)
	}
	if open || writing {
		_, err = t.eachBlock(ctx, columns, func(r *reader) bool {
			for i, c := range columns {
				evidence[i].Observe(&r.texts[i], c.Type.Kind)
			}
			doubts, all := t.doubts(columns, evidence, witnesses), first && writing
			if all || doubts.mark || first && doubts.someMarkOpen {
				r.showTo(witnesses, column.Decimal, !all)
			}
			if all || doubts.order {
				r.showTo(witnesses, column.Date, false)
			}
			doubts, first = t.doubts(columns, evidence, witnesses), false
			return doubts.mark || doubts.order || doubts.noDates
		})
	}
	return column.Formats(evidence, witnesses), witnesses, err
}

// showTo gives each field's values to its witness. It may leave out the fields that have no comma in this block.
func (r *reader) showTo(witnesses []column.Witness, kind column.Kind, onlyCommas bool) {
	needed := byte(',')
	if r.commaSeparated() && len(r.separator) == 1 && !r.file.settings.KeepLongRows.On() {
		needed = r.quote
	}
	if onlyCommas && bytes.IndexByte(r.block.data[:r.block.end], needed) < 0 {
		return
	}
	var texts column.Vector
	for field := range witnesses {
		r.pickField(&texts, field)
		wanted := !onlyCommas
		for row := 0; row < texts.Len() && !wanted; row++ {
			wanted = bytes.IndexByte(texts.Bytes(row), ',') >= 0
		}
		for row := 0; row < texts.Len() && wanted; row++ {
			witnesses[field].Observe(texts.Bytes(row), kind)
		}
	}
}

func (s *syntax) commaSeparated() bool { return bytes.HasPrefix(s.separator, []byte{','}) }

// doubts is what the columns that have proved no format leave open.
type doubts struct {
	// mark and order are set if a value may turn on them, and noDates if a column of dates has had no value.
	mark, order, noDates bool
	// someMarkOpen is set if any column of numbers would take its mark from the others.
	someMarkOpen bool
}

func (s *syntax) doubts(columns column.Schema, evidence []column.Evidence, witnesses []column.Witness) (d doubts) {
	for i, format := range column.Formats(evidence, witnesses) {
		switch e, kind := evidence[i], columns[i].Type.Kind; {
		case e.Settled(kind):
		case kind.Numeric():
			// Decimal commas are usual where commas do not separate, and may first show far down.
			mayHaveCommas := kind != column.Int && format.Mark == 0 && (format.Disputed || !s.commaSeparated())
			d.mark, d.someMarkOpen = d.mark || e.Doubtful || mayHaveCommas, d.someMarkOpen || format.Mark != ','
		default:
			d.order, d.noDates = d.order || e.Doubtful, d.noDates || !e.Seen
		}
	}
	return d
}

// findSpellings notes how columns without a type spell numbers and dates, for whatever converts them later: as the connection
// says, else as their own values prove. It reads the file's first block, and a few more while that leaves a doubt.
func (f *File) findSpellings(ctx context.Context, t *table, columns column.Schema) (err error) {
	const mostBlocks = 16
	evidence := make([]column.Evidence, len(columns))
	// One file of a mask says nothing of the others.
	if blocks := 0; f.request.Declared == nil && !f.request.Writing && t.file.path == f.path {
		_, err = t.eachBlock(ctx, columns, func(r *reader) (doubtful bool) {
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
