package xmlfile

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"sluice/engine/column"
	"sluice/engine/flow"
)

// element is one that has started and not yet ended.
type element struct {
	name         string
	number, line int
	// text is kept only if a column takes it. isNil is set by xsi:nil.
	text         []byte
	keeps, isNil bool
	// values is nil unless the element is a row. fault says why they would not be all that it holds for them.
	values []*string
	fault  string
	// heldBefore is what the source held when the element started.
	heldBefore int
}

type source struct {
	*Settings
	env     *flow.Env
	label   string
	file    *os.File
	input   *meter
	decoder *xml.Decoder
	columns column.Schema
	origins int
	open    []element
	// started counts the elements so far, and rows those that were rows.
	started, rows int
	// held is the bytes of text that the open rows have kept.
	held  int
	ended bool
	// failure waits until the rows before it have been passed on.
	failure error
}

func open(env *flow.Env, path string, s *Settings, columns column.Schema) (flow.Source, error) {
	file, _, err := env.Scope().Open(path)
	if err != nil {
		return nil, err
	}
	input, label := &meter{Reader: file}, filepath.Base(path)
	decoder, err := NewDecoder(input)
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s line 1: %w", label, err)
	}
	return &source{Settings: s, env: env, label: label, file: file, input: input, decoder: decoder, columns: columns, origins: env.NewOrigins(label + " line")}, nil
}

func (s *source) Close() { _ = s.file.Close() }

// next returns the next row to end, or nil after the last.
func (s *source) next(ctx context.Context) (*element, error) {
	for !s.ended && ctx.Err() == nil {
		s.input.sinceToken = 0
		line, _ := s.decoder.InputPos()
		token, err := s.decoder.Token()
		if errors.Is(err, errTooLong) {
			return nil, s.tooLong(line)
		} else if errors.Is(err, io.EOF) && s.started == 0 {
			return nil, fmt.Errorf("%s is empty or is not XML: it has no elements", s.label)
		}
		if s.ended = errors.Is(err, io.EOF); s.ended && s.rows == 0 {
			s.env.Warnf("%s has no element %q", s.label, s.Element)
		} else if err != nil && !s.ended {
			return nil, fmt.Errorf("%s is not sound XML: %w", s.label, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if s.start(token); len(s.open) > mostDepth {
				return nil, fmt.Errorf("%s nests its elements more than %d deep", s.label, mostDepth)
			}
		case xml.CharData:
			if last := len(s.open) - 1; last >= 0 && s.open[last].keeps {
				s.open[last].text = append(s.open[last].text, token...)
				s.held += len(token)
			}
		case xml.EndElement:
			if row := s.end(); row != nil {
				return row, nil
			}
		}
		if s.held > mostValueBytes {
			return nil, s.tooLong(line)
		}
	}
	return nil, ctx.Err()
}

func (s *source) tooLong(line int) error {
	return fmt.Errorf("%s line %d has a tag, text or row longer than the limit of %s", s.label, line, humanize.IBytes(mostValueBytes))
}

func (s *source) start(token xml.StartElement) {
	s.started++
	e := element{name: token.Name.Local, number: s.started, heldBefore: s.held}
	depth := len(s.open)
	e.keeps = s.isMember(depth-1, e.name)
	if depth > 0 && s.isMember(depth-2, s.open[depth-1].name) {
		s.open[depth-2].fault = fmt.Sprintf("its %s has an element %s inside; read that as a row of its own", s.open[depth-1].name, e.name)
	}
	if e.name == s.Element {
		e.line, _ = s.decoder.InputPos()
		e.values = make([]*string, len(s.Columns))
		e.keeps = e.keeps || slices.ContainsFunc(s.Columns, func(c Column) bool { return c.From == FromText })
	}
	for _, attribute := range token.Attr {
		e.isNil = e.isNil || attribute.Name.Local == "nil" && (attribute.Value == "true" || attribute.Value == "1")
		if attribute.Name.Space != "xmlns" {
			s.take(&e, attribute.Name.Local, attribute.Value)
		}
	}
	s.open = append(s.open, e)
}

// isMember reports whether a column takes the child of that name of the open element at some depth.
func (s *source) isMember(parent int, name string) bool {
	return parent >= 0 && s.open[parent].values != nil &&
		slices.ContainsFunc(s.Columns, func(c Column) bool { return c.From == FromMember && c.Name == name })
}

// take gives a row the value of an attribute or child.
func (s *source) take(row *element, name, value string) {
	for i := range row.values {
		if c := s.Columns[i]; c.From != FromMember || c.Name != name {
			continue
		} else if row.values[i] != nil {
			row.fault = fmt.Sprintf("it has more than one %s; read those as rows of their own", name)
		}
		row.values[i] = &value
	}
}

// end returns the element if it is a row.
func (s *source) end() *element {
	last := len(s.open) - 1
	e := s.open[last]
	if last > 0 && e.keeps && !e.isNil {
		s.take(&s.open[last-1], e.name, string(e.text))
	}
	for i := range e.values {
		switch c := s.Columns[i]; {
		case c.From == FromText && !e.isNil:
			e.values[i] = new(string(e.text))
		case c.From == FromNumber:
			for _, around := range slices.Backward(s.open) {
				if around.name == c.Name && e.values[i] == nil {
					e.values[i] = new(strconv.Itoa(around.number))
				}
			}
		}
	}
	if s.open = s.open[:last]; e.values == nil {
		return nil
	}
	s.rows, s.held = s.rows+1, e.heldBefore
	return &e
}
