package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// addition is the row that is inserted for a missing key: the key's parts, and then the settings' addWith.
type addition struct {
	table   string
	columns column.Schema
	// inputs has the input column for each that follows the key, or -1 if it is always its entry in values.
	inputs []int
	values []string
}

func (l *plan) planAddition(p *flow.Planner) {
	s := l.settings
	a := &addition{table: cmp.Or(s.AddTo, s.Table), columns: slices.Clone(l.keyColumns())}
	switch _, grows := l.dataset.(flow.GrowingDataset); {
	case s.NoMatch != Add:
		return
	case !grows:
		p.Errorf("noMatch", "keys can be added only to a database's table, and %s is not one", l.dataset.Label())
	case s.Range.IsSet():
		p.Errorf("noMatch", "keys cannot be added to a reference with ranges, as a miss does not say which range is missing")
	case a.table == "":
		p.Errorf("addTo", "the reference is a query; choose the table to add keys to")
	case l.positional:
		p.Errorf("order", "keys cannot be added while matches are taken in the query's own order; choose a column to order them by")
	}
	for i, rule := range l.rules {
		a.columns[i].Spelling = rule.Spelling
	}
	for _, with := range s.AddWith {
		added, input := column.Column{Name: with.Target}, p.InputColumn("addWith", with.Input)
		switch {
		case with.Input != "" && with.Value != "":
			p.Errorf("addWith", "%s has both an input column and a value; choose one", with.Target)
		case a.columns.Find(with.Target) >= 0:
			p.Errorf("addWith", "%s is already given a value", with.Target)
		case input >= 0:
			added = l.input[input].Named(with.Target)
		}
		a.columns, a.inputs, a.values = append(a.columns, added), append(a.inputs, input), append(a.values, string(with.Value))
	}
	if l.addition = a; p.Faulty("noMatch") || a.table == "" || len(l.rules) < len(s.Keys) {
		return
	}
	if target, err := p.Connection().Dataset(flow.Request{Selection: flow.Selection{Table: a.table}, Writing: true}); err == nil {
		a.check(p, p.Shape(target))
		// The component's own shape stays that of its reference.
		p.Shape(l.dataset)
	}
}

// check finds what the table would refuse of every row.
func (a *addition) check(p *flow.Planner, shape spec.Shape) {
	keys := len(a.columns) - len(a.inputs)
	for _, c := range a.columns[:keys] {
		p.ColumnOf("addTo", a.table, c.Name)
	}
	for i, c := range a.columns[keys:] {
		position := p.ColumnOf("addWith", a.table, c.Name)
		if position < 0 || shape.Traits[position].Untyped {
			continue
		}
		if t := shape.Columns[position].Type; shape.Traits[position].Computed || shape.Traits[position].Identity {
			p.Mismatchf("addWith", "%s fills its column %s itself", a.table, c.Name)
		} else if !column.Convertible(c.Type, t) {
			p.Mismatchf("addWith", "a value that is %s cannot go into the %s column %s", c.Type, t, c.Name)
		} else if _, err := column.ParseValue(a.values[i], t); err != nil {
			p.Mismatchf("addWith", "the value for %s: %v", c.Name, err)
		}
	}
	for i, traits := range shape.Traits {
		if name := shape.Columns[i].Name; traits.Required && a.columns.Find(name) < 0 {
			p.Mismatchf("addWith", "%s needs a value for %s in each row that is added; give it one", a.table, name)
		}
	}
}

// adding inserts the keys that the reference lacks, and reads them back.
type adding struct {
	*step
	adder flow.Adder
	// search finds rows by the very values that were inserted. It is nil if the database might not.
	search *search
	// added has the answers for the keys that were added, or refused.
	added key.Index
	// These hold the batch of new rows.
	vectors []column.Vector
	encoder *key.Encoder
	faults  column.Faults
}

func (s *step) newAdding(ctx context.Context) (a *adding, err error) {
	a = &adding{step: s, vectors: make([]column.Vector, len(s.addition.columns)), encoder: key.NewEncoder(s.rules)}
	if a.adder, err = s.dataset.(flow.GrowingDataset).Adder(ctx, s.env, s.addition.table, s.addition.columns); err != nil {
		return nil, fmt.Errorf("cannot add keys to %s: %w", s.addition.table, err)
	}
	s.env.Declare(countAdded)
	var declined string
	if a.search, declined, err = s.newSearch(ctx, column.FirstPositions(len(s.rules))); declined != "" {
		s.env.Logf("reads all of %s again after adding keys, because %s", s.dataset.Label(), declined)
	}
	return a, err
}

