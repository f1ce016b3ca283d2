package key

import (
	"runtime"
	"slices"
)

// pile is an index that keeps every value of a key until it is sealed.
type pile struct {
	Index
	// repeats has, for each value but a key's first, that first's Entry<<32 and its own.
	repeats     []uint64
	repeatBytes int64
}

func (p *pile) add(hash uint32, key, value []byte) error {
	slot, entry, err := p.place(hash, key, value)
	if err == nil && *slot == 0 {
		*slot, p.count = uint64(hash)<<32|uint64(entry), p.count+1
	} else if err == nil {
		p.repeats, p.repeatBytes = append(p.repeats, uint64(Entry(*slot))<<32|uint64(entry)), p.repeatBytes+int64(len(value))
	}
	return err
}

// peak is the memory that it will take to add some rows and then seal.
func (p *pile) peak(rows int) int64 {
	const perRepeat = 40
	size := p.Size() + p.repeatBytes + perRepeat*int64(len(p.repeats))
	if 2*(p.count+rows) >= len(p.slots) {
		size += 8 * int64(max(2*len(p.slots), 4*rows))
	}
	return size
}

func (p *pile) seal(combine Combine) error {
	slices.Sort(p.repeats)
	var values [][]byte
	var combined []byte
	for rest := p.repeats; len(rest) > 0; {
		first := Entry(rest[0] >> 32)
		for values = append(values[:0], p.Value(first)); len(rest) > 0 && Entry(rest[0]>>32) == first; rest = rest[1:] {
			values = append(values, p.Value(Entry(rest[0])))
		}
		combined = combine(combined[:0], values)
		if _, err := p.put(Hash(p.keyAt(first)), p.keyAt(first), combined); err != nil {
			return err
		}
	}
	p.repeats = nil
	return nil
}

func (p *pile) mostlyRepeats() bool {
	const fewRepeats, fewBytes = 16 << 10, 1 << 20
	return len(p.repeats) > max(p.count, fewRepeats) || p.repeatBytes > max(p.Size()/2, fewBytes)
}

// compact leaves each key with one value so far. combine must take its own results among the values.
func (p *pile) compact(combine Combine) error {
	var compacted pile
	err := p.seal(combine)
	p.each(func(key, value []byte) bool {
		if err == nil {
			err = compacted.add(Hash(key), key, value)
		}
		return err == nil
	})
	*p = compacted
	return err
}

// fits asks for the room to add some rows.
func (p *pile) fits(room Room, rows, bytes int) bool {
	size := p.peak(rows) + int64(bytes)
	// The garbage collector lets the heap grow well past what is in use.
	return size < maxChunks*chunkSize/2 && room.Hold(size+size/2)
}

func (p *pile) free() {
	const worthCollecting = 16 << 20
	large := p.Size() > worthCollecting
	if *p = (pile{}); large {
		runtime.GC()
	}
}
