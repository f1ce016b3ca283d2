package key

import (
	"io"
	"math"
	"math/bits"

	"sluice/engine/column"
)

// Room is where a table may be kept: memory up to some limit, and then a file.
type Room interface {
	// Hold asks to have so many bytes of memory in all, and reports whether that is allowed.
	Hold(bytes int64) bool
	// File returns a new, empty file, which lasts as long as the room.
	File() (File, error)
}

// File is a temporary file.
type File = interface {
	io.ReaderAt
	io.Writer
	io.Closer
}

// Combine appends the one value that stands for several which have one key. They are in the order they were added.
type Combine func(dst []byte, values [][]byte) []byte

// Builder gathers values by key into a Table. It is for one goroutine at a time.
type Builder struct {
	room    Room
	combine Combine
	pile    pile
	// parts is set once the values have outgrown memory.
	parts   *partitions
	entries []Entry
}

// NewBuilder returns an empty builder.
func NewBuilder(room Room, combine Combine) *Builder { return &Builder{room: room, combine: combine} }

// Expect makes room for about so many keys at once, if that is a small part of what memory allows.
func (b *Builder) Expect(keys int) {
	const bytesPerKey = 128
	if keys > 0 && keys < math.MaxInt32 && b.room.Hold(bytesPerKey*int64(keys)) {
		// An estimate that is a little high should not double the slots.
		b.pile.resize(1 << bits.Len(uint(keys+keys*3/4)))
	}
}

// Add adds the value in each row of a vector of bytes, unless its key is void or wanted, if that is not nil, lacks it.
func (b *Builder) Add(keys *Keys, values *column.Vector, wanted *Index) (err error) {
	if b.parts == nil && !b.pile.fits(b.room, keys.Len(), len(values.Data)) {
		if err := b.moveToDisk(); err != nil {
			return err
		}
	}
	for row := 0; row < keys.Len() && err == nil; row++ {
		if row%FindTogether == 0 && b.pile.count > 0 {
			b.entries = column.Resize(b.entries, min(FindTogether, keys.Len()-row))
			b.pile.guess(keys.hashes[row:][:len(b.entries)], b.entries)
		}
		switch {
		case keys.Void(row) || wanted != nil && wanted.Find(keys, row) == 0:
		case b.parts != nil:
			err = b.parts.add(keys.hashes[row], keys.Bytes(row), values.Bytes(row))
		default:
			err = b.pile.add(keys.hashes[row], keys.Bytes(row), values.Bytes(row))
		}
	}
	return err
}

func (b *Builder) moveToDisk() (err error) {
	if b.parts, err = newPartitions(b.room); err != nil {
		return err
	}
	// Entries lie in the order they were added, which keeps each key's values in theirs.
	for entry := range b.pile.stored() {
		key := b.pile.keyAt(entry)
		if err := b.parts.add(Hash(key), key, b.pile.Value(entry)); err != nil {
			return err
		}
	}
	b.pile.free()
	return nil
}

// Seal returns the table. The builder is not to be used again.
func (b *Builder) Seal() (*Table, error) {
	if b.parts != nil {
		disk, err := b.parts.seal(b.room, b.combine)
		return &Table{disk: disk}, err
	}
	err := b.pile.seal(b.combine)
	return &Table{index: b.pile.Index}, err
}
