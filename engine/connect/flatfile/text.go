package flatfile

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"sluice/project/plaintext"
)

// text is a file's content as UTF-8, not yet checked.
type text struct {
	io.Reader
	file *os.File
	// size is the file's bytes when it was opened, which is only a guess at the text's.
	size int64
}

func (f *File) openText() (*text, error) {
	file, size, err := f.within.Open(f.path)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(file, int(min(size, 32<<10)))
	return &text{Reader: plaintext.NewReader(buffered, f.encoding), file: file, size: size}, nil
}

// Close ends reading, which has nothing to lose.
func (t *text) Close() { _ = t.file.Close() }

func (f *File) encodingError(line int64) error {
	return fmt.Errorf("%s line %d is not %s text; set the connection's encoding to the file's, such as windows-1252 or UTF-16LE", f.Label(), line, f.settings.Encoding)
}
