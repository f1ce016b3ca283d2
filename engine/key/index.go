package key

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"

	"sluice/engine/column"
)

// Index maps keys to byte values. It holds no pointer per entry, so the garbage
// collector never walks it, and it keeps each value beside its key, so a hit
// costs two trips to memory. The zero Index is empty. Any number of goroutines
// may read it while none writes.
type Index struct {
	// slots is an open-addressed table of hash<<32 | Entry, where 0 is free.
	slots []uint64
	count int
	// chunks hold the entries: key length, value length, key, value.
	chunks [][]byte
	size   int64
	// superseded is set once some entry has been replaced by another.
	superseded bool
	// spare has chunks that were emptied.
	spare [][]byte
}

// Entry is the place of a key and its value in an Index. Zero is no entry. Entries rise in the order they were put.
type Entry uint32

const (
	entryAlignment = 4
	entryHeader    = 8
	offsetBits     = 18
	chunkSize      = entryAlignment << offsetBits
	maxChunks      = 1<<(32-offsetBits) - 1
	firstSlots     = 64
)

// ErrFull is returned once an index holds about 16 GB.
var ErrFull = errors.New("more than 16 GB of keys and values cannot be cached")

// Len is the number of keys.
func (x *Index) Len() int { return x.count }

// Size is the bytes of memory in use.
func (x *Index) Size() int64 { return x.size + 8*int64(len(x.slots)) }

// Reset empties the index.
func (x *Index) Reset() { *x = Index{} }

// Clear is Reset, but keeps the memory.
func (x *Index) Clear() {
	clear(x.slots)
	*x = Index{slots: x.slots, spare: append(x.spare, x.chunks...)}
}

func (x *Index) bytesAt(e Entry) []byte {
	return x.chunks[e>>offsetBits-1][e&(1<<offsetBits-1)*entryAlignment:]
}

func (x *Index) keyAt(e Entry) []byte {
	entry := x.bytesAt(e)
	return entry[entryHeader:][:binary.LittleEndian.Uint32(entry)]
}

// Value returns an entry's value. Whoever may write the index may change it in place, until the next is put.
func (x *Index) Value(e Entry) []byte {
	entry := x.bytesAt(e)
	return entry[entryHeader+int(binary.LittleEndian.Uint32(entry)):][:binary.LittleEndian.Uint32(entry[4:])]
}

// home is where the search for a hash starts. Using its high bits keeps the slots in order when the table grows.
func (x *Index) home(hash uint32) int { return int(uint64(hash) * uint64(len(x.slots)) >> 32) }

// slotOf returns the slot that holds a key, or the free one where it belongs.
func (x *Index) slotOf(hash uint32, wanted []byte) *uint64 {
	for i := x.home(hash); ; i = (i + 1) & (len(x.slots) - 1) {
		if slot := x.slots[i]; slot == 0 || uint32(slot>>32) == hash && equal(x.keyAt(Entry(slot)), wanted) {
			return &x.slots[i]
		}
	}
}

// Find returns the entry for one key.
func (x *Index) Find(keys *Keys, row int) Entry {
	if x.count == 0 || keys.Void(row) {
		return 0
	}
	return Entry(*x.slotOf(keys.hashes[row], keys.Bytes(row)))
}

// FindTogether is how many keys are best looked up at once: enough for their
// cache misses to overlap, and few enough for what they load to stay close.
const FindTogether = 128

// FitsInCache is the size up to which an index stays in the processor's cache, so that loading ahead only costs time.
const FitsInCache = 256 << 10

// FindMany returns the entries for up to FindTogether keys from row start, in dst's memory.
func (x *Index) FindMany(keys *Keys, start int, dst []Entry) []Entry {
	dst = column.Resize(dst, min(FindTogether, keys.Len()-start))
	x.guess(keys.hashes[start:][:len(dst)], dst)
	for i, entry := range dst {
		if entry != 0 && (keys.Void(start+i) || !equal(x.keyAt(entry), keys.Bytes(start+i))) {
			dst[i] = x.Find(keys, start+i)
		}
	}
	return dst
}

// equal is bytes.Equal, without a call for the commonest lengths.
func equal(a, b []byte) bool {
	if n, load := len(a), binary.LittleEndian; n == len(b) && n >= 8 && n <= 16 {
		return (load.Uint64(a)^load.Uint64(b))|(load.Uint64(a[n-8:])^load.Uint64(b[n-8:])) == 0
	}
	return bytes.Equal(a, b)
}

