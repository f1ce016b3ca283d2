package xmlfile

import (
	"bufio"
	"encoding/xml"
	"io"
	"regexp"

	"sluice/project/plaintext"
)

// declaration finds the encoding that a document declares. It passes over UTF-16, which a declaration
// that reads as ASCII is not in: .NET declares that for any XML that it builds in a string.
var declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding\s*=\s*["'](?:(?i:utf-16)|([^"']+))`)

// decode follows a byte order mark, or else the declared encoding.
func decode(input io.Reader) (decoded *plaintext.Reader, err error) {
	buffered, declared := bufio.NewReaderSize(input, 64<<10), plaintext.UTF8
	start, _ := buffered.Peek(1 << 10)
	if found := declaration.FindSubmatch(start); found != nil && found[1] != nil {
		if declared, err = plaintext.EncodingNamed(string(found[1])); err != nil {
			return nil, err
		}
	}
	return plaintext.NewReader(buffered, buffered.Size(), declared), nil
}

// NewDecoder returns one for a small document in any encoding. It fetches nothing, and expands no entity of the document's own.
func NewDecoder(input io.Reader) (*xml.Decoder, error) {
	decoded, err := decode(input)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(decoded)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder, nil
}
