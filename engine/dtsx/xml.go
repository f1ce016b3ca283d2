package dtsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/connect/xmlfile"
)

// element is an XML element, without namespaces. A nil one has no attributes, children or text.
type element struct {
	name       string
	attributes []xml.Attr
	content    string
	parent     *element
	children   []*element
}

const (
	mostDepth    = 200
	mostElements = 500_000
)

// parseXML reads a document.
func parseXML(data []byte) (*element, error) {
	decoder, err := xmlfile.NewDecoder(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var open *element
	var texts [][]byte
	for count := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it holds no XML")
		} else if err != nil {
			return nil, fmt.Errorf("it is not sound XML: %w", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if count++; count > mostElements || len(texts) == mostDepth {
				return nil, fmt.Errorf("it has more than %d XML elements, or nests them more than %d deep", mostElements, mostDepth)
			}
			started := &element{name: token.Name.Local, attributes: token.Attr, parent: open}
			if open != nil {
				open.children = append(open.children, started)
			}
			open, texts = started, append(texts, nil)
		case xml.CharData:
			if open != nil {
				texts[len(texts)-1] = append(texts[len(texts)-1], token...)
			}
		case xml.EndElement:
			if len(open.children) == 0 {
				open.content = string(texts[len(texts)-1])
			}
			if open.parent == nil {
				return open, nil
			}
			open, texts = open.parent, texts[:len(texts)-1]
		}
	}
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, attribute := range e.attributes {
			if attribute.Name.Local == name {
				return attribute.Value
			}
		}
	}
	return ""
}

// set gives an attribute a value, in place of any that it had.
func (e *element) set(name, text string) {
	if e != nil {
		others := slices.DeleteFunc(e.attributes, func(a xml.Attr) bool { return a.Name.Local == name })
		e.attributes = append(others, xml.Attr{Name: xml.Name{Local: name}, Value: text})
	}
}

func (e *element) text() string {
	if e == nil {
		return ""
	}
	return e.content
}

// all returns the elements at the end of a path of names.
func (e *element) all(path ...string) (found []*element) {
	if e == nil {
		return nil
	} else if len(path) == 0 {
		return []*element{e}
	}
	for _, child := range e.children {
		if child.name == path[0] {
			found = append(found, child.all(path[1:]...)...)
		}
	}
	return found
}

func (e *element) first(path ...string) *element { return nth(e.all(path...), 0) }

// around returns the nearest element of a name among this one and those that hold it, or nil.
func (e *element) around(name string) *element {
	for e != nil && e.name != name {
		e = e.parent
	}
	return e
}

// holder returns the container or package that a task is in, or nil.
func (e *element) holder() *element {
	if e == nil {
		return nil
	}
	return e.parent.around("Executable")
}

// nth returns an item of a list, or the zero value if there is none.
func nth[T any](list []T, i int) (item T) {
	if i < 0 || i >= len(list) {
		return item
	}
	return list[i]
}

// walk yields the element and all inside it.
func (e *element) walk() iter.Seq[*element] {
	return func(yield func(*element) bool) { e.visit(yield) }
}

func (e *element) visit(yield func(*element) bool) bool {
	if e == nil {
		return true
	} else if !yield(e) {
		return false
	}
	for _, child := range e.children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// data returns what a task, enumerator or connection manager keeps its own settings in.
func (e *element) data() *element {
	if holder := e.first("ObjectData"); holder != nil {
		return nth(holder.children, 0)
	}
	return nil
}

// property returns a named property, in whichever of the three ways the file lists them. Case does not count.
func (e *element) property(name string) string {
	for _, path := range [][]string{{"properties", "property"}, {"Property"}, {"Properties", "Property"}} {
		for _, p := range e.all(path...) {
			if !strings.EqualFold(p.attr("name")+p.attr("Name"), name) {
				continue
			} else if p.attr("state") == "escaped" {
				return unescape(p.content)
			}
			return p.content
		}
	}
	return ""
}

var escaped = lazyPattern(`_x[0-9A-Fa-f]{4}_`)

func unescape(text string) string {
	return escaped().ReplaceAllStringFunc(text, func(found string) string {
		code, _ := strconv.ParseUint(found[2:6], 16, 16)
		return string(rune(code))
	})
}

func isTrue(text string) bool { return strings.EqualFold(text, "true") || text == "1" || text == "-1" }

// number reads a whole number. Anything else is 0.
func number(text string) int {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		return 0
	}
	return int(n)
}
