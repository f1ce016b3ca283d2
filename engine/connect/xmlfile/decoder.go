package xmlfile

import (
	"bufio"
	"encoding/xml"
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
