package cache

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"slices"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/engine/spill"
	"sluice/project"
)

// A cache's content is the line "SLUICE CACHE 1", a line of JSON with its columns
// and index, its rows as an Arrow IPC stream, the CRC-32C of all that, and "END\n".
const (
	signature   = "SLUICE CACHE "
	version     = 1
	endMark     = "END\n"
	trailerSize = 4 + len(endMark)
	// mostHeaderBytes is for the line of JSON.
	mostHeaderBytes = 4 << 20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// contentWriter writes a cache's content.
type contentWriter struct {
	*spill.Writer
	out *bufio.Writer
	sum hash.Hash32
}

func newContentWriter(target io.Writer, shape spec.Shape) (*contentWriter, error) {
	w := &contentWriter{out: bufio.NewWriterSize(target, 256<<10), sum: crc32.New(castagnoli)}
	summed := io.MultiWriter(w.out, w.sum)
	w.Writer = spill.NewWriter(summed, shape.Columns)
	_, err := fmt.Fprintf(summed, "%s%d\n%s\n", signature, version, project.Compact(shape))
	return w, err
}

func (w *contentWriter) finish() error {
	if err := w.Close(); err != nil {
		return err
	}
	if _, err := w.out.Write(append(w.sum.Sum(nil), endMark...)); err != nil {
		return err
	}
	return w.out.Flush()
}

var (
	errDamaged   = errors.New("is damaged: its content does not match its checksum")
	errMisshapen = errors.New("is damaged: its content is not laid out as a cache's")
)

// readContent checks all the content before it parses any. Its errors continue a sentence about the cache.
func readContent(content *io.SectionReader) (shape spec.Shape, rows *spill.Reader, err error) {
	start := make([]byte, len(signature)+8)
	n, _ := content.ReadAt(start, 0)
	var found int
	switch _, err := fmt.Sscanf(string(start[:n]), signature+"%d\n", &found); {
	case err != nil && !bytes.HasPrefix([]byte(signature), start[:n]):
		return shape, nil, errors.New("is not a Sluice cache file, and one written by SSIS cannot be read")
	case found > version:
		return shape, nil, fmt.Errorf("has format %d, which needs a newer Sluice", found)
	}
	length := content.Size() - int64(trailerSize)
	trailer := make([]byte, trailerSize)
	if _, err := content.ReadAt(trailer, max(length, 0)); err != nil || string(trailer[4:]) != endMark {
		return shape, nil, errors.New("is cut short or damaged: its end is missing")
	}
	sum := crc32.New(castagnoli)
	if _, err := io.Copy(sum, io.NewSectionReader(content, 0, length)); err != nil {
		return shape, nil, fmt.Errorf("cannot be read: %w", err)
	}
	if sum.Sum32() != binary.BigEndian.Uint32(trailer) {
		return shape, nil, errDamaged
	}
	rest := bufio.NewReaderSize(io.NewSectionReader(content, 0, length), int(min(length, mostHeaderBytes)))
	_, _ = rest.ReadSlice('\n')
	line, err := rest.ReadSlice('\n')
	if err != nil || json.Unmarshal(line, &shape) != nil || len(shape.Columns) == 0 || shape.Traits != nil {
		return shape, nil, errMisshapen
	}
	if rows, err = spill.NewReader(rest, length, shape.Columns); err != nil {
		return shape, nil, errMisshapen
	}
	return shape, rows, nil
}

// next replaces the rows of batch with the next ones, or returns false at the end. Its errors are like readContent's.
func next(rows *spill.Reader, batch *column.Batch) (bool, error) {
	more, err := rows.Read(batch)
	if err != nil {
		return false, fmt.Errorf("cannot be read: %w", err)
	}
	if more && slices.ContainsFunc(batch.Vectors, leavesCalendar) {
		return false, errMisshapen
	}
	return more, nil
}

// leavesCalendar reports whether a vector has a date or time that could not even be printed.
func leavesCalendar(v *column.Vector) bool {
	last := int64(column.LastTick)
	switch v.Type.Kind {
	case column.Date:
		last /= column.TicksPerDay
	case column.Time:
		last = column.TicksPerDay
	case column.DateTime, column.DateTimeTZ:
	default:
		return false
	}
	const minutesPerDay = 24 * 60
	for row, word := range v.Words {
		var offset int64
		if v.Type.Wide() {
			offset = v.Highs[row]
		}
		if word += offset * column.TicksPerMinute; word < 0 || word > last || offset < -minutesPerDay || offset > minutesPerDay {
			return true
		}
	}
	return false
}
