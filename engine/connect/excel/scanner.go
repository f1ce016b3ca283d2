package excel

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const (
	// mostTokenBytes is well above the longest cell, with every character escaped.
	mostTokenBytes = 4 << 20
	mostDepth      = 100
)

var errCutShort = errors.New("its XML is cut short")

// scanner steps through the tags of the two large kinds of part, sheets and
// shared strings, several times as fast as encoding/xml. The first fault ends
// the scan and stays in err.
type scanner struct {
	in  *bufio.Reader
	err error

	// name, without its prefix, and attributes are the current tag's, until the next call of next.
	name, attributes []byte
	closing          bool
	// selfClosed is set at a tag such as <c/>, whose end the next step reports.
	selfClosed bool
	// text is the decoded text before the tag.
	text []byte

	// open has the names of the open elements, which start at the offsets in depths.
	open    []byte
	depths  []int
	sawRoot bool
	spare   []byte
}

func newScanner(in io.Reader) *scanner { return &scanner{in: bufio.NewReaderSize(in, 64<<10)} }

func (s *scanner) failf(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

func (s *scanner) starts(name string) bool { return !s.closing && string(s.name) == name }

// depth is the number of open elements.
func (s *scanner) depth() int { return len(s.depths) }

// within steps to the next tag, and returns false once the element that was opened at depth has ended.
func (s *scanner) within(depth int) bool { return s.next() && s.depth() >= depth }

// next steps to the next tag. It returns false at a fault, or at the end of a complete document.
func (s *scanner) next() bool {
	s.text = s.text[:0]
	if s.selfClosed && s.err == nil {
		s.selfClosed, s.closing = false, true
		s.pop()
		return true
	}
	for s.err == nil {
		text, err := s.readThrough('<', nil)
		if err != nil {
			if !errors.Is(err, io.EOF) || s.depth() > 0 || !s.sawRoot {
				s.failReading(err)
			}
			return false
		}
		if len(text) > 1 {
			s.appendText(text[:len(text)-1])
		}
		tag := s.readTag()
		switch {
		case s.err != nil:
		case len(tag) == 0:
			s.failf("it has an empty tag")
		case tag[0] == '?', bytes.HasPrefix(tag, []byte("!--")):
		case bytes.HasPrefix(tag, []byte(cdataStart)):
			s.text = append(s.text, tag[len(cdataStart):len(tag)-len("]]")]...)
		default:
			s.enter(tag)
			return s.err == nil
		}
	}
	return false
}

func (s *scanner) failReading(err error) {
	if errors.Is(err, io.EOF) {
		err = errCutShort
	}
	s.failf("%w", err)
}

// readThrough returns start and the input up to and including the next delimiter, valid until the next read.
func (s *scanner) readThrough(delimiter byte, start []byte) ([]byte, error) {
	if start == nil {
		piece, err := s.in.ReadSlice(delimiter)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return piece, err
		}
		start = piece
	}
	s.spare = append(s.spare[:0], start...)
	for len(s.spare) <= mostTokenBytes {
		piece, err := s.in.ReadSlice(delimiter)
		if s.spare = append(s.spare, piece...); !errors.Is(err, bufio.ErrBufferFull) {
			return s.spare, err
		}
	}
	return nil, errors.New("it has a tag or text that is too long")
}

// readTag returns what lies between the < just read and its >.
func (s *scanner) readTag() []byte {
	var tag []byte
	for {
		var err error
		if tag, err = s.readThrough('>', tag); err != nil {
			s.failReading(err)
			return nil
		}
		if inside := tag[:len(tag)-1]; isWholeTag(inside) {
			return inside
		}
	}
}

const cdataStart = "![CDATA["

// isWholeTag reports whether a > after this ends the tag, rather than lying in a comment or in quotes.
func isWholeTag(tag []byte) bool {
	if len(tag) > 0 && tag[0] == '!' {
		return bytes.HasSuffix(tag, []byte("--")) && tag[1] == '-' || bytes.HasSuffix(tag, []byte("]]")) && tag[1] != '-'
	}
	var quote byte
	for _, c := range tag {
		if c == quote {
			quote = 0
		} else if quote == 0 && (c == '"' || c == '\'') {
			quote = c
		}
	}
	return quote == 0
}

// enter makes the tag current, and checks that elements nest.
func (s *scanner) enter(tag []byte) {
	if s.closing = tag[0] == '/'; s.closing {
		tag = tag[1:]
	} else if s.selfClosed = tag[len(tag)-1] == '/'; s.selfClosed {
		tag = tag[:len(tag)-1]
	}
	start, end := 0, 0
	for ; end < len(tag) && tag[end] > ' '; end++ {
		if tag[end] == ':' {
			start = end + 1
		}
	}
	s.name, s.attributes = tag[start:end], tag[end:]
	switch {
	case s.closing && (s.depth() == 0 || !bytes.Equal(s.open[s.depths[s.depth()-1]:], s.name)):
		s.failf("its XML ends an element %.40q that is not open", s.name)
	case s.closing:
		s.pop()
	case len(s.name) == 0 || s.name[0] == '!' || s.depth() == mostDepth || s.depth() == 0 && s.sawRoot || bytes.IndexByte(tag, '<') >= 0:
		s.failf("its XML is malformed at %.40q", tag)
	default:
		s.depths, s.open, s.sawRoot = append(s.depths, len(s.open)), append(s.open, s.name...), true
	}
}

func (s *scanner) pop() {
	last := s.depth() - 1
	s.open, s.depths = s.open[:s.depths[last]], s.depths[:last]
}

// nextAttribute takes an attribute off the current tag. Its name is empty after
// the last. Values are not decoded: none that is read here can hold an entity.
func (s *scanner) nextAttribute() (name, value []byte) {
	name, rest, found := bytes.Cut(s.attributes, []byte("="))
	if name, rest = bytes.TrimSpace(name), bytes.TrimSpace(rest); !found && len(name) == 0 {
		return nil, nil
	}
	if len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'') {
		if value, s.attributes, found = bytes.Cut(rest[1:], rest[:1]); found {
			return name, value
		}
	}
	s.failf("its XML has a malformed attribute %.40q", name)
	return nil, nil
}
