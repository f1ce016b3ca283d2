package spill

import (
	"io"
	"os"
	"runtime/debug"
)

// Room is one user's share of a budget, and its temporary files. It is for one goroutine at a time.
type Room struct {
	budget *Budget
	held   int64
	files  []*tempFile
}

// NewRoom returns a room that holds nothing yet. The caller must Close it.
func (b *Budget) NewRoom() *Room { return &Room{budget: b} }

// Hold asks to have so many bytes in all, which may be fewer than now, and reports whether that is allowed.
func (r *Room) Hold(bytes int64) bool {
	// Something small is not sent to disk just because something large came first.
	const smallShare = 32
	if bytes <= r.held {
		r.budget.release(r.held - bytes)
	} else if !r.budget.reserve(bytes - r.held) {
		return bytes <= r.budget.total/smallShare
	}
	r.held = bytes
	return true
}

// Shrink is Hold for no more bytes than now, once nothing points at the rest.
func (r *Room) Shrink(bytes int64) {
	freed := max(r.held-bytes, 0)
	r.Hold(r.held - freed)
	collect(freed)
}

// collect frees garbage at once if there is much. Left alone, the collector would wait for the heap to double.
func collect(garbage int64) {
	const much = 4 << 20
	if garbage >= much {
		debug.FreeOSMemory()
	}
}

// tempFile is a temporary file, which closing removes.
type tempFile struct{ *os.File }

// Close removes the file. It may be called twice.
func (f *tempFile) Close() error {
	_ = f.File.Close()
	_ = os.Remove(f.Name())
	return nil
}

// Temporary is what can be done with a temporary file.
type Temporary = interface {
	io.ReaderAt
	io.Writer
	io.Closer
}

// File returns a new, empty file.
func (r *Room) File() (Temporary, error) {
	created, err := r.budget.createFile()
	if err != nil {
		return nil, err
	}
	r.files = append(r.files, created)
	return created, nil
}

// Close gives back the memory and removes the files.
func (r *Room) Close() {
	r.Hold(0)
	for _, file := range r.files {
		_ = file.Close()
	}
	r.files = nil
}
