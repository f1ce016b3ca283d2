package flatfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"sluice/engine/spec"
	"sluice/project/atomicfile"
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
	// Opening a pipe would wait for a writer, and a file is read more than once.
	content := f.content()
	var size int64
	if info, err := os.Stat(content); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a folder or device, not a file", f.path)
	} else if err == nil {
		size = info.Size()
	}
	file, err := os.Open(content)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, cmp.Or(spec.NoFileYet(f.path), fmt.Errorf("the file %s does not exist", f.path))
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.path, atomicfile.Cause(err))
	}
	buffered := bufio.NewReaderSize(file, int(min(size, 32<<10)))
	t := &text{file: file, size: size}
	t.Reader, t.announced = Decode(buffered, f.encoding)
	return t, nil
}

// Close implements flow.Source.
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
