package aggregate

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spill"
)

// table holds groups in memory. A group's value in the index is its measures' states and
// then its first row's keys, packed, so that finding a group also fetches all that is updated.
type table struct {
	*layout
	index key.Index
	// groups has them in the order they were first seen.
	groups []key.Entry
	// full is set once the table takes no more groups.
	full bool
	// ranker is nil unless a measure has a ranking.
	ranker *ranker

	packer       spill.Packer
	value        []byte
	entries      []key.Entry
	hits, valued []hit
	strangers    []int32
}

func newTable(env *flow.Env, l *layout) *table {
	t := &table{layout: l, value: make([]byte, l.stateSize)}
	if slices.ContainsFunc(l.measures, func(m measure) bool { return m.ranking != nil }) {
		t.ranker = newRanker(env.Budget(), env.Each)
		env.Defer(t.ranker.sorted.Close)
	}
	return t
}

// size is the bytes of memory that the groups take.
func (t *table) size() int64 { return t.index.Size() + groupBytes*int64(cap(t.groups)) }

// add takes in a batch of the used columns. A new group keeps its row of firsts, which starts with the keys.
// It returns the rows whose groups it has no room for, valid until the next call.
func (t *table) add(ctx context.Context, rows *column.Batch, keys *key.Keys, firsts *column.Batch) ([]int32, error) {
	t.packer.Use(firsts)
	t.strangers = t.strangers[:0]
	for start := 0; start < rows.Len(); start += len(t.entries) {
		if err := t.locate(keys, start); err != nil {
			return nil, err
		}
		if err := t.update(rows); err != nil {
			return nil, err
		}
	}
	if t.ranker == nil {
		return t.strangers, nil
	}
	return t.strangers, t.ranker.flush(ctx)
}

// locate finds or makes the groups of some rows from start on, which become the hits.
func (t *table) locate(keys *key.Keys, start int) (err error) {
	t.entries = t.index.FindMany(keys, start, t.entries)
	for i, entry := range t.entries {
		if entry == 0 && !t.full {
			if t.entries[i], err = t.insert(keys, start+i); err != nil {
				return err
			}
		}
	}
	// Values are only looked at now, since an insert may move them.
	hits := t.hits[:0]
	for i, entry := range t.entries {
		if entry == 0 {
			t.strangers = append(t.strangers, int32(start+i))
		} else {
			hits = append(hits, hit{t.index.Value(entry), entry, int32(start + i)})
		}
	}
	if t.hits = hits; t.stateSize > 0 && t.index.Size() > key.FitsInCache {
		touch(hits, t.stateSize)
	}
	return nil
}

// touch fetches the states into the processor's cache, in a loop so short that the waits overlap.
// It returns a sum only to keep the compiler from dropping its loads.
//
//go:noinline
func touch(hits []hit, size int) (sum byte) {
	for i := range hits {
		sum += hits[i].state[size/2] + hits[i].state[size-1]
	}
	return sum
}

// insert returns a row's group, which it makes unless a row just before has.
func (t *table) insert(keys *key.Keys, row int) (key.Entry, error) {
	if entry := t.index.Find(keys, row); entry != 0 {
		return entry, nil
	}
	t.value = t.packer.Append(t.value[:t.stateSize], row)
	entry, err := t.index.Insert(keys, row, t.value)
	t.groups = append(t.groups, entry)
	return entry, err
}

func (t *table) update(rows *column.Batch) error {
	for number := range t.measures {
		m, hits := &t.measures[number], t.hits
		var v *column.Vector
		if m.input >= 0 {
			if v = rows.Vectors[m.input]; len(v.Nulls) > 0 {
				t.valued = slices.DeleteFunc(append(t.valued[:0], hits...), func(h hit) bool { return v.IsNull(int(h.row)) })
				hits = t.valued
			}
		}
		if m.total != nil {
			m.total.add(hits, m.offset, v)
		} else if err := t.ranker.see(hits, number, m, v); err != nil {
			return err
		}
	}
	return nil
}

// seal ends the adding, after which the groups can be read, once and in order.
func (t *table) seal(ctx context.Context) error {
	if t.ranker == nil {
		return nil
	}
	return t.ranker.sorted.Sort(ctx)
}

// reset empties a table that has been read, keeping its memory.
func (t *table) reset() {
	t.index.Clear()
	if t.groups = t.groups[:0]; t.ranker != nil {
		t.ranker.reset()
	}
}
