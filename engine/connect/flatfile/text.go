package flatfile

import (
	"fmt"
	"io"

	"sluice/engine/scope"
	"sluice/project/plaintext"
)

// text is a file's content as UTF-8, not yet checked.
type text struct {
	io.Reader
	decoded *plaintext.Reader
	file    *scope.Reader
	// size is the file's bytes when it was opened, which is only a guess at the text's.
	size int64
}

func (f *File) openText() (*text, error) {
	file, size, err := f.within.Open(f.path)
	if err != nil {
		return nil, err
	}
	decoded := plaintext.NewReader(file, int(min(size, 64<<10)), f.encoding)
	return &text{Reader: decoded, decoded: decoded, file: file, size: size}, nil
}

// Close ends reading, which has nothing to lose.
func (t *text) Close() { _ = t.file.Close() }

func (t *table) encodingError(line int64) error {
	advice := "set the connection's encoding to the file's, such as windows-1252 or UTF-16LE"
	if t.decoded.Marked {
		advice = "the file is damaged there, or was joined from files of several encodings"
	}
	return fmt.Errorf("%s %w; %s", t.file.Label(), t.decoded.Fault(line), advice)
}
