package spill

import (
	"io"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"sluice/engine/column"
)

// A stream stores vectors as they are in memory: text and bytes as a binary
// field, any other type as an int64 field of its words, followed by one of its
// high words if it is wide. The last field is the rows' origins.

func arrowSchema(schema column.Schema) *arrow.Schema {
	var fields []arrow.Field
	add := func(name string, t arrow.DataType) {
		fields = append(fields, arrow.Field{Name: name, Type: t, Nullable: true})
	}
	for _, c := range schema {
		if c.Type.Variable() {
			add(c.Name, arrow.BinaryTypes.LargeBinary)
		} else {
			add(c.Name, arrow.PrimitiveTypes.Int64)
		}
		if c.Type.Wide() {
			add(c.Name+" (high)", arrow.PrimitiveTypes.Int64)
		}
	}
	add("(origin)", arrow.PrimitiveTypes.Int64)
	return arrow.NewSchema(fields, nil)
}

// Writer writes batches as an Arrow IPC stream.
type Writer struct {
	schema *arrow.Schema
	stream *ipc.Writer
	packed []packedVector
}

// packedVector is the parts of a vector that Arrow lays out another way.
type packedVector struct {
	valid, data []byte
	offsets     []int64
}

// NewWriter starts a stream of batches with these columns.
func NewWriter(w io.Writer, schema column.Schema) *Writer {
	layout := arrowSchema(schema)
	return &Writer{layout, ipc.NewWriter(w, ipc.WithSchema(layout)), make([]packedVector, len(schema))}
}

// Write adds a batch.
func (w *Writer) Write(batch *column.Batch) error {
	rows := batch.Len()
	var arrays []arrow.Array
	add := func(buffers ...[]byte) {
		wrapped := make([]*memory.Buffer, len(buffers))
		for i, buffer := range buffers {
			if len(buffer) > 0 {
				wrapped[i] = memory.NewBufferBytes(buffer)
			}
		}
		nulls := 0
		if len(buffers[0]) > 0 {
			nulls = rows - bitutil.CountSetBits(buffers[0], 0, rows)
		}
		arrays = append(arrays, array.MakeFromData(array.NewData(w.schema.Field(len(arrays)).Type, rows, wrapped, nil, nulls, 0)))
	}
	for i, v := range batch.Vectors {
		packed := &w.packed[i]
		packed.fill(v)
		if v.Type.Variable() {
			add(packed.valid, arrow.GetBytes(packed.offsets), packed.data)
		} else {
			add(packed.valid, arrow.GetBytes(v.Words))
		}
		if v.Type.Wide() {
			add(nil, arrow.GetBytes(v.Highs))
		}
	}
	add(nil, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(batch.Origins))), 8*rows))
	return w.stream.Write(array.NewRecordBatch(w.schema, arrays, int64(rows)))
}

func (p *packedVector) fill(v *column.Vector) {
	p.valid, p.data, p.offsets = p.valid[:0], p.data[:0], append(p.offsets[:0], 0)
	if len(v.Nulls) > 0 {
		p.valid = column.Resize(p.valid, (v.Len()+7)/8)
		for row := range v.Len() {
			bitutil.SetBitTo(p.valid, row, !v.IsNull(row))
		}
	}
	if v.Type.Variable() {
		for row := range v.Len() {
			p.data = append(p.data, v.Bytes(row)...)
			p.offsets = append(p.offsets, int64(len(p.data)))
		}
	}
}

// Close ends the stream.
func (w *Writer) Close() error { return w.stream.Close() }

// Reader reads what a Writer wrote.
type Reader struct{ stream *ipc.Reader }

// NewReader opens a stream, which must have these columns.
func NewReader(r io.Reader, schema column.Schema) (*Reader, error) {
	stream, err := ipc.NewReader(r, ipc.WithSchema(arrowSchema(schema)))
	return &Reader{stream}, err
}

// Read replaces the rows of batch, which owns its vectors, with the next ones.
// It returns false at the end.
func (r *Reader) Read(batch *column.Batch) (bool, error) {
	if !r.stream.Next() {
		return false, r.stream.Err()
	}
	batch.Reset()
	arrays := r.stream.RecordBatch().Columns()
	next := func() (a arrow.Array) {
		a, arrays = arrays[0], arrays[1:]
		return a
	}
	for _, v := range batch.Vectors {
		values := next()
		if texts, ok := values.(*array.LargeBinary); ok {
			for row := range texts.Len() {
				v.AppendBytes(texts.Value(row))
			}
		} else {
			v.Words = append(v.Words, values.(*array.Int64).Values()...)
		}
		if v.Type.Wide() {
			v.Highs = append(v.Highs, next().(*array.Int64).Values()...)
		}
		for row := 0; values.NullN() > 0 && row < values.Len(); row++ {
			if values.IsNull(row) {
				v.MarkNull(row)
			}
		}
	}
	for _, origin := range next().(*array.Int64).Values() {
		batch.Origins = append(batch.Origins, column.Origin(origin))
	}
	return true, nil
}
