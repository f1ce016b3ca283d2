package sqldb

import (
	"bytes"
	"context"
	"math"

	"sluice/engine/column"
)

// Foreseer is a Conn that can tell, without writing, what a table would make of values.
type Foreseer interface {
	Foresee(ctx context.Context, table string, columns column.Schema) (Foresight, error)
}

// Foresight is how a table stores some columns.
type Foresight struct {
	Columns []Foreseen
	// Picky is set if the table may refuse values that fit their columns, as by a check, a foreign key or a trigger.
	Picky bool
}

// Foreseen is how one column stores values.
type Foreseen struct {
	Stored
	// Padding, if set, is the byte that values are filled up with.
	Padding string
	// DropsOffset is set if only the instant is kept of a time with an offset.
	DropsOffset bool
	// Respell is set for text that the database spells its own way, as it does JSON. It returns some
	// rows as they would be read back, and fails as a statement does if the database refuses one.
	Respell func(ctx context.Context, values *column.Vector, rows []int32) ([][]byte, error)
}

// Plain returns values that fit the column in a form that storing them does not change. It may use scratch.
func (f *Foreseen) Plain(values, scratch *column.Vector) *column.Vector {
	if f.Padding == "" && !f.Single {
		return values
	}
	scratch.Reset(values.Type)
	scratch.Borrow(values.Data)
	scratch.Nulls = append(scratch.Nulls, values.Nulls...)
	for row, word := range values.Words {
		if f.Single {
			word = int64(math.Float64bits(Widen(float32(math.Float64frombits(uint64(word))))))
		} else {
			start := column.SpanStart(word)
			word = column.Span(start, start+len(bytes.TrimRight(values.Bytes(row), f.Padding)))
		}
		scratch.Words = append(scratch.Words, word)
	}
	return scratch
}
