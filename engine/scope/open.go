package scope

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

// Reader is a file that is open to be read.
type Reader interface {
	io.ReadCloser
	io.ReaderAt
}

// Open opens a file to read, as the tasks before the scope's have left it, and returns its size. The scope may be nil.
func (s *Scope) Open(path string) (file *os.File, size int64, err error) {
	content := s.Content(path)
	info, err := os.Stat(content)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0, cmp.Or(spec.NoFileYet(path), fmt.Errorf("the file %s does not exist", path))
	case err == nil && !info.Mode().IsRegular():
		// Opening a pipe would wait for a writer.
		return nil, 0, fmt.Errorf("%s is a folder or device, not a file", path)
	}
	// The size is that of the file that was opened, which may have just replaced the other.
	if file, err = os.Open(content); err == nil {
		if info, err = file.Stat(); err == nil {
			return file, info.Size(), nil
		}
		_ = file.Close()
	}
	return nil, 0, fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
}
