package spill

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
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
	out    *witness
}

// witness keeps a writer's own error, which says more than Arrow's account of it.
type witness struct {
	io.Writer
	err error
}

func (w *witness) Write(data []byte) (n int, err error) {
	n, err = w.Writer.Write(data)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// packedVector is the parts of a vector that Arrow lays out another way.
type packedVector struct {
	valid, data []byte
	offsets     []int64
}

// NewWriter starts a stream of batches with these columns.
func NewWriter(w io.Writer, schema column.Schema) *Writer {
	layout, out := arrowSchema(schema), &witness{Writer: w}
	return &Writer{layout, ipc.NewWriter(out, ipc.WithSchema(layout)), make([]packedVector, len(schema)), out}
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
	err := w.stream.Write(array.NewRecordBatch(w.schema, arrays, int64(rows)))
	return cmp.Or(w.out.err, err)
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
func (w *Writer) Close() error {
	err := w.stream.Close()
	return cmp.Or(w.out.err, err)
}

// Reader reads what a Writer wrote.
type Reader struct {
	stream *ipc.Reader
	// left is how many more bytes its arrays can have.
	left int64
}

var errMisshapen = errors.New("its rows are not as large as it says")

// NewReader opens a stream of at most so many bytes, which has these columns. No size that it claims is believed beyond that.
func NewReader(r io.Reader, size int64, schema column.Schema) (*Reader, error) {
	limits := []ipc.Option{ipc.WithMetadataSizeLimit(size), ipc.WithBodySizeLimit(size), ipc.WithAllocator(&allowance{size})}
	// Arrow would make room for as many fields as a stream's own schema claims, so it is given the known one instead.
	if _, err := ipc.NewMessageReader(r, limits...).Message(); err != nil {
		return nil, err
	}
	var known bytes.Buffer
	if err := NewWriter(&known, schema).Close(); err != nil {
		return nil, err
	}
	const endMark = 8
	known.Truncate(known.Len() - endMark)
	// The buffer holds all of the schema's message, and the tables at the start of any other.
	in := bufio.NewReaderSize(io.MultiReader(&known, r), known.Len()+4096)
	stream, err := ipc.NewReaderFromMessageReader(bareMessages{ipc.NewMessageReader(in, limits...), in}, limits...)
	return &Reader{stream, size}, err
}

// check refuses arrays that reach past their buffers, or share them to seem larger than the stream.
func (r *Reader) check(rows arrow.RecordBatch) error {
	for _, values := range rows.Columns() {
		for _, buffer := range values.Data().Buffers() {
			if buffer != nil {
				r.left -= int64(buffer.Len())
			}
		}
		if r.left < 0 || int64(values.Len()) != rows.NumRows() || array.ValidateFull(values) != nil {
			return errMisshapen
		}
	}
	return nil
}

// Read replaces the rows of batch, which owns its vectors, with the next ones.
// It returns false at the end.
func (r *Reader) Read(batch *column.Batch) (bool, error) {
	if !r.stream.Next() {
		return false, r.stream.Err()
	}
	if err := r.check(r.stream.RecordBatch()); err != nil {
		return false, err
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
