// Package cache keeps rows for Lookups in later tasks: in memory for one run,
// or in a file for other packages and runs.
package cache

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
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
