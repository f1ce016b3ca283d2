// Package cache keeps rows for Lookups in later tasks: in memory for one run,
// or in a file for other packages and runs.
package cache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/engine/spill"
	"sluice/project/atomicfile"
)

// Settings configures a cache connection.
type Settings struct {
	Path spec.FilePath `json:"path,omitempty" label:"File (if any)" help:"Without a file, the cache lasts for one run."`
	// Index has the key columns, in the order of their index positions.
	Index []IndexColumn `json:"index,omitempty" label:"Index" help:"The key columns, in order. A Lookup must join on all of them."`
}

// IndexColumn is one part of a cache's key.
type IndexColumn struct {
	Name string `json:"name" label:"Index column" missing:"an index column has no name"`
}

const extension = ".caw"

// ConnectionKind is the cache connection.
var ConnectionKind = flow.DefineConnection(flow.ConnectionKind{
	Kind:       spec.Kind{Name: "cache", Title: "Cache", Icon: "cache", Help: "Rows that a Cache Transform keeps for Lookups."},
	Offers:     []spec.Offer{spec.Rows, spec.Cache},
	Extensions: []string{extension},
}, func(s *Settings) (flow.Connection, error) {
	c := &Cache{path: string(s.Path), index: s.Index}
	if c.path != "" && filepath.Ext(c.path) == "" {
		c.path += extension
	}
	return c, nil
})

// Cache is the connection, and the dataset of its rows.
type Cache struct {
	name string
	// path is empty for a cache in memory.
	path  string
	index []IndexColumn
}

// SetName implements flow.NamedConnection.
func (c *Cache) SetName(name string) { c.name = name }

// Summary implements flow.Connection.
func (c *Cache) Summary() string {
	if c.path == "" {
		return "Cache · in memory"
	}
	return "Cache · " + c.Label()
}

// Test implements flow.Connection.
func (c *Cache) Test(ctx context.Context) (string, error) {
	if c.path == "" {
		return "This cache is kept in memory, so there is no file to test.", nil
	}
	shape, err := c.Describe(ctx)
	return fmt.Sprintf("%s is whole. It has %s, indexed by %s.", c.Label(), english.Plural(len(shape.Columns), "column", ""), strings.Join(shape.Index, ", ")), err
}

// Dataset implements flow.Connection.
func (c *Cache) Dataset(request flow.Request) (flow.Dataset, error) {
	if request.Table != "" || request.Query != "" {
		return nil, errors.New("a cache has no tables and takes no query; remove that setting")
	}
	return c, nil
}

// Label implements flow.Dataset.
func (c *Cache) Label() string {
	if c.path == "" {
		return c.name
	}
	return filepath.Base(c.path)
}

// Place implements spec.Subject.
func (c *Cache) Place() string {
	if c.path == "" {
		return "the cache " + c.name
	}
	return filepath.Clean(c.path)
}

// Key implements spec.Subject.
func (c *Cache) Key() string { return "cache " + c.Place() }

// RawColumns implements flow.Dataset.
func (c *Cache) RawColumns(columns column.Schema) column.Schema { return columns }

// Describe implements spec.Subject.
func (c *Cache) Describe(ctx context.Context) (spec.Shape, error) {
	s, err := c.open(scope.From(ctx), nil)
	if err != nil {
		return spec.Shape{}, err
	}
	s.Close()
	return s.shape, nil
}

// ErrUnfilled marks a cache that nothing has filled yet.
var ErrUnfilled = errors.New("the cache is not filled yet")

// open returns the cache's content, checked whole. memory is nil outside a run.
func (c *Cache) open(in *scope.Scope, memory *sync.Map) (*source, error) {
	s := &source{place: c.Place()}
	var content *io.SectionReader
	if c.path != "" {
		path := in.Content(c.path)
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w: its file %s does not exist until a Cache Transform has run", ErrUnfilled, c.path)
		} else if err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is a folder or device, not a file", c.path)
		}
		if s.file, err = os.Open(path); err == nil {
			info, err = s.file.Stat()
		}
		if err != nil {
			s.Close()
			return nil, fmt.Errorf("cannot read %s: %w", c.path, atomicfile.Cause(err))
		}
		content = io.NewSectionReader(s.file, 0, info.Size())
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
	file  *os.File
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
