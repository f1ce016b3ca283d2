package plaintext

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

const byteOrderMark, replacement = "\ufeff", "\ufffd"

// strict spoils the U+FFFD that the library puts for bad bytes in place of an error, since it
// would pass for text. One that the input itself holds is told apart by encoding it back.
type strict struct {
	transform.Transformer
	back *encoding.Encoder
	// markLength is the bytes of the input's mark, until they have been read.
	markLength int
}

func newStrict(decoder transform.Transformer, r *Reader) transform.Transformer {
	if r.Encoding == UTF8 {
		// Its bytes pass as they are.
		return decoder
	}
	s := &strict{Transformer: decoder, back: r.Encoding.NewEncoder()}
	if r.Marked {
		mark, _ := s.back.String(byteOrderMark)
		s.markLength = len(mark)
	}
	return s
}

// Transform implements transform.Transformer.
func (s *strict) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if written, read, err = s.Transformer.Transform(dst, src, atEOF); read > 0 {
		s.spoil(dst[:written], src[s.markLength:read])
		s.markLength = 0
	}
	return written, read, err
}

func (s *strict) spoil(text, source []byte) {
	for at := bytes.Index(text, []byte(replacement)); at >= 0; at = bytes.Index(text, []byte(replacement)) {
		end := at + len(replacement)
		spelt, err := s.back.Bytes(text[:end])
		if err != nil || !bytes.HasPrefix(source, spelt) {
			text[at] = 0xff
			return
		}
		text, source = text[end:], source[len(spelt):]
	}
}
