package cache

import (
	"bytes"
	"io"
	"sync"

	"sluice/engine/scope"
)

// held is the content of a cache in memory. It is staged like a file, so that a failed task leaves none.
type held struct {
	bytes.Buffer
	memory *sync.Map
	place  string
}

func (h *held) Target() string { return h.place }
func (h *held) Sync() error    { return nil }
func (h *held) Discard()       {}

func (h *held) Commit() error {
	h.memory.Store(h.place, h.Bytes())
	return nil
}

// heldIn returns what an earlier task of the run has left at a place, or nil.
func heldIn(in *scope.Scope, memory *sync.Map, place string) *io.SectionReader {
	var data []byte
	if staged, ok := in.Earlier(place).(*held); ok {
		data = staged.Bytes()
	} else if memory != nil {
		content, _ := memory.Load(place)
		data, _ = content.([]byte)
	}
	if data == nil {
		return nil
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
