package lookup

import (
	"encoding/binary"

	"sluice/engine/column"
	"sluice/engine/key"
)

// An answer is what a cache holds for a key: a tag byte, and then
const (
	// one row: the record of its returned columns, and its extras;
	tagRow byte = iota
	// one whose returned value is at fault: the message, and its extras;
	tagBad
	// just the message, for a key whose rows cannot be put in order or told apart by range;
	tagSpoilt
	// the same, for a key that could not be added;
	tagRefused
	// a list of two rows that disagree;
	tagAmbiguous
	// a list of all its rows;
	tagRows
	// an index of its rows by range;
	tagRanges
	// or nothing, for a key that the reference is known to lack.
	tagAbsent
)

// row is one reference row, taken apart. Each extra is there only if the plan needs it.
type row struct {
	whole []byte
	// content is the tag with the record or message.
	content []byte
	origin  column.Origin
	// order sorts as the row does. The row holds each value that sorts from from, up to but not including to.
	order, from, to []byte
	// spelling is the record of its key, if a rule may have changed that.
	spelling []byte
}

// openEnd sorts after every value, as no bytes sort before.
var openEnd = []byte{0xff}

func (l *plan) readRow(whole []byte) row {
	size := 1
	if whole[0] == tagRow {
		size += key.RecordSize(whole[1:], l.returnedTypes)
	} else {
		_, after := key.CutSized(whole[1:])
		size = len(whole) - len(after)
	}
	r, rest := row{whole: whole, content: whole[:size], to: openEnd}, whole[size:]
	if l.descending != nil {
		r.order, rest = key.CutSized(rest)
	}
	if l.span != nil {
		if r.from, rest = key.CutSized(rest); !l.span.asOf {
			r.to, rest = key.CutSized(rest)
		}
	}
	if l.loose {
		r.spelling, rest = key.CutSized(rest)
	}
	if l.positional {
		line, width := binary.Uvarint(rest)
		source, _ := binary.Uvarint(rest[width:])
		r.origin = column.NewOrigin(int(source), int64(line))
	}
	return r
}

// someRow returns one of the rows in an answer, or nil if it has none.
func someRow(answer []byte) []byte {
	switch answer[0] {
	case tagRow, tagBad:
		return answer
	case tagAmbiguous, tagRows:
		return list(answer[1:]).at(0)
	case tagRanges:
		return readIndex(answer).rows.at(0)
	}
	return nil
}

func appendMessage(dst []byte, tag byte, message string) []byte {
	return key.AppendSized(append(dst, tag), []byte(message))
}

func messageIn(answer []byte) string {
	message, _ := key.CutSized(answer[1:])
	return string(message)
}
