// Package xmlscan steps through the tags of large XML documents, for workbooks and the XML source. It is several
// times as fast as encoding/xml, since it allocates nothing and resolves no namespaces. It reads no DTD.
package xmlscan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"sluice/project/plaintext"
)

// The faults that callers word for themselves.
var (
	ErrTooLong     = errors.New("it has a tag or text that is too long")
	ErrTooDeep     = errors.New("its XML is nested too deep")
	ErrUndecodable = errors.New("it has text that is not UTF-8")
	ErrNoElements  = errors.New("it has no elements")
)

// Limits bounds what a scanner holds.
type Limits struct {
	// TokenBytes is the longest tag, comment or text.
	TokenBytes int
	Depth      int
	// OneRoot refuses an element after the first has ended.
	OneRoot bool
}

// Scanner is at one tag of a document in UTF-8. What it gives is valid until the next step.
type Scanner struct {
	// Err is the first fault, which ends the scan.
	Err error
	// Name is the tag's, without its prefix.
	Name    []byte
	Closing bool
	// Text is the decoded text before the tag.
	Text []byte

	window
	limits     Limits
	attributes []byte
	// selfClosed is set at a tag such as <c/>, whose end the next step reports.
	selfClosed bool
	// open has the names of the open elements, which start at the offsets in depths.
	open    []byte
	depths  []int
	sawRoot bool
}

// New returns a scanner that is before the first tag.
func New(in io.Reader, limits Limits) *Scanner {
	return &Scanner{window: window{in: in, most: limits.TokenBytes}, limits: limits}
}

// Failf ends the scan, unless a fault has already.
func (s *Scanner) Failf(format string, args ...any) {
	if s.Err == nil {
		s.Err = fmt.Errorf(format, args...)
	}
}

// Starts reports whether the tag starts an element of that name.
func (s *Scanner) Starts(name string) bool { return !s.Closing && string(s.Name) == name }

// Depth is the number of open elements.
func (s *Scanner) Depth() int { return len(s.depths) }

// Within steps to the next tag, and returns false once the element that was opened at depth has ended.
func (s *Scanner) Within(depth int) bool { return s.Next() && s.Depth() >= depth }

// Next steps to the next tag. It returns false at a fault, or at the end of a complete document.
func (s *Scanner) Next() bool {
	s.Text = s.Text[:0]
	if s.selfClosed && s.Err == nil {
		s.selfClosed, s.Closing = false, true
		s.pop()
		return true
	}
	for s.Err == nil {
		if length := s.findByte(0, '<'); length < 0 {
			s.end(false)
			return false
		} else if length > 0 {
			s.Text = s.AppendDecoded(s.Text, s.takeText(length))
		}
		if s.Err == nil && s.readMarkup() {
			return s.Err == nil
		}
		if len(s.Text) > s.limits.TokenBytes {
			s.Failf("%w", ErrTooLong)
		}
	}
	return false
}

// end says what it means that no more could be read.
func (s *Scanner) end(inMarkup bool) {
	switch {
	case !errors.Is(s.readErr, io.EOF):
		s.Failf("%w", s.readErr)
	case inMarkup || s.Depth() > 0:
		s.Failf("its XML is cut short")
	case !s.sawRoot:
		s.Failf("%w", ErrNoElements)
	}
}

// takeText passes over some bytes, or at a fault over those before it.
func (s *Scanner) takeText(length int) []byte {
	if !utf8.Valid(s.unread()[:length]) {
		length = plaintext.Undecodable(s.unread()[:length])
		s.Failf("%w", ErrUndecodable)
	}
	return s.take(length)
}

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// readMarkup reads from a <, and reports whether that was an element's tag.
func (s *Scanner) readMarkup() bool {
	switch {
	case !s.holds(2):
		s.end(true)
	case s.unread()[1] == '?':
		s.takeThrough("<?", "?>")
	case s.unread()[1] != '!':
		if tag := s.takeTag(); s.Err == nil {
			s.enter(tag)
		}
		return true
	case s.startsWith("<!--"):
		s.takeThrough("<!--", "-->")
	case s.startsWith(cdataStart):
		s.Text = append(s.Text, withLineFeeds(s.takeThrough(cdataStart, cdataEnd))...)
	default:
		// The declarations inside a DOCTYPE are passed over one by one, and its closing ]> is text outside any element.
		if tag := s.takeTag(); s.Depth() > 0 {
			s.failAt(tag)
		}
	}
	return false
}

