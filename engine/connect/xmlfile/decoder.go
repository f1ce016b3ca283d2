package xmlfile

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"sluice/engine/connect/flatfile"
)

// NewDecoder returns one that follows a byte order mark, or else the declared encoding. It fetches nothing, and expands no entity of the document's own.
func NewDecoder(input io.Reader) *xml.Decoder {
	text, announced := flatfile.Decode(bufio.NewReader(input), unicode.UTF8)
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(name string, input io.Reader) (io.Reader, error) {
		// A declaration that could be read without a mark is not in UTF-16, whatever it says.
		if announced != nil || strings.HasPrefix(strings.ToLower(name), "utf-16") {
			return input, nil
		}
		encoding, err := flatfile.EncodingNamed(name)
		if err != nil {
			return nil, err
		}
		text, _ := flatfile.Decode(bufio.NewReader(input), encoding)
		return text, nil
	}
	return decoder
}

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
