package xmlfile

import (
	"errors"
	"io"
)

const (
	mostDepth = 1000
	// mostValueBytes is the longest tag, comment or text, and the most that a row's values may come to.
	mostValueBytes = 64 << 20
	// mostBatchBytes ends a batch early, so that large rows do not add up.
	mostBatchBytes = 16 << 20
)

var errTooLong = errors.New("a token is too long")

// meter fails once more than a token's limit is read, since a decoder would hold it all.
type meter struct {
	io.Reader
	sinceToken int
}

func (m *meter) Read(into []byte) (int, error) {
	if m.sinceToken > mostValueBytes {
		return 0, errTooLong
	}
	n, err := m.Reader.Read(into)
	m.sinceToken += n
	return n, err
}
