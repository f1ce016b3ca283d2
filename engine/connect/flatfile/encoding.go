package flatfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EncodingNamed returns the encoding that has a name in IANA's list or on the web.
func EncodingNamed(name string) (encoding.Encoding, error) {
	found, _ := ianaindex.IANA.Encoding(name)
	if found == nil {
		// The web's labels add spellings such as utf8 and cp1252.
		found, _ = htmlindex.Get(name)
	}
	if found == nil {
		return nil, fmt.Errorf("%q is not an encoding; use an IANA name such as UTF-8, UTF-16LE or windows-1252", name)
	}
	return found, nil
}

const utf8BOM, replacement = "\ufeff", "\ufffd"

var byteOrderMarks = map[string]encoding.Encoding{
	utf8BOM:    unicode.UTF8,
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// Decode returns the input as UTF-8, read in the encoding that its byte order mark announces, or else in the
// declared one. Bytes that do not decode come out as invalid UTF-8, for the reader to report with their line.
func Decode(input *bufio.Reader, declared encoding.Encoding) (text io.Reader, announced encoding.Encoding) {
	start, _ := input.Peek(len(utf8BOM))
	for mark, its := range byteOrderMarks {
		if bytes.HasPrefix(start, []byte(mark)) {
			declared, announced = its, its
			_, _ = input.Discard(len(mark))
			break
		}
	}
	if declared == unicode.UTF8 {
		return input, announced
	}
	own, _ := declared.NewEncoder().Bytes([]byte(replacement))
	return transform.NewReader(input, strictDecoder{declared.NewDecoder(), own}), announced
}

// strictDecoder spoils the U+FFFD that a decoder puts for bad bytes, which would otherwise pass for text.
type strictDecoder struct {
	transform.Transformer
	// own is how the encoding spells a U+FFFD of the file's own, if it can.
	own []byte
}

// Transform implements transform.Transformer.
func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(dst, src, atEOF)
	if count := bytes.Count(dst[:written], []byte(replacement)); count > 0 && (len(d.own) == 0 || count > bytes.Count(src[:read], d.own)) {
		dst[bytes.Index(dst[:written], []byte(replacement))] = 0xff
	}
	return written, read, err
}