// withAdded finds keys in the cache, and failing that among those that were added.
type withAdded struct {
	key.Finder
	added *key.Index
}

func (f withAdded) Find(keys *key.Keys, start int) ([][]byte, error) {
	answers, err := f.Finder.Find(keys, start)
	for i, answer := range answers {
		if answer == nil || answer[0] == tagAbsent {
			if entry := f.added.Find(keys, start+i); entry != 0 {
				answers[i] = f.added.Value(entry)
			}
		}
	}
	return answers, err
}

// addMissing adds the keys of a batch that the cache lacks, and returns a finder that has them too.
func (a *adding) addMissing(ctx context.Context, cache key.Finder, p *prober, in *column.Batch) (key.Finder, error) {
	finder := withAdded{cache, &a.added}
	var missing []int32
	var seen key.Index
	err := key.FindEach(finder, p.keys, column.Except(nil, in.Len(), nil), func(row int, answer []byte) error {
		if p.settle(answer, row) != nil || p.keys.Void(row) || seen.Find(p.keys, row) != 0 {
			return nil
		}
		missing = append(missing, int32(row))
		return seen.Put(p.keys, row, nil)
	})
	if err != nil || missing == nil {
		return finder, err
	}
	return finder, a.add(ctx, a.rowsFor(in, p.encoder.Parts(), missing))
}

// rowsFor returns the rows to insert for some of a batch's.
func (a *adding) rowsFor(in *column.Batch, parts []*column.Vector, rows []int32) *column.Batch {
	batch := &column.Batch{Origins: make([]column.Origin, len(rows))}
	for i := range a.vectors {
		v, with := &a.vectors[i], i-len(parts)
		switch batch.Vectors = append(batch.Vectors, v); {
		case with < 0 && a.rules[i].Leeway&key.Trim != 0:
			v.Reset(parts[i].Type)
			for _, row := range rows {
				if v.AppendBytes(key.Trimmed(parts[i].Bytes(int(row)))); parts[i].IsNull(int(row)) {
					v.MarkNull(v.Len() - 1)
				}
			}
		case with < 0:
			v.Gather(parts[i], rows)
		case a.addition.inputs[with] >= 0:
			v.Gather(in.Vectors[a.addition.inputs[with]], rows)
		default:
			for v.Reset(column.Type{}); v.Len() < len(rows); {
				v.AppendString(a.addition.values[with])
			}
		}
	}
	return batch
}

func (a *adding) add(ctx context.Context, rows *column.Batch) error {
	defer func() { a.use.added.Store(a.added.Size()) }()
	a.faults.Reset()
	if err := a.adder.Add(ctx, rows.Vectors, &a.faults, a.settings.OnError == flow.Fail); err != nil {
		return fmt.Errorf("cannot add keys to %s: %w", a.addition.table, err)
	}
	parts := column.FirstPositions(len(a.rules))
	keys, refused := a.encoder.Encode(rows, parts), a.faults.Rows(nil)
	for _, fault := range slices.Backward(a.faults.List) {
		if err := a.added.Put(keys, fault.Row, appendMessage(nil, tagRefused, fault.Message)); err != nil {
			return err
		}
	}
	inserted, by := column.Except(nil, rows.Len(), refused), a.search
	if len(refused) > 0 && a.settings.OnError == flow.Fail {
		// The data flow is about to fail, and those after the first refusal may not have been tried.
		inserted = inserted[:refused[0]]
	}
	if by != nil && by.hasNull(rows.Vectors, inserted) {
		by = nil
	}
	a.env.Count(countAdded, int64(len(inserted)))
	return a.fetch(ctx, by, keys, rows.Vectors, inserted, func(row int, answer []byte) error {
		if answer == nil {
			return fmt.Errorf("%s was added to %s, but %s still has no such row; if the column pads its text, trim the key, and if a filter leaves the row out, set addWith to pass it",
				rows.DescribeAt(row, parts, a.soughtNames), a.addition.table, a.dataset.Label())
		}
		return a.added.Put(keys, row, answer)
	})
}
