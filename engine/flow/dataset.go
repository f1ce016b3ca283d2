package flow

import (
	"context"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// Request says which of a connection's rows a component wants.
type Request struct {
	Selection
	// Arguments are the values of the selection's parameters.
	Arguments []*column.Vector
	// Expected names columns that the rows should have, by which a file can find its header.
	Expected []string
	// Complete is set if Expected is all the columns in order, which names them in a file that has no header.
	Complete bool
	// Declared, if set, is the type that each expected column will be read as. The stored
	// types then matter only as far as they can be converted to these.
	Declared []column.Type
	// Writing is set if rows are to be added there, so that those it holds now do not matter.
	Writing bool
}

// Selection is embedded in the settings of components that read from a database.
type Selection struct {
	Table string   `json:"table,omitempty" label:"Table or view" help:"In a workbook, a sheet, table, defined name or range, and by default the first visible sheet."`
	Query spec.SQL `json:"query,omitempty" label:"SQL query" help:"Only for a database, in the place of the table."`
	// QueryExpression and QueryFile stand in for Query, which Planner.Dataset fills in from them.
	QueryExpression spec.Expression   `json:"queryExpression,omitempty" label:"Query from an expression" help:"It takes the place of the query."`
	QueryFile       spec.FilePath     `json:"queryFile,omitempty" label:"Query from a file" help:"It takes the place of the query."`
	Parameters      []project.Literal `json:"parameters,omitempty" label:"Parameters" help:"A value for each ?, in order. A lone ${…} keeps its type."`
}

// SQLSource returns the settings that can give the query.
func (s Selection) SQLSource() SQLSource {
	return SQLSource{"query", s.Query, s.QueryExpression, s.QueryFile}
}

// Dataset is rows that can be read: a file, a table or a query's result.
type Dataset interface {
	spec.Subject
	// Label names the dataset in messages.
	Label() string
	// Read starts reading the named columns, converted to the types given.
	Read(ctx context.Context, env *Env, columns column.Schema) (Source, error)
	// RawColumns is the columns of Reader.Raw when these are read.
	RawColumns(columns column.Schema) column.Schema
}

// KeyedDataset is a dataset that can also be read for just some keys.
type KeyedDataset interface {
	Dataset
	// Fetcher prepares such reads. keys are positions in columns, of the key
	// parts that compare exactly. It returns a reason instead of a fetcher if
	// it cannot be sure to find every match.
	Fetcher(ctx context.Context, env *Env, columns column.Schema, keys []int) (f Fetcher, declined string, err error)
}

// GuardedDataset is a dataset in a transaction, which a read that fails may otherwise end.
type GuardedDataset interface {
	// Guarded calls read, whose error is the refusal. Unless there is an err too, the data flow can go on and write there.
	Guarded(ctx context.Context, env *Env, read func() error) (refusal, err error)
}

// TableDataset is a dataset that a destination may add rows to.
type TableDataset interface {
	// MainTable names the table that the rows come from, or is empty if that cannot be told.
	MainTable() string
}

// Fetcher reads the rows that may match some keys.
type Fetcher interface {
	// MaxKeys is the most keys that one Fetch takes.
	MaxKeys() int
	// Fetch calls each with batches that hold at least every row whose key is
	// one of the given rows of parts. parts has a vector per position in columns
	// that was named as a key.
	Fetch(ctx context.Context, parts []*column.Vector, rows []int32, each func(*column.Batch, *column.Faults) error) error
	// Head is Fetch for any rows, up to a limit.
	Head(ctx context.Context, limit int, each func(*column.Batch, *column.Faults) error) error
}

// GrowingDataset is a dataset whose database can take rows.
type GrowingDataset interface {
	// Adder prepares to insert into some columns of a table there, in the data flow's transaction.
	Adder(ctx context.Context, env *Env, table string, columns column.Schema) (Adder, error)
}

// Adder inserts rows.
type Adder interface {
	// Add inserts the rows of the vectors in order, and adds a fault for each that is refused.
	// If firstOnly is set, it may stop at the first.
	Add(ctx context.Context, vectors []*column.Vector, faults *column.Faults, firstOnly bool) error
	Finisher
}

// Acting is a dataset whose reading may do more than read, as calling a procedure may.
type Acting interface{ Acts() bool }
