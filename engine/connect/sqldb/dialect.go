// Package sqldb is what all SQL databases share: the source, the destination,
// commands, keyed fetches and scripts. A Dialect supplies what differs between them, and
// nothing here asks which one it is.
package sqldb

import (
	"context"
	"database/sql/driver"

	"sluice/engine/column"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// Dialect is one database, not yet opened, and the SQL that it speaks.
type Dialect interface {
	// Place identifies the database without I/O: a file by its absolute path.
	Place() string
	// Summary is the line under the connection's name in the designer.
	Summary() string
	// Quote returns a column's name as SQL, and QuoteTable a table's.
	Quote(name string) string
	QuoteTable(name string) string
	// Declare returns the SQL type that holds every value of t exactly.
	Declare(t column.Type) string
	// Split cuts a script into the pieces that the database runs one at a time.
	Split(script string) []Statement
	Connect(ctx context.Context) (Conn, error)
}

// Conn is one connection. It is for one goroutine at a time, and does nothing
// else while a cursor is open.
type Conn interface {
	scope.Session
	// Begin starts the transaction, unless it has started. One that does not write cannot.
	Begin(ctx context.Context, writes bool) error
	// Tables lists the tables and views, as the table setting spells them.
	Tables(ctx context.Context) ([]string, error)
	// Describe returns the columns of a relation without changing anything.
	Describe(ctx context.Context, relation Relation) (spec.Shape, error)
	// Query runs one statement that only reads. The cursor yields what column.Converter.AppendValue takes.
	Query(ctx context.Context, sql string, arguments []*column.Vector) (driver.Rows, error)
	// Run runs one statement of a user's script in the transaction, which it
	// begins if need be. It gives each result to see, and returns the rows changed.
	Run(ctx context.Context, sql string, arguments []*column.Vector, see func(driver.Rows) error) (changed int64, err error)
	// Attempt calls work under a savepoint. If that fails through the fault of
	// some row, it undoes the work and returns the error as refusal.
	Attempt(ctx context.Context, work func() error) (refusal, err error)
	// Loader prepares the fastest way to insert into some columns of a table.
	Loader(ctx context.Context, table string, columns column.Schema) (Loader, error)
	// Merger prepares to update rows of a table by key, and perhaps to insert the others.
	Merger(ctx context.Context, merge Merge) (Merger, error)
	// Command prepares a user's statement, without running it, to be run once for each of many rows.
	Command(ctx context.Context, statement Statement) (Command, error)
	// Searcher prepares to read columns of a relation for many keys at once, or
	// gives the reason why it could miss a match. keys are positions in columns.
	Searcher(ctx context.Context, relation Relation, columns column.Schema, keys []int) (s Searcher, declined string, err error)
}

// Relation is a table or view, or else a query with the values for its markers.
type Relation struct {
	Table     string
	Query     string
	Arguments []*column.Vector
}

// Loader writes to one table.
type Loader interface {
	// NewChunk returns the buffer for one goroutine.
	NewChunk() Chunk
}

// Merge says how rows are merged into a table. No two of them have the same key.
// Keys and values compare exactly, whatever the collation, and NULL equals NULL.
type Merge struct {
	Table   string
	Columns column.Schema
	// Keys are positions in Columns.
	Keys []int
	// Inserts is set if a row whose key is not found is inserted.
	Inserts bool
}

// Merger is a Loader that carries out a Merge. It touches no row that would stay
// the same, and its result is as if it had taken the rows one by one.
type Merger interface {
	Loader
	// Finish removes whatever the merger made in the database for its own use.
	Finish(ctx context.Context) error
}

// Tally says what became of some rows. The table itself dropped any that it leaves out.
type Tally struct{ Inserted, Updated, Unchanged, NotFound int64 }

// Command is a prepared statement.
type Command interface {
	// Run runs it with one row of the arguments, and returns how many rows of the database it changed.
	Run(ctx context.Context, arguments []*column.Vector, row int) (int64, error)
}

// Chunk is one batch on its way into a table.
type Chunk interface {
	// Encode takes vectors of the columns' types, and adds a fault for each value
	// that the database would alter. It does not use the connection.
	Encode(vectors []*column.Vector, faults *column.Faults)
	// Write writes some of those rows.
	Write(ctx context.Context, rows []int32) (Tally, error)
}

// Searcher reads the rows of a relation that may have some keys.
type Searcher interface {
	// MaxKeys is the most keys that one Search takes.
	MaxKeys() int
	// Search returns at least the rows whose key is one of the given rows of parts.
	Search(ctx context.Context, parts []*column.Vector, rows []int32) (driver.Rows, error)
}
