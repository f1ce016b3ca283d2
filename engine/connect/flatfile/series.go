package flatfile

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
)

// series reads a connection's files one after another. Each has its own layout
// and formats, since files that share a folder need not share a maker.
type series struct {
	env     *flow.Env
	columns column.Schema
	current *source
	waiting []*File
	// size is the bytes of all the files, and passed those of the ones before the current.
	size, passed int64
	// options are those of a Flat File source, and empty for any other reader.
	options SourceSettings
}

// Read implements flow.Dataset.
func (f *File) Read(ctx context.Context, env *flow.Env, columns column.Schema) (flow.Source, error) {
	files, err := f.seenIn(env.Scope()).matches()
	if err != nil {
		return nil, err
	}
	if f.mask != nil {
		env.Logf("reads %s matching %s", english.Plural(len(files), "file", ""), f.Label())
	}
	s := &series{env: env, columns: columns, waiting: files}
	for _, file := range files {
		// A file that cannot be read is reported when its turn comes.
		if info, err := os.Stat(file.content()); err == nil {
			s.size += info.Size()
		}
	}
	if err := s.openNext(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *series) openNext(ctx context.Context) error {
	f := s.waiting[0]
	t, err := f.open()
	if err != nil {
		return err
	}
	next, err := t.sourceOf(s.columns, s.env.BatchRows()*typicalRow)
	if err == nil {
		next.formats, _, err = t.settleFormats(ctx, s.columns)
	}
	if err != nil {
		t.Close()
		return err
	}
	next.env, next.origins = s.env, s.env.NewOrigins(f.Label()+" line")
	if next.titleLines > 0 {
		s.env.Logf("takes %s at the top of %s for a title", english.Plural(int(next.titleLines), "line", ""), f.Label())
	}
	if next.padded && f.settings.Spaces != TrimSpaces {
		s.env.Logf("drops the spaces around the fields of %s, as its header has them too; to keep them, set the connection's spaces to keep", f.Label())
	}
	if s.current != nil {
		s.passed += s.current.size
		s.current.Close()
		s.warnOfNewColumns(next)
	}
	s.current, s.waiting = next, s.waiting[1:]
	return nil
}

// warnOfNewColumns speaks up if all columns were asked for, and a later file has more than the first.
func (s *series) warnOfNewColumns(next *source) {
	for field, name := range next.names {
		if len(next.file.request.Expected) == 0 && !slices.Contains(next.fields, field) {
			s.env.Warnf("the column %q of %s is not read, because the first file does not have it", name, next.file.Label())
		}
	}
}

// Share implements flow.Sized.
func (s *series) Share() float64 {
	// The file's own position serves any encoding, and what is pending is near enough.
	at, _ := s.current.text.file.Seek(0, io.SeekCurrent)
	return float64(s.passed+at-int64(len(s.current.pending))) / float64(max(s.size, 1))
}

func (s *series) Close() { s.current.Close() }

func (s *series) NewReader() flow.Reader {
	r := newReader(len(s.columns))
	r.options = s.options
	return &seriesReader{reader: r, series: s}
}

// seriesReader is a reader that moves on from file to file.
type seriesReader struct {
	*reader
	series    *series
	fileNames column.Vector
	named     column.Batch
}

func (r *seriesReader) Fetch(ctx context.Context) (bool, error) {
	for {
		r.source = r.series.current
		if more, err := r.fetch(); more || err != nil || len(r.series.waiting) == 0 {
			return more, err
		}
		if err := r.series.openNext(ctx); err != nil {
			return false, err
		}
	}
}

func (r *seriesReader) Decode(faults *column.Faults) (*column.Batch, error) {
	batch, err := r.decode(faults)
	if r.options.FileNameColumn == "" {
		return batch, err
	}
	name := []byte(strings.ToValidUTF8(r.file.Label(), "\ufffd"))
	r.fileNames.Reset(column.Of(column.Text))
	r.fileNames.Borrow(name)
	for range batch.Len() {
		r.fileNames.Words = append(r.fileNames.Words, column.Span(0, len(name)))
	}
	r.named.Origins = batch.Origins
	r.named.Vectors = append(append(r.named.Vectors[:0], batch.Vectors...), &r.fileNames)
	return &r.named, err
}

func (r *seriesReader) Raw() *column.Batch {
	raw := r.raw()
	if r.options.FileNameColumn != "" {
		raw.Vectors = append(raw.Vectors, &r.fileNames)
	}
	return raw
}
