// Package spill keeps rows that must wait: in memory while a run's budget
// lasts, and after that in files in a private folder. It also sorts them.
package spill

import (
	"fmt"
	"os"
	"sync"

	"sluice/project/atomicfile"
)

// DefaultBudget is the bytes that a run may keep in memory unless told otherwise.
const DefaultBudget = 1 << 30

// Budget is the memory that a run may fill with waiting rows and caches, and the folder for the rest.
type Budget struct {
	mu           sync.Mutex
	total, free  int64
	folder       string
	removeFolder func()
	sweeping     sync.WaitGroup
}

// NewBudget returns a budget of so many bytes. The caller must Close it.
// It clears away the folders of runs that were killed, even if it is to need none itself.
func NewBudget(bytes int64) *Budget {
	b, temporary := &Budget{total: bytes, free: bytes}, os.TempDir()
	b.sweeping.Go(func() { atomicfile.Sweep(temporary) })
	return b
}

// Total is the bytes that the run may fill.
func (b *Budget) Total() int64 { return b.total }

func (b *Budget) reserve(bytes int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if bytes > b.free {
		return false
	}
	b.free -= bytes
	return true
}

func (b *Budget) release(bytes int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.free += bytes
}

func (b *Budget) createFile() (*tempFile, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.folder == "" {
		folder, remove, err := atomicfile.TempFolder()
		if err != nil {
			return nil, fmt.Errorf("cannot make a folder for rows that outgrow memory: %w", err)
		}
		b.folder, b.removeFolder = folder, remove
	}
	file, err := os.CreateTemp(b.folder, "")
	if err != nil {
		return nil, spoolError(err)
	}
	return &tempFile{file}, nil
}

// Close removes the folder and all in it.
func (b *Budget) Close() {
	b.sweeping.Wait()
	if b.folder != "" {
		b.removeFolder()
	}
}
