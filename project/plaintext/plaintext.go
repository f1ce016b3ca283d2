// Package plaintext turns bytes into text by Sluice's one rule: the byte order
// mark decides, or else the declared encoding. Nothing is guessed.
package plaintext

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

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

// NewReader returns the input as UTF-8. Bytes that do not decode come out as
// invalid UTF-8, which the caller finds with Undecodable and reports with their line.
func NewReader(input io.Reader, declared encoding.Encoding) io.Reader {
	if declared == UTF8 {
		declared = encoding.Nop
	}
	return transform.NewReader(input, strict{unicode.BOMOverride(declared.NewDecoder())})
}

// Decode returns all of data as UTF-8. The error names the first line that does not decode.
func Decode(data []byte, declared encoding.Encoding) ([]byte, error) {
	text, err := io.ReadAll(NewReader(bytes.NewReader(data), declared))
	if at := Undecodable(text); at >= 0 {
		name, _ := ianaindex.MIME.Name(declared)
		err = fmt.Errorf("line %d is not %s text", 1+bytes.Count(text[:at], []byte("\n")), name)
	}
	return text, err
}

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

// strict spoils the U+FFFD that the library puts for bad bytes in place of an error, since it would pass for text.
type strict struct{ transform.Transformer }

// Transform implements transform.Transformer.
func (s strict) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = s.Transformer.Transform(dst, src, atEOF)
	if at := bytes.Index(dst[:written], replacement); at >= 0 && !spellsReplacements(src[:read], dst[:written]) {
		dst[at] = 0xff
	}
	return written, read, err
}

var replacement = []byte("\ufffd")

// spellsReplacements reports whether each U+FFFD of a text is its source's own: in UTF-8, UTF-16 or GB18030.
func spellsReplacements(source, text []byte) bool {
	return bytes.HasSuffix(source, text) || slices.ContainsFunc([]string{"\xfd\xff", "\xff\xfd", "\x84\x31\xa4\x37"}, func(spelling string) bool {
		return bytes.Count(source, []byte(spelling)) >= bytes.Count(text, replacement)
	})
}
