package spill

import (
	"bufio"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// bareMessages refuses a message with custom metadata, which a Writer never gives one.
// Arrow would make room for as many entries as it claims, and not through its allocator.
type bareMessages struct {
	ipc.MessageReader
	in *bufio.Reader
}

// Message implements ipc.MessageReader. Arrow's reader turns the panic of an offset that is out of range into an error.
func (m bareMessages) Message() (*ipc.Message, error) {
	const continuation, prefixBytes, customMetadata = "\xff\xff\xff\xff", 8, 12
	if start, _ := m.in.Peek(m.in.Size()); len(start) > prefixBytes {
		table := flatbuffers.Table{Bytes: start[prefixBytes:len(start):len(start)]}
		if table.Pos = flatbuffers.GetUOffsetT(table.Bytes); string(start[:len(continuation)]) != continuation || table.Offset(customMetadata) != 0 {
			return nil, errMisshapen
		}
	}
	return m.MessageReader.Message()
}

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
