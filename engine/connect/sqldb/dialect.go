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
	// Login is equal for two connections to one place if they can share a session.
	Login() string
	// Summary is the line under the connection's name in the designer.
	Summary() string
	// Quote returns a column's name as SQL, and QuoteTable that of a table which is to be made.
	Quote(name string) string
	QuoteTable(name string) string
	// Declare returns the SQL type that holds every value of t most nearly.
	Declare(t column.Type) string
	// Split cuts a script into the pieces that the database runs one at a time.
	Split(script string) []Statement
	// Offers has the options set that make a difference here.
	Offers() WriteOptions
	Connect(ctx context.Context) (Conn, error)
}

// Conn is one connection. It is for one goroutine at a time, and does nothing
// else while a result is open.
type Conn interface {
	scope.Session
	// Span says, before Begin and when it changes, that the transaction will serve several tasks. Nothing may then run outside
	// it, and giving up on a result must not cost the connection.
	Span(span Span)
	// Lasting says why running a statement might commit, or do what a rollback does not undo. It is empty if it cannot.
	Lasting(ctx context.Context, statement Statement) (reason string, err error)
	// Begin starts the transaction, unless it has started. One that does not write is never committed.
	Begin(ctx context.Context, writes bool) error
	// Identity is the same for two connections just if they reach one database.
	Identity(ctx context.Context) (string, error)
	// Relations lists the tables and views.
	Relations(ctx context.Context) ([]Listed, error)
	// Locate returns as SQL the table that a setting names.
	Locate(ctx context.Context, table string) (string, error)
	// Describe returns the columns of a relation. Its transaction is rolled back afterwards.
	Describe(ctx context.Context, relation Relation) (spec.Shape, error)
	// Estimate returns about how many rows a table has, or 0 if only counting would tell.
	Estimate(ctx context.Context, table string) int64
	// Query runs a statement for its first result. Closing that before its end may cost the connection, but see Span.
	Query(ctx context.Context, statement Statement, arguments []*column.Vector) (Rows, error)
	// Run runs one statement of a user's script in the transaction, which it
	// begins if need be. It gives each result to see, which need not read it all.
	Run(ctx context.Context, statement Statement, arguments []*column.Vector, see func(Rows) error) (Ran, error)
	// Attempt calls work under a savepoint. If that fails through the fault of
	// some row, it undoes the work and returns the error as refusal.
	Attempt(ctx context.Context, work func() error) (refusal, err error)
	// Loader prepares the fastest way to write a table.
	Loader(ctx context.Context, target Target) (Loader, error)
	// Command prepares a user's statement, without running it, to be run once for
	// each of many rows. inputs has the column of each marker's values.
	Command(ctx context.Context, statement Statement, inputs column.Schema) (Command, error)
	// Searcher prepares to read columns of a relation for many keys at once, or
	// gives the reason why it could miss a match. keys are positions in columns.
	Searcher(ctx context.Context, relation Relation, columns column.Schema, keys []int) (s Searcher, declined string, err error)
}

// Span is what a connection must know of a transaction that serves several tasks.
type Span struct {
	// Dry is set if it will be checked, and never committed.
	Dry bool
	// Beside is set if another session of the same transaction holds locks on the same server.
	Beside bool
}

// Listed is a table or view of a database.
type Listed struct {
	Schema, Name string
	// Spelling is what the table setting calls it.
	Spelling string
	View     bool
}

// Relation is a table or view, or else a query with the values for its markers.
type Relation struct {
	Table     string
	Query     Statement
	Arguments []*column.Vector
	// Writing is set if the table is a target, so that the values it holds say nothing of its types.
	Writing bool
}

// Rows is a result. It is also either ValueRows or TextRows.
type Rows interface {
	Columns() []string
	Close() error
}

// ValueRows yields what column.Converter.AppendValue takes.
type ValueRows = driver.Rows

// TextRows yields values as text, which costs no allocation and is parsed on all cores.
type TextRows interface {
	Rows
	// Kinds says for each column whether its vector is of text or of bytes.
	Kinds() []column.Kind
	// AppendNext adds a row to the vectors, or returns io.EOF.
	AppendNext(texts []*column.Vector) error
}

// Ran is what a statement of a script did.
type Ran struct {
	// Changed is the number of rows inserted, updated or deleted.
	Changed int64
	// Outputs has the value of each of Statement.Outputs.
	Outputs []driver.Value
	// Committed is set for a procedure that commits by itself, so that its work stands even after a failure.
	Committed bool
}

// WriteOptions are the ways of writing a table that not every database has.
type WriteOptions struct{ KeepIdentity, TableLock, Direct bool }

// Target is some columns of a table, and how they are written.
type Target struct {
	Table   string
	Columns column.Schema
	// Keys are positions in Columns. If there are any, a row changes those that have its key,
	// unless they would stay the same. Keys and values compare exactly, whatever the collation,
	// and NULL equals NULL. No two rows have the same key.
	Keys []int
	// Marks is how many of the last Keys only tell apart the few rows that share the others, and so need no index.
	Marks int
	// Inserts is set if a row is inserted, unless its key is found.
	Inserts bool
	// Round lets numbers round to what their columns hold.
	Round bool
	WriteOptions
	// Remark adds a line to the run's log.
	Remark func(format string, args ...any)
}

// Loader writes to one table. Its result is as if it had taken the rows one by one.
type Loader interface {
	// NewChunk returns the buffer for one goroutine.
	NewChunk() Chunk
	// Finish removes whatever the loader made in the database for its own use.
	Finish(ctx context.Context) error
}

// Tally says what became of some rows. The table itself dropped any that it leaves out.
type Tally struct{ Inserted, Updated, Unchanged, NotFound int64 }

func (t *Tally) add(more Tally) {
	*t = Tally{t.Inserted + more.Inserted, t.Updated + more.Updated, t.Unchanged + more.Unchanged, t.NotFound + more.NotFound}
}

// Encoder takes one batch into a database's own form.
type Encoder interface {
	// Encode takes a vector for each column or marker, and adds a fault for each
	// value that the database would alter. It does not use the connection.
	Encode(vectors []*column.Vector, faults *column.Faults)
}

// Chunk is one batch on its way into a table.
type Chunk interface {
	Encoder
	// Write writes some of the encoded rows.
	Write(ctx context.Context, rows []int32) (Tally, error)
}

// Command is a prepared statement.
type Command interface {
	// Markers has the name and type of each marker, if the database gives them names or values.
	Markers() column.Schema
	// NewCalls returns the buffer for one goroutine.
	NewCalls() Calls
}

// Calls is one batch of values for a command.
type Calls interface {
	Encoder
	// Run runs the command for some of the encoded rows, in order.
	Run(ctx context.Context, rows []int32) (Called, error)
}

// Called is what a command did for some rows.
type Called struct {
	// Affected is the rows of the database that it changed.
	Affected int64
	// Outputs has for each row the value of each of Statement.Outputs.
	Outputs [][]driver.Value
}

// Searcher reads the rows of a relation that may have some keys.
type Searcher interface {
	// MaxKeys is the most keys that one Search takes.
	MaxKeys() int
	// Search returns at least the rows whose key is one of the given rows of parts.
	Search(ctx context.Context, parts []*column.Vector, rows []int32) (Rows, error)
	// Head returns any rows, up to a limit.
	Head(ctx context.Context, limit int) (Rows, error)
}
