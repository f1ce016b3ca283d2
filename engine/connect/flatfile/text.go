package flatfile

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// text is a file's content as UTF-8, not yet checked.
type text struct {
	io.Reader
	file *os.File
	// size is the file's bytes when it was opened, which is only a guess at the text's.
	size int64
	// announced is the encoding of its byte order mark, if it has one.
	announced encoding.Encoding
}

func (f *File) openText() (*text, error) {
	file, size, err := f.within.Open(f.path)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(file, int(min(size, 32<<10)))
	t := &text{file: file, size: size}
	t.Reader, t.announced = Decode(buffered, f.encoding)
	return t, nil
}

// Close ends reading, which has nothing to lose.
func (t *text) Close() { _ = t.file.Close() }

// undecodable returns the offset of the first byte in data that is not text, or -1.
func undecodable(data []byte) int {
	if utf8.Valid(data) {
		return -1
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}

func (f *File) encodingError(line int64) error {
	return fmt.Errorf("%s line %d is not %s text; set the connection's encoding to the file's, such as windows-1252 or UTF-16LE", f.Label(), line, f.settings.Encoding)
}
