package lookup

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"sluice/engine/column"
	"sluice/engine/key"
)

// How much of a reference is searched to explain misses.
const (
	mostCompared = 5_000_000
	// mostCrossChecked is how many keys are compared with each other, to see whether a rule would make two equal.
	mostCrossChecked = 1_000_000
	// mostRespelt is how many keys a database is asked for in other spellings.
	mostRespelt = 500
	// mostNeighbours is how many keys are kept of those that one miss is like.
	mostNeighbours = 8
)

// likeness reduces keys to forms that are equal if the keys are alike in some way, reusing its memory.
type likeness struct {
	rules      []key.Rule
	normalizer key.Normalizer
	parts      [][]byte
	form       []byte
}

func newLikeness(rules []key.Rule) *likeness {
	return &likeness{rules: rules, parts: make([][]byte, len(rules))}
}

// split returns a key's parts, in memory of their own.
func (k *likeness) split(encoded []byte) [][]byte {
	parts := make([][]byte, len(k.rules))
	key.Split(k.rules, encoded, parts)
	return parts
}

// formOf returns a key with more leeway for each part, and without one part, or with all if that is -1.
func (k *likeness) formOf(encoded []byte, leeway func(part int) key.Leeway, without int) []byte {
	key.Split(k.rules, encoded, k.parts)
	k.form = append(k.form[:0], byte(without))
	for i, part := range k.parts {
		start := len(k.form)
		switch {
		case i == without || part == nil:
			k.form = packed.AppendUint32(k.form, noRow)
			continue
		case k.rules[i].Type.Kind == column.Text:
			k.form = k.normalizer.Append(k.form, part, k.rules[i].Leeway|leeway(i))
		default:
			k.form = append(k.form, part...)
		}
		k.form = packed.AppendUint32(k.form, uint32(len(k.form)-start))
	}
	return k.form
}

func anyLeeway(int) key.Leeway { return key.AllLeeway }

func noLeeway(int) key.Leeway { return 0 }

// forms calls see with each form of a key that a near match is sought by: with any spelling, and then, if it has several parts, without each.
func (k *likeness) forms(encoded []byte, see func(form []byte)) {
	see(k.formOf(encoded, anyLeeway, -1))
	for part := 0; len(k.rules) > 1 && part < len(k.rules); part++ {
		see(k.formOf(encoded, noLeeway, part))
	}
}

// neighbours has, for each form of the keys that missed, the lowest of the reference's keys that have it too.
type neighbours map[string][][]byte

// seek fills in the neighbours, and reports whether it saw every key.
func (n neighbours) seek(in *reference, like *likeness) (complete bool, err error) {
	seen := 0
	var current []byte
	// Nearly every key is like none, which a bit that fits the processor's cache tells sooner than the map.
	var sought [1 << 13]uint64
	bitFor := func(form []byte) (*uint64, uint64) {
		hash := key.Hash(form)
		return &sought[hash>>19], 1 << (hash % 64)
	}
	for form := range n {
		word, bit := bitFor([]byte(form))
		*word |= bit
	}
	keep := func(form []byte) {
		if word, bit := bitFor(form); *word&bit == 0 {
			return
		}
		held, wanted := n[string(form)]
		if !wanted || len(held) == mostNeighbours && bytes.Compare(current, held[len(held)-1]) > 0 {
			return
		}
		at, _ := slices.BinarySearchFunc(held, current, bytes.Compare)
		held = slices.Insert(held, at, append([]byte{}, current...))
		n[string(form)] = held[:min(len(held), mostNeighbours)]
	}
	err = in.table.Each(func(encoded, _ []byte) bool {
		current = encoded
		like.forms(encoded, keep)
		seen++
		return seen < mostCompared
	})
	return seen < mostCompared && !in.partial, err
}

// referenceNear returns the whole reference if it has been read. Otherwise it fetches its first rows, and if there
// are more, those with some keys in their likeliest other spellings.
func (s *step) referenceNear(ctx context.Context, keys *key.Keys, parts []*column.Vector) (*reference, error) {
	if full := s.full.Load(); full != nil {
		return full, nil
	}
	by := s.fetching.search
	g, err := s.head(ctx, by)
	if err == nil && g.partial {
		respelt := respell(keys, parts, s.span != nil)
		for some := range slices.Chunk(column.Except(nil, respelt[0].Len(), nil), by.MaxKeys()) {
			// A search by only some parts of the key may bring much of the table each time.
			if g.rows > mostCrossChecked {
				break
			}
			if err := by.gather(ctx, respelt, some, g); err != nil {
				return nil, err
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return g.seal()
}

// respell returns the first keys in other spellings. A key with a range may have missed though it is there, so then all come as they are too.
func respell(keys *key.Keys, parts []*column.Vector, ranged bool) []*column.Vector {
	var normalizer key.Normalizer
	spellings := []func([]byte) []byte{
		func(text []byte) []byte { return text },
		key.Trimmed,
		func(text []byte) []byte { return bytes.ToUpper(key.Trimmed(text)) },
		func(text []byte) []byte { return bytes.ToLower(key.Trimmed(text)) },
		func(text []byte) []byte { return cases.Title(language.Und).Bytes(key.Trimmed(text)) },
		func(text []byte) []byte { return normalizer.Append(nil, text, key.Trim|key.IgnoreAccents) },
		func(text []byte) []byte { return normalizer.Append(nil, text, key.Trim|key.IgnoreLeadingZeros) },
	}
	for _, zeros := range []string{"0", "00", "000", "0000"} {
		spellings = append(spellings, func(text []byte) []byte { return append([]byte(zeros), key.Trimmed(text)...) })
	}
	var rows []int32
	var ways []func([]byte) []byte
	for row := range keys.Len() {
		if row == mostRespelt && !ranged {
			break
		} else if row == mostRespelt {
			spellings = spellings[:1]
		}
		for i := 0; i < len(spellings) && !keys.Void(row); i++ {
			rows, ways = append(rows, int32(row)), append(ways, spellings[i])
		}
	}
	respelt := make([]*column.Vector, len(parts))
	for i, part := range parts {
		if respelt[i] = (&column.Vector{Type: part.Type}); part.Type.Kind != column.Text {
			respelt[i].Gather(part, rows)
			continue
		}
		for at, row := range rows {
			respelt[i].AppendBytes(ways[at](part.Bytes(int(row))))
		}
	}
	return respelt
}
