package lookup

import (
	"bytes"
	"slices"

	"sluice/engine/column"
	"sluice/engine/key"
	"sluice/engine/spill"
)

// reference is some or all of the reference's rows, by key.
type reference struct {
	table *key.Table
	// withNull has keys that match nothing for their NULLs, as they would be if NULLs matched. The value is nil if their rows disagree.
	withNull map[string][]byte
	// partial is set if it lacks some rows.
	partial bool
	room    *spill.Room
}

// gatherer builds a reference from prepared batches, one at a time.
type gatherer struct {
	*plan
	reference
	builder *key.Builder
	// wanted, if set, has the only keys to keep.
	wanted    *key.Index
	nullEqual *key.Encoder
	rows      int64
}

// newGatherer returns a gatherer whose room the caller must close.
func (s *step) newGatherer(wanted *key.Index) *gatherer {
	room := s.env.Budget().NewRoom()
	return &gatherer{
		plan: s.plan, reference: reference{room: room, withNull: map[string][]byte{}},
		builder: key.NewBuilder(room, s.newCombiner()), wanted: wanted, nullEqual: key.NewEncoder(s.rulesWithNulls()),
	}
}

func (l *plan) rulesWithNulls() []key.Rule {
	rules := slices.Clone(l.rules)
	for i := range rules {
		rules[i].NullEqual = true
	}
	return rules
}

func (g *gatherer) add(ld *loader, batch *column.Batch, faults *column.Faults) error {
	g.rows += int64(batch.Len())
	if g.wanted == nil && slices.ContainsFunc(batch.Vectors[:len(g.rules)], func(v *column.Vector) bool { return len(v.Nulls) > 0 }) {
		g.noteNullKeys(ld, batch, faults)
	}
	return g.builder.Add(ld.keys, &ld.rows, g.wanted)
}

func (g *gatherer) noteNullKeys(ld *loader, batch *column.Batch, faults *column.Faults) {
	keys := g.nullEqual.Encode(batch, ld.parts)
	for _, fault := range faults.List {
		if g.hasKeyFault(fault) {
			keys.MakeVoid(fault.Row)
		}
	}
	for i := 0; i < batch.Len() && len(g.withNull) < smallReference; i++ {
		if !ld.keys.Void(i) || keys.Void(i) || ld.rows.Bytes(i)[0] == tagSpoilt {
			continue
		}
		content := g.readRow(ld.rows.Bytes(i)).content
		if held, seen := g.withNull[string(keys.Bytes(i))]; !seen {
			g.withNull[string(keys.Bytes(i))] = bytes.Clone(content)
		} else if !bytes.Equal(held, content) {
			g.withNull[string(keys.Bytes(i))] = nil
		}
	}
}

// taking returns what adds each batch that a fetcher gives.
func (g *gatherer) taking(ld *loader) func(*column.Batch, *column.Faults) error {
	return func(batch *column.Batch, faults *column.Faults) error {
		if err := ld.prepare(batch, faults); err != nil {
			return err
		}
		return g.add(ld, batch, faults)
	}
}

func (g *gatherer) seal() (sealed *reference, err error) {
	g.table, err = g.builder.Seal()
	kept := g.reference
	return &kept, err
}