// guess finds the first entry with each hash, which nearly always has its key, and brings it into the processor's cache.
// Its loops are short and their loads independent, so that the cache misses run side by side.
// It returns a sum only to keep the compiler from dropping those loads.
//
//go:noinline
func (x *Index) guess(hashes []uint32, entries []Entry) (sum byte) { //nolint:unparam // See above.
	if clear(entries); x.count == 0 {
		return 0
	}
	slots, mask, large := x.slots, len(x.slots)-1, x.Size() > FitsInCache
	for i := 0; large && i < len(hashes); i++ {
		sum += byte(slots[x.home(hashes[i])])
	}
	for i, hash := range hashes {
		at := x.home(hash)
		for uint32(slots[at]>>32) != hash && slots[at] != 0 {
			at = (at + 1) & mask
		}
		entries[i] = Entry(slots[at])
	}
	for i := 0; large && i < len(entries); i++ {
		entry := x.bytesAt(max(entries[i], 1<<offsetBits))
		sum += entry[0] + entry[min(len(entry)-1, 36)]
	}
	return sum
}

// Put makes value the value of the row's key, which must not be void.
func (x *Index) Put(keys *Keys, row int, value []byte) error {
	_, err := x.Insert(keys, row, value)
	return err
}

// Insert is Put, and returns the entry.
func (x *Index) Insert(keys *Keys, row int, value []byte) (Entry, error) {
	return x.put(keys.hashes[row], keys.Bytes(row), value)
}

func (x *Index) put(hash uint32, key, value []byte) (Entry, error) {
	slot, entry, err := x.place(hash, key, value)
	if err != nil {
		return 0, err
	}
	if *slot == 0 {
		x.count++
	} else {
		x.superseded = true
	}
	*slot = uint64(hash)<<32 | uint64(entry)
	return entry, nil
}

// place stores a key and value, and finds the key's slot without filling it.
func (x *Index) place(hash uint32, key, value []byte) (*uint64, Entry, error) {
	if 2*x.count >= len(x.slots) {
		x.resize(max(2*len(x.slots), firstSlots))
	}
	entry, err := x.store(key, value)
	return x.slotOf(hash, key), entry, err
}

func entrySize(key, value []byte) int {
	return (entryHeader + len(key) + len(value) + entryAlignment - 1) &^ (entryAlignment - 1)
}

// stored yields every entry in the order of storing, those that no slot points at too.
func (x *Index) stored() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i, chunk := range x.chunks {
			for at := 0; at < len(chunk); {
				entry := Entry((i+1)<<offsetBits | at/entryAlignment)
				if at += entrySize(x.keyAt(entry), x.Value(entry)); !yield(entry) {
					return
				}
			}
		}
	}
}

func (x *Index) each(see func(key, value []byte) bool) {
	for entry := range x.stored() {
		key := x.keyAt(entry)
		if (!x.superseded || Entry(*x.slotOf(Hash(key), key)) == entry) && !see(key, x.Value(entry)) {
			return
		}
	}
}

func (x *Index) store(key, value []byte) (Entry, error) {
	size := entrySize(key, value)
	last := len(x.chunks) - 1
	if last < 0 || len(x.chunks[last])+size > chunkSize {
		if last++; last == maxChunks {
			return 0, ErrFull
		}
		x.chunks = append(x.chunks, x.newChunk())
	}
	chunk := x.chunks[last]
	start := len(chunk)
	chunk = binary.LittleEndian.AppendUint64(chunk, uint64(len(key))|uint64(len(value))<<32)
	chunk = append(append(chunk, key...), value...)
	x.chunks[last] = append(chunk, make([]byte, start+size-len(chunk))...)
	x.size += int64(size)
	return Entry((last+1)<<offsetBits | start/entryAlignment), nil
}

func (x *Index) newChunk() []byte {
	// A large index takes its chunks from slabs that can have huge pages.
	const slabChunks = 8
	if len(x.spare) == 0 && len(x.chunks) >= slabChunks/2 {
		slab := make([]byte, slabChunks*chunkSize)
		column.AdviseHugePages(slab)
		for end := len(slab); end > 0; end -= chunkSize {
			x.spare = append(x.spare, slab[end-chunkSize:end:end])
		}
	}
	if last := len(x.spare) - 1; last >= 0 {
		chunk := x.spare[last][:0]
		x.spare = x.spare[:last]
		return chunk
	}
	// The first chunk starts empty and grows, which keeps small indexes small.
	return make([]byte, 0, min(len(x.chunks), 1)*chunkSize)
}

func (x *Index) resize(slots int) {
	old := x.slots
	x.slots = make([]uint64, slots)
	column.AdviseHugePages(x.slots)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := x.home(uint32(slot >> 32))
		for x.slots[i] != 0 {
			i = (i + 1) & (len(x.slots) - 1)
		}
		x.slots[i] = slot
	}
}
