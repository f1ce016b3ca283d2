package key

import (
	"sluice/engine/column"
)

// Table has one value for each key, in memory or on disk. Any number of goroutines may read it.
type Table struct {
	index Index
	disk  *diskTable
}

// Size is the bytes that it takes in memory and on disk.
func (t *Table) Size() (memory, disk int64) {
	if t.disk != nil {
		return t.disk.memory(), t.disk.size()
	}
	return t.index.Size(), 0
}

// Each calls see with every key and its value until that returns false. The order is that of
// adding, unless the table is on disk. What see is given is valid only for the call.
func (t *Table) Each(see func(key, value []byte) bool) error {
	if t.disk != nil {
		return t.disk.each(see)
	}
	t.index.each(see)
	return nil
}

// Get returns the value of a key that Each has given.
func (t *Table) Get(key []byte) ([]byte, error) {
	one := &column.Vector{Type: column.Of(column.Bytes)}
	one.AppendBytes(key)
	values, err := t.NewFinder().Find(&Keys{one, []uint32{Hash(key)}}, 0)
	return values[0], err
}

// Finder looks keys up, for one goroutine.
type Finder interface {
	// Find returns the values for up to FindTogether keys from row start, with nil
	// for those that have none. They are valid until the next call.
	Find(keys *Keys, start int) ([][]byte, error)
}

// FindEach gives found the value, or nil, for each of a rising list of rows.
func FindEach(finder Finder, keys *Keys, rows []int32, found func(row int, value []byte) error) (err error) {
	var values [][]byte
	for i, start := 0, 0; i < len(rows) && err == nil; i++ {
		row := int(rows[i])
		if row >= start+len(values) {
			start = row
			values, err = finder.Find(keys, start)
		}
		if err == nil {
			err = found(row, values[row-start])
		}
	}
	return err
}

// NewFinder returns a finder in the table.
func (t *Table) NewFinder() Finder {
	if t.disk != nil {
		return &diskFinder{table: t.disk}
	}
	return t.index.NewFinder()
}

// NewFinder returns a finder in the index, as it is at each call.
func (x *Index) NewFinder() Finder { return &indexFinder{index: x} }

type indexFinder struct {
	index   *Index
	entries []Entry
	values  [FindTogether][]byte
}

func (f *indexFinder) Find(keys *Keys, start int) ([][]byte, error) {
	f.entries = f.index.FindMany(keys, start, f.entries)
	for i, entry := range f.entries {
		if f.values[i] = nil; entry != 0 {
			f.values[i] = f.index.Value(entry)
		}
	}
	return f.values[:len(f.entries)], nil
}
