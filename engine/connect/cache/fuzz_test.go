package cache

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"runtime/metrics"
	"testing"

	"sluice/engine/column"
	"sluice/engine/spec"
)

// unsealed returns a cache's content up to its checksum.
func unsealed(content []byte) []byte { return content[:len(content)-trailerSize] }

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// readSealed reads some content under a checksum that fits it, so that only the checks after that one can refuse it.
func readSealed(t *testing.T, body []byte) (rows int, err error) {
	content := append(binary.BigEndian.AppendUint32(bytes.Clone(body), crc32.Checksum(body, castagnoli)), endMark...)
	defer func(before uint64) {
		if taken := allocated() - before; taken > 16<<20+1000*uint64(len(body)) {
			t.Fatalf("%d bytes of content took %d of memory", len(body), taken)
		}
	}(allocated())
	shape, reader, err := readContent(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
	if err != nil {
		return 0, err
	}
	for batch := column.NewBatch(shape.Columns); ; rows += batch.Len() {
		if more, err := next(reader, batch); !more {
			return rows, err
		}
		for _, v := range batch.Vectors {
			if v.Len() != batch.Len() {
				t.Fatalf("a column has %d of %d rows", v.Len(), batch.Len())
			}
			for row := range v.Len() {
				_ = v.String(row)
			}
		}
	}
}

// ofEveryType returns the content of a cache with a row of values and a row of NULLs.
func ofEveryType(t testing.TB) []byte {
	batch := &column.Batch{Origins: make([]column.Origin, 2)}
	var shape spec.Shape
	for _, c := range [][2]string{
		{"text", "é"}, {"bytes", "00ff"}, {"int", "1"}, {"bool", "true"}, {"float", "0.5"}, {"decimal(10,2)", "1.5"}, {"decimal(38,2)", "1.5"}, {"date", "2000-01-01"},
		{"time", "12:00"}, {"datetime", "2000-01-01 12:00"}, {"datetimetz", "2000-01-01 12:00+01:00"}, {"uuid", "00000000-0000-0000-0000-000000000001"},
	} {
		of, _ := column.ParseType(c[0])
		v, err := column.ParseValue(c[1], of)
		if err != nil {
			t.Fatal(err)
		}
		v.AppendNull()
		batch.Vectors, shape.Columns = append(batch.Vectors, v), append(shape.Columns, column.Column{Name: c[0], Type: of})
	}
	var content bytes.Buffer
	w, err := newContentWriter(&content, shape)
	if err != nil || w.Write(batch) != nil || w.finish() != nil {
		t.Fatal("cannot write the cache")
	}
	return unsealed(content.Bytes())
}

func FuzzContent(f *testing.F) {
	saved, err := os.ReadFile("testdata/format-1.caw")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(unsealed(saved))
	f.Add(ofEveryType(f))
	f.Fuzz(func(t *testing.T, body []byte) { _, _ = readSealed(t, body) })
}

func TestNoSizeThatACacheClaimsIsBelieved(t *testing.T) {
	sound := ofEveryType(t)
	if rows, err := readSealed(t, sound); rows != 2 || err != nil {
		t.Fatalf("it has %d rows: %v", rows, err)
	}
	stream := bytes.Index(sound, []byte("}\n")) + 2
	for at := stream; at+4 <= len(sound); at += 4 {
		for _, claim := range []uint32{3, 200 << 20, 1<<31 - 1, 1<<32 - 1} {
			body := bytes.Clone(sound)
			binary.LittleEndian.PutUint32(body[at:], claim)
			if rows, _ := readSealed(t, body); rows > 2 {
				t.Fatalf("with %d at %d it has %d rows", claim, at, rows)
			}
		}
	}
}
