package excel

import (
	"fmt"
	"io"
)

// mostTexts bounds what even empty texts take.
const mostTexts = 1 << 26

// sharedStrings is the texts that cells refer to by position.
type sharedStrings struct {
	// pages hold the texts, each in one piece. One buffer would be copied whenever it grew.
	pages  [][]byte
	places []place
}

// place is where a text ends.
type place struct{ page, end uint32 }

func (s *sharedStrings) add(text []byte) {
	const pageSize = 1 << 20
	last := len(s.pages) - 1
	if last < 0 || len(s.pages[last])+len(text) > pageSize {
		s.pages, last = append(s.pages, nil), last+1
	}
	s.pages[last] = append(s.pages[last], text...)
	s.places = append(s.places, place{uint32(last), uint32(len(s.pages[last]))})
}

func (s *sharedStrings) text(i int) []byte {
	at, start := s.places[i], uint32(0)
	if i > 0 && s.places[i-1].page == at.page {
		start = s.places[i-1].end
	}
	return s.pages[at.page][start:at.end]
}

// sharedStrings reads them once, however many sheets are read.
func (a *archive) sharedStrings() (*sharedStrings, error) {
	if a.strings != nil {
		return a.strings, nil
	}
	texts := new(sharedStrings)
	if a.stringsPart != "" {
		content, err := a.open(a.stringsPart, mostHeldBytes)
		if err != nil {
			return nil, err
		}
		defer func() { _ = content.Close() }()
		if err := texts.read(content); err != nil {
			return nil, a.damaged(fmt.Errorf("%s: %w", a.stringsPart, err))
		}
	}
	a.strings = texts
	return texts, nil
}

func (s *sharedStrings) read(content io.Reader) error {
	xml := newScanner(content)
	for text := []byte(nil); xml.Next(); {
		if xml.Starts("si") {
			text = appendRichText(text[:0], xml)
			if s.add(text); len(s.places) > mostTexts {
				xml.Failf("it has too many texts")
			}
		}
	}
	return xml.Err
}
