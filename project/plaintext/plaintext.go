// Package plaintext turns bytes into text by Sluice's one rule: the byte order
// mark decides, or else the declared encoding. Nothing is guessed.
package plaintext

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 is the encoding of whatever declares none.
var UTF8 = unicode.UTF8

// EncodingNamed returns the encoding that has a name in IANA's list.
func EncodingNamed(name string) (encoding.Encoding, error) {
	if strings.EqualFold(name, "ascii") {
		// The web takes this name for windows-1252.
		name = "US-ASCII"
	}
	found, _ := ianaindex.IANA.Encoding(name)
	if found == nil {
		// The library serves some of IANA's names, such as GB2312 and Windows-31J, only from its index for the web.
		found, _ = htmlindex.Get(name)
	}
	if found == nil || found == encoding.Replacement {
		return nil, fmt.Errorf("%q is not an encoding that Sluice has; use an IANA name such as UTF-8, UTF-16LE or windows-1252", name)
	}
	return found, nil
}

// Reader gives its input as UTF-8. Bytes that do not decode come out as invalid
// UTF-8, which the caller finds with Undecodable and reports with their line.
type Reader struct {
	io.Reader
	// Encoding is the one that is in force, and writes no mark of its own. Marked says that the input's mark chose it.
	Encoding encoding.Encoding
	Marked   bool
}

// NewReader starts reading, with a buffer of some size.
func NewReader(input io.Reader, size int, declared encoding.Encoding) *Reader {
	buffered := bufio.NewReaderSize(input, size)
	start, _ := buffered.Peek(len(byteOrderMark))
	r := &Reader{}
	r.Encoding, r.Marked = inForce(start, declared)
	if declared == UTF8 {
		declared = encoding.Nop
	}
	r.Reader = transform.NewReader(buffered, newStrict(unicode.BOMOverride(declared.NewDecoder()), r))
	return r
}

// inForce tells which encoding BOMOverride will choose, as that keeps it to itself.
func inForce(start []byte, declared encoding.Encoding) (chosen encoding.Encoding, marked bool) {
	if _, name, marked := charset.DetermineEncoding(start, ""); marked {
		chosen, _ = EncodingNamed(name)
		return chosen, true
	}
	if declared == unicode.UTF16(unicode.BigEndian, unicode.UseBOM) {
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), false
	}
	return declared, false
}

// Fault is the error for a line that does not decode.
func (r *Reader) Fault(line int64) error {
	name, _ := ianaindex.MIME.Name(r.Encoding)
	if r.Marked {
		return fmt.Errorf("line %d is not %s text, which its byte order mark announces", line, name)
	}
	return fmt.Errorf("line %d is not %s text", line, name)
}

// Decode returns all of data as UTF-8. The error names the first line that does not decode.
func Decode(data []byte, declared encoding.Encoding) ([]byte, error) {
	r := NewReader(bytes.NewReader(data), 0, declared)
	text, err := io.ReadAll(r)
	if at := Undecodable(text); at >= 0 {
		var lines LineCounter
		lines.Add(text[:at])
		err = r.Fault(lines.Line())
	}
	return text, err
}

// LineCounter numbers the lines of a text that comes in pieces, whether they end in LF, CRLF or CR.
type LineCounter struct{ feeds, returns int }

// Add passes over a piece.
func (c *LineCounter) Add(piece []byte) {
	c.feeds, c.returns = c.feeds+bytes.Count(piece, []byte("\n")), c.returns+bytes.Count(piece, []byte("\r"))
}

// Line returns the number of the line that the next piece starts in.
func (c *LineCounter) Line() int64 { return int64(1 + max(c.feeds, c.returns)) }

// Undecodable returns the offset of the first byte that is not UTF-8, or -1.
func Undecodable(text []byte) int {
	if utf8.Valid(text) {
		return -1
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}
