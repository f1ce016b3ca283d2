package cache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/engine/spill"
)

// ErrUnfilled marks a cache that nothing has filled yet.
var ErrUnfilled = errors.New("the cache is not filled yet")

// open returns the cache's content, checked whole. memory is nil outside a run.
func (c *Cache) open(in *scope.Scope, memory *sync.Map) (*source, error) {
	s := &source{place: c.Place()}
	var content *io.SectionReader
	if c.path != "" {
		if _, err := os.Stat(in.Content(c.path)); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w: its file %s does not exist until a Cache Transform has run", ErrUnfilled, c.path)
		}
		file, size, err := in.Open(c.path)
		if err != nil {
			return nil, err
		}
		s.file, content = file, io.NewSectionReader(file, 0, size)
	} else if content = heldIn(in, memory, c.Place()); content == nil {
		return nil, fmt.Errorf("%w: %s has no file, so an earlier task of the same run must fill it", ErrUnfilled, c.name)
	}
	var err error
	if s.shape, s.rows, err = readContent(content); err != nil {
		s.Close()
		return nil, s.refuse(err)
	}
	return s, nil
}

func (s *source) refuse(fault error) error {
	return fmt.Errorf("%s %w; run the Cache Transform that fills it again", s.place, fault)
}

// Read implements flow.Dataset.
func (c *Cache) Read(_ context.Context, env *flow.Env, columns column.Schema) (flow.Source, error) {
	s, err := c.open(env.Scope(), env.Memory())
	if err != nil {
		return nil, err
	}
	s.columns, s.origins = columns, env.NewOrigins(c.Label()+" row")
	if s.positions, err = columns.Locate(s.shape.Columns.Names(), c.Label()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// source reads some columns of an open cache.
type source struct {
	place string
	file  *scope.Reader
	shape spec.Shape
	rows  *spill.Reader
	// positions has the stored column for each of columns.
	columns   column.Schema
	positions []int
	origins   int
	fetched   int64
}

func (s *source) Close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}

func (s *source) NewReader() flow.Reader {
	r := &reader{source: s, stored: column.NewBatch(s.shape.Columns)}
	for i, c := range s.columns {
		r.converters = append(r.converters, column.Converter{To: c, Format: s.shape.Columns[s.positions[i]].Spelling})
	}
	return r
}

type reader struct {
	*source
	stored     *column.Batch
	converters []column.Converter
	batch      column.Batch
}

func (r *reader) Fetch(context.Context) (bool, error) {
	more, err := next(r.rows, r.stored)
	if err != nil {
		return false, r.refuse(err)
	}
	// The stored origins belong to the run that filled the cache.
	for row := 0; more && row < r.stored.Len(); row++ {
		r.fetched++
		r.stored.Origins[row] = column.NewOrigin(r.origins, r.fetched)
	}
	return more, nil
}

func (r *reader) Decode(faults *column.Faults) (*column.Batch, error) {
	r.batch.Vectors, r.batch.Origins = r.batch.Vectors[:0], r.stored.Origins
	for i, position := range r.positions {
		r.batch.Vectors = append(r.batch.Vectors, r.converters[i].Convert(r.stored.Vectors[position], faults))
	}
	return &r.batch, nil
}

func (r *reader) Raw() *column.Batch { return &r.batch }
