package spill

import "github.com/apache/arrow-go/v18/arrow/memory"

// allowance is an allocator that gives out so many bytes in all. Arrow allocates what a stream claims
// that it unpacks to, and the streams that a Writer writes are not packed.
type allowance struct{ left int64 }

func (a *allowance) Allocate(size int) []byte {
	if a.left -= int64(size); a.left < 0 || size < 0 {
		// An allocator has no other way to refuse. Arrow's reader turns it into an error.
		panic(errMisshapen)
	}
	return memory.DefaultAllocator.Allocate(size)
}

func (a *allowance) Reallocate(size int, old []byte) []byte {
	grown := a.Allocate(size)
	copy(grown, old)
	return grown
}

func (a *allowance) Free([]byte) {}
