package scope

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

// Reader is a file that is open to be read. Once another program has written to it, every read fails.
type Reader struct {
	file    *os.File
	path    string
	version atomicfile.Version
	in      *Scope
}

// Open opens a file to read, as the tasks before the scope's have left it, and returns its size. The scope may be nil.
func (s *Scope) Open(path string) (_ *Reader, size int64, err error) {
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
	file, err := os.Open(content)
	if err == nil {
		if info, err = file.Stat(); err == nil {
			version := atomicfile.VersionOf(info)
			if s != nil && content == path {
				s.outermost().read.LoadOrStore(atomicfile.Resolve(path), version)
			}
			return &Reader{file, path, version, s}, info.Size(), nil
		}
		_ = file.Close()
	}
	return nil, 0, fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
}

// ReadFile returns all that Open would give.
func (s *Scope) ReadFile(path string) ([]byte, error) {
	file, size, err := s.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(file); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
	}
	return content.Bytes(), nil
}

// Disturbed returns the error for a file that was written to while the scope read it, or nil.
// It is the true cause of whatever the file's reader then said, such as that the file is damaged.
func (s *Scope) Disturbed() error {
	if path := s.disturbed.Load(); path != nil {
		return fmt.Errorf("cannot read %s: %w", *path, errDisturbed)
	}
	return nil
}

var errDisturbed = errors.New("another program changed it while it was being read; run again when that is done")

// Read implements io.Reader.
func (r *Reader) Read(into []byte) (int, error) { return r.vouch(r.file.Read(into)) }

// ReadAt implements io.ReaderAt.
func (r *Reader) ReadAt(into []byte, at int64) (int, error) { return r.vouch(r.file.ReadAt(into, at)) }

// Seek implements io.Seeker.
func (r *Reader) Seek(to int64, from int) (int64, error) { return r.file.Seek(to, from) }

// Close ends reading. The Reader may be nil.
func (r *Reader) Close() error {
	if r == nil {
		return fs.ErrInvalid
	}
	return r.file.Close()
}

// vouch passes on what a read gave only if the file is still as it was opened. A rename over it leaves it so.
func (r *Reader) vouch(n int, readErr error) (int, error) {
	info, err := r.file.Stat()
	if err != nil {
		return 0, err
	} else if atomicfile.VersionOf(info) == r.version {
		return n, readErr
	}
	if r.in != nil {
		r.in.disturbed.CompareAndSwap(nil, &r.path)
	}
	return 0, errDisturbed
}
