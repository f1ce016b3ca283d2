package spec

import (
	"context"
	"errors"
	"path/filepath"

	"sluice/engine/column"
	"sluice/project/atomicfile"
)

// Shape is the columns of a table, query or file.
type Shape struct {
	Columns column.Schema `json:"columns"`
	// Traits has an entry per column of a table, and is empty otherwise.
	Traits []Traits `json:"traits,omitempty"`
	// Index names the columns that a cache is keyed by, in order.
	Index []string `json:"index,omitempty"`
	// Rows is about how many rows there are, or 0 if that would be costly to find out.
	Rows int64 `json:"rows,omitempty"`
	// Markers has, for a statement, what the database says of each value that it takes or gives.
	Markers column.Schema `json:"markers,omitempty"`
	// First is, for a folder, the first file that matches.
	First string `json:"first,omitempty"`
	// Text is, for a file of SQL, its content.
	Text string `json:"text,omitempty"`
}

// Traits is what a table says about a column, beyond its type.
type Traits struct {
	// Required columns refuse NULL and have no default.
	Required bool `json:"required,omitempty"`
	// Computed columns cannot be written.
	Computed bool `json:"computed,omitempty"`
	// Untyped columns store values of any type as they come.
	Untyped bool `json:"untyped,omitempty"`
	// Numbered columns store a new number in place of NULL.
	Numbered bool `json:"numbered,omitempty"`
	// Identity columns are numbered by the table, and take a value only when told to keep it.
	Identity bool `json:"identity,omitempty"`
	// Padded columns fill their text up with spaces.
	Padded bool `json:"padded,omitempty"`
	// Key columns make up the primary key.
	Key bool `json:"key,omitempty"`
}

// Subject is something that a catalog can be asked about.
type Subject interface {
	// Place identifies, without I/O, the file or database that holds the subject: a file by its absolute path.
	Place() string
	// Key is equal for two subjects only if they have the same shape.
	Key() string
	// Describe reads the shape, changing nothing.
	Describe(ctx context.Context) (Shape, error)
}

// ErrUnknown is a catalog's answer when it has not looked yet.
var ErrUnknown = errors.New("not looked up yet")

// ErrNoPassword is in a catalog's answer if the variable for a password is not set, which no task can change.
var ErrNoPassword = errors.New("is not set")

// Catalog is planning's only view of the world outside the project.
type Catalog interface {
	Shape(subject Subject) (Shape, error)
}

// CatalogFunc makes a function a Catalog.
type CatalogFunc func(Subject) (Shape, error)

// Shape implements Catalog.
func (f CatalogFunc) Shape(subject Subject) (Shape, error) { return f(subject) }

// LiveCatalog returns a catalog that describes each subject when it is first
// asked about it. It is for one goroutine.
func LiveCatalog(ctx context.Context) Catalog { return LiveCatalogAfter(ctx, nil) }

// LiveCatalogAfter is a LiveCatalog that starts with the shapes which an earlier one, if any, has found.
func LiveCatalogAfter(ctx context.Context, earlier Catalog) Catalog {
	before, _ := earlier.(liveCatalog)
	answers := map[string]answer{}
	for key, a := range before.answers {
		if a.err == nil {
			answers[key] = a
		}
	}
	servers, ok := ctx.Value(serversKey{}).(*Servers)
	if !ok {
		servers = new(Servers)
	}
	return liveCatalog{answers: answers, placeOf: func(s Served) string { return servers.placeOf(ctx, s) }, CatalogFunc: func(subject Subject) (Shape, error) {
		a, asked := answers[subject.Key()]
		if !asked {
			a.shape, a.err = subject.Describe(ctx)
			answers[subject.Key()] = a
		}
		return a.shape, a.err
	}}
}

type liveCatalog struct {
	CatalogFunc
	placeOf func(Served) string
	answers map[string]answer
}

type answer struct {
	shape Shape
	err   error
}

// IsLive reports whether the catalog looks things up at once for one plan, rather than keeping them for editors.
func IsLive(catalog Catalog) bool {
	_, live := catalog.(liveCatalog)
	return live
}

// Physical returns the one name of a place that links may give several. It touches the disk.
func Physical(place string) string {
	if filepath.IsAbs(place) {
		return atomicfile.Resolve(place)
	}
	return place
}

// PlaceIn returns the place as planning compares it. Links are followed only
// under a live catalog, since even that may reach out to a network drive.
func PlaceIn(catalog Catalog, place string) string {
	if IsLive(catalog) {
		return Physical(place)
	}
	return place
}

// Mask is a subject that may stand for several files in the folder of its place.
type Mask interface {
	// Covers reports whether a file of that name would be one of them.
	Covers(name string) bool
}
