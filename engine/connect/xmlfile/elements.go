package xmlfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"sluice/engine/column"
	"sluice/engine/connect/xmlscan"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/project/plaintext"
)

// element is one that has started and not yet ended. Its buffers serve the next at its depth.
type element struct {
	name   []byte
	number int
	// text is kept only if a column takes it. isNil is set by xsi:nil.
	text                          []byte
	isRow, isMember, keeps, isNil bool
	// values, line and fault are a row's. fault says why the values would not be all that it holds for them.
	values []value
	line   int64
	fault  string
	// heldBefore is what the source held when the element started.
	heldBefore int
}

type value struct {
	text []byte
	set  bool
}

type source struct {
	*Settings
	env     *flow.Env
	label   string
	file    *scope.Reader
	decoded *plaintext.Reader
	xml     *xmlscan.Scanner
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
	scratch []byte
}

func open(env *flow.Env, path string, s *Settings, columns column.Schema) (flow.Source, error) {
	file, _, err := env.Scope().Open(path)
	if err != nil {
		return nil, err
	}
	label := filepath.Base(path)
	decoded, err := decode(file)
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s line 1: %w", label, err)
	}
	return &source{
		Settings: s, env: env, label: label, file: file, decoded: decoded, columns: columns, origins: env.NewOrigins(label + " line"),
		xml: xmlscan.New(decoded, xmlscan.Limits{TokenBytes: mostValueBytes, Depth: mostDepth}),
	}, nil
}

func (s *source) Close() { _ = s.file.Close() }

// next returns the next row to end, valid until the next call, or nil after the last.
func (s *source) next(ctx context.Context) (*element, error) {
	const elementsPerCheck = 1024
	for !s.ended && s.xml.Next() {
		if last := len(s.open) - 1; last >= 0 && s.open[last].keeps {
			s.open[last].text = append(s.open[last].text, s.xml.Text...)
			s.held += len(s.xml.Text)
		}
		if s.held > mostValueBytes {
			return nil, s.explain(xmlscan.ErrTooLong)
		}
		if s.xml.Closing {
			if ended := s.end(); ended.isRow {
				return ended, nil
			}
		} else if s.start(); s.started%elementsPerCheck == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if s.xml.Err != nil {
		return nil, s.explain(s.xml.Err)
	}
	if !s.ended && s.rows == 0 {
		s.env.Warnf("%s has no element %q", s.label, s.Element)
	}
	s.ended = true
	return nil, nil
}

func (s *source) explain(err error) error {
	switch line := s.xml.Line(); {
	case errors.Is(err, xmlscan.ErrNoElements):
		return fmt.Errorf("%s is empty or is not XML: %w", s.label, err)
	case errors.Is(err, xmlscan.ErrTooLong):
		return fmt.Errorf("%s line %d has a tag, text or row longer than the limit of %s", s.label, line, humanize.IBytes(mostValueBytes))
	case errors.Is(err, xmlscan.ErrTooDeep):
		return fmt.Errorf("%s nests its elements more than %d deep", s.label, mostDepth)
	case errors.Is(err, xmlscan.ErrUndecodable):
		return fmt.Errorf("%s %w", s.label, s.decoded.Fault(line))
	default:
		return fmt.Errorf("%s line %d: %w", s.label, line, err)
	}
}

func (s *source) start() {
	s.started++
	depth, name := len(s.open), s.xml.Name
	s.open = slices.Grow(s.open, 1)[:depth+1]
	e := &s.open[depth]
	e.name, e.number, e.heldBefore, e.text, e.isNil, e.fault = append(e.name[:0], name...), s.started, s.held, e.text[:0], false, ""
	e.isMember = depth > 0 && s.open[depth-1].isRow &&
		slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Name == string(name) && c.From == FromMember })
	if depth > 0 && s.open[depth-1].isMember {
		s.open[depth-2].fault = fmt.Sprintf("its %s has an element %s inside; read that as a row of its own", s.open[depth-1].name, name)
	}
	if e.keeps, e.isRow = e.isMember, string(name) == s.Element; e.isRow {
		e.line, e.values = s.xml.Line(), column.Resize(e.values, len(s.Columns))
		for i, c := range s.Columns {
			e.values[i].set, e.keeps = false, e.keeps || c.From == FromText
		}
	}
	s.readAttributes(e)
}

func (s *source) readAttributes(e *element) {
	for name, raw := s.xml.NextAttribute(); len(name) > 0; name, raw = s.xml.NextAttribute() {
		s.scratch = s.xml.AppendDecoded(s.scratch[:0], raw)
		local := name[bytes.IndexByte(name, ':')+1:]
		e.isNil = e.isNil || string(local) == "nil" && (string(s.scratch) == "true" || string(s.scratch) == "1")
		if e.isRow && !bytes.HasPrefix(name, []byte("xmlns:")) {
			s.take(e, local, s.scratch)
			s.held += len(s.scratch)
		}
	}
}

// take gives a row the value of an attribute or child.
func (s *source) take(row *element, name, text []byte) {
	for i := range row.values {
		if c := &s.Columns[i]; c.Name != string(name) || c.From != FromMember {
			continue
		} else if row.values[i].set {
			row.fault = fmt.Sprintf("it has more than one %s; read those as rows of their own", name)
		}
		row.values[i].assign(text)
	}
}

func (v *value) assign(text []byte) { v.text, v.set = append(v.text[:0], text...), true }

// end closes the innermost element, and completes its values if it is a row.
func (s *source) end() *element {
	last := len(s.open) - 1
	e := &s.open[last]
	if e.isMember && !e.isNil {
		s.take(&s.open[last-1], e.name, e.text)
	}
	if s.held-e.heldBefore > mostReusedBytes {
		ended := *e
		*e, e = element{}, &ended
	}
	if e.isRow {
		s.complete(e)
		s.rows, s.held = s.rows+1, e.heldBefore
	}
	s.open = s.open[:last]
	return e
}

func (s *source) complete(row *element) {
	for i := range s.Columns {
		switch c, v := &s.Columns[i], &row.values[i]; {
		case c.From == FromText && !row.isNil:
			v.assign(row.text)
		case c.From == FromNumber:
			for depth := len(s.open) - 1; depth >= 0 && !v.set; depth-- {
				if v.set = string(s.open[depth].name) == c.Name; v.set {
					v.text = strconv.AppendInt(v.text[:0], int64(s.open[depth].number), 10)
				}
			}
		}
	}
}
