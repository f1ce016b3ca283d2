package spill

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"sluice/engine/column"
	"sluice/project/atomicfile"
)

// Spool is a queue of batches that is filled, then read once. It is for one goroutine at a time.
type Spool struct {
	budget *Budget
	schema column.Schema
	rows   int64
	// held are the first batches, which fitted the budget. The rest are in file.
	held   []*column.Batch
	file   *tempFile
	buffer *bufio.Writer
	writer *Writer
	reader *Reader
}

const fileBuffer = 256 << 10

// NewSpool returns an empty spool. The caller must Close it.
func NewSpool(budget *Budget, schema column.Schema) *Spool {
	return &Spool{budget: budget, schema: schema}
}

// Rows is the number of rows appended.
func (s *Spool) Rows() int64 { return s.rows }

// Append copies a batch to the end.
func (s *Spool) Append(batch *column.Batch) (err error) {
	s.rows += int64(batch.Len())
	if s.file == nil {
		kept := column.NewBatch(s.schema)
		kept.AppendRows(batch, batch.Len())
		if s.budget.reserve(kept.Size()) {
			s.held = append(s.held, kept)
			return nil
		}
		if s.file, err = s.budget.createFile(); err != nil {
			return err
		}
		s.buffer = bufio.NewWriterSize(s.file, fileBuffer)
		s.writer = NewWriter(s.buffer, s.schema)
	}
	return spoolError(s.writer.Write(batch))
}

// Next returns the next batch, or nil at the end. It may fill and return
// scratch, which must own its vectors.
func (s *Spool) Next(scratch *column.Batch) (*column.Batch, error) {
	if len(s.held) > 0 {
		batch := s.held[0]
		s.held[0], s.held = nil, s.held[1:]
		s.budget.release(batch.Size())
		return batch, nil
	}
	if s.file == nil {
		return nil, nil
	}
	if s.reader == nil {
		if err := s.rewind(); err != nil {
			return nil, spoolError(err)
		}
	}
	if more, err := s.reader.Read(scratch); !more {
		return nil, spoolError(err)
	}
	return scratch, nil
}

func (s *Spool) rewind() (err error) {
	if err = s.writer.Close(); err != nil {
		return err
	}
	if err = s.buffer.Flush(); err != nil {
		return err
	}
	size, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	s.reader, err = NewReader(bufio.NewReaderSize(io.NewSectionReader(s.file, 0, size), fileBuffer), size, s.schema)
	return err
}

// Close frees the spool's memory and file. It may be called twice.
func (s *Spool) Close() {
	for _, batch := range s.held {
		s.budget.release(batch.Size())
	}
	if s.file != nil {
		_ = s.file.Close()
	}
	s.held, s.file = nil, nil
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep waiting rows in %s: %w", os.TempDir(), atomicfile.Cause(err))
}
