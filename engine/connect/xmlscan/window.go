package xmlscan

import (
	"bytes"
	"io"
	"slices"

	"sluice/project/plaintext"
)

const readSize = 64 << 10

// window is the part of the input that is in memory. It grows to hold one token. Offsets count from its first unread byte.
type window struct {
	in io.Reader
	// most is the longest token, and readErr is why no more can be read.
	most    int
	readErr error
	data    []byte
	// at is the first byte of data that is unread, and counted the first that lines has not seen.
	at, counted int
	lines       plaintext.LineCounter
	// dropped is the bytes of input before data.
	dropped int64
}

// Line returns the number of the line in which the current tag ends, or the fault lies.
func (w *window) Line() int64 {
	w.lines.Add(w.data[w.counted:w.at])
	w.counted = w.at
	return w.lines.Line()
}

// Offset returns how many bytes of input there are up to the end of the current tag.
func (w *window) Offset() int64 { return w.dropped + int64(w.at) }

func (w *window) unread() []byte { return w.data[w.at:] }

func (w *window) take(length int) []byte {
	w.at += length
	return w.data[w.at-length : w.at]
}

// fill reads on, and reports whether there is any more.
func (w *window) fill() bool {
	if w.readErr == nil && len(w.unread()) > w.most {
		w.readErr = ErrTooLong
	}
	if w.readErr != nil {
		return false
	}
	if w.at > 0 {
		w.Line()
		w.data, w.dropped, w.at, w.counted = append(w.data[:0], w.unread()...), w.Offset(), 0, 0
	}
	held := len(w.data)
	w.data = slices.Grow(w.data, readSize)
	var n int
	n, w.readErr = io.ReadAtLeast(w.in, w.data[held:held+readSize], 1)
	w.data = w.data[:held+n]
	return n > 0
}

// holds reports whether so many bytes are left.
func (w *window) holds(length int) bool { return len(w.data)-w.at >= length || w.fillTo(length) }

func (w *window) fillTo(length int) bool {
	for len(w.unread()) < length && w.fill() {
	}
	return len(w.unread()) >= length
}

func (w *window) startsWith(prefix string) bool {
	return w.holds(len(prefix)) && string(w.unread()[:len(prefix)]) == prefix
}

// findByte returns the offset of the first c at or after from, or -1.
func (w *window) findByte(from int, c byte) int {
	for {
		if found := bytes.IndexByte(w.unread()[from:], c); found >= 0 {
			return from + found
		}
		if from = len(w.unread()); !w.fill() {
			return -1
		}
	}
}

// find is findByte for a text.
func (w *window) find(from int, text string) int {
	for at := w.findByte(from, text[0]); at >= 0 && w.holds(at+len(text)); at = w.findByte(at+1, text[0]) {
		if string(w.unread()[at:at+len(text)]) == text {
			return at
		}
	}
	return -1
}