// takeThrough passes over markup that has an end of its own, and returns its content.
func (s *Scanner) takeThrough(start, end string) []byte {
	at := s.find(len(start), end)
	if at < 0 {
		s.end(true)
		return nil
	}
	if markup := s.takeText(at + len(end)); s.Err == nil {
		return markup[len(start):at]
	}
	return nil
}

// takeTag passes over a tag, and returns it without its <. It ends in > unless another < came first.
func (s *Scanner) takeTag() []byte {
	for at := 1; s.holds(at + 1); at++ {
		switch c := s.unread()[at]; c {
		case '>':
			return s.takeText(at + 1)[1:]
		case '<':
			return s.takeText(at)[1:]
		case '"', '\'':
			if at = s.findByte(at+1, c); at < 0 {
				s.end(true)
				return nil
			}
		}
	}
	s.end(true)
	return nil
}

func (s *Scanner) failAt(tag []byte) { s.Failf("its XML is malformed at %.40q", "<"+string(tag)) }

// enter makes the tag current, and checks that elements nest.
func (s *Scanner) enter(whole []byte) {
	if len(whole) < len("a>") || whole[len(whole)-1] != '>' {
		s.failAt(whole)
		return
	}
	tag := whole[:len(whole)-1]
	if s.Closing = tag[0] == '/'; s.Closing {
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
	s.Name, s.attributes = tag[start:end], tag[end:]
	switch {
	case s.Closing && (s.Depth() == 0 || !bytes.Equal(s.open[s.depths[s.Depth()-1]:], s.Name)):
		s.Failf("its XML ends an element %.40q that is not open", s.Name)
	case s.Closing:
		s.pop()
	// No name starts with a byte below the letters, and a < between quotes shows that one of them is missing.
	case len(s.Name) == 0 || tag[0] < 'A' && tag[0] != ':' || bytes.IndexByte(s.attributes, '<') >= 0 || s.limits.OneRoot && s.Depth() == 0 && s.sawRoot:
		s.failAt(whole)
	case s.Depth() == s.limits.Depth:
		s.Failf("%w", ErrTooDeep)
	default:
		s.depths, s.open, s.sawRoot = append(s.depths, len(s.open)), append(s.open, s.Name...), true
	}
}

func (s *Scanner) pop() {
	last := s.Depth() - 1
	s.open, s.depths = s.open[:s.depths[last]], s.depths[:last]
}

// NextAttribute takes an attribute off the tag. Its name has any prefix, and is empty after the last. Its value is not decoded.
func (s *Scanner) NextAttribute() (name, value []byte) {
	if len(s.attributes) == 0 {
		return nil, nil
	}
	name, rest, found := bytes.Cut(s.attributes, []byte("="))
	if name, rest = bytes.TrimSpace(name), bytes.TrimSpace(rest); !found && len(name) == 0 {
		return nil, nil
	}
	// A space in the name means that an attribute before it has no value.
	if len(name) > 0 && !bytes.ContainsFunc(name, isSpace) && len(rest) > 0 && (rest[0] == '"' || rest[0] == '\'') {
		if value, s.attributes, found = bytes.Cut(rest[1:], rest[:1]); found {
			return name, value
		}
	}
	s.Failf("its XML has a malformed attribute %.40q", name)
	return nil, nil
}

func isSpace(r rune) bool { return r <= ' ' }
