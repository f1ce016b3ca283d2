package excel

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

func (s *scanner) appendText(raw []byte) {
	if bytes.IndexByte(raw, '\r') >= 0 {
		// XML reads every line end as a line feed.
		raw = bytes.ReplaceAll(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	for {
		plain, rest, found := bytes.Cut(raw, []byte("&"))
		if s.text = append(s.text, plain...); !found {
			break
		}
		var name []byte
		name, raw, found = bytes.Cut(rest, []byte(";"))
		r := entityValue(name)
		if !found || r == 0 || !utf8.ValidRune(r) {
			s.failf("its XML has the unknown entity %.12q", name)
			return
		}
		s.text = utf8.AppendRune(s.text, r)
	}
	if len(s.text) > mostTokenBytes {
		s.failf("it has a text that is too long")
	}
}

// entityValue returns 0 for an entity that XML does not have.
func entityValue(name []byte) rune {
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	if !numeric {
		return entities[string(name)]
	}
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	code, _ := strconv.ParseUint(string(digits), base, 31)
	return rune(code)
}

// appendRichText appends the text of the string element just started: its
// runs, without the phonetic guides that Japanese workbooks keep beside them.
func (s *scanner) appendRichText(dst []byte) []byte {
	start, phonetic := len(dst), false
	for depth := s.depth(); s.within(depth); {
		switch {
		case string(s.name) == "rPh":
			phonetic = !s.closing
		case string(s.name) == "t" && s.closing && !phonetic:
			if dst = s.appendString(dst); len(dst)-start > mostTokenBytes {
				s.failf("it has a text that is too long")
			}
		}
	}
	return dst
}

// appendString appends the text before the current tag, as a cell holds it.
func (s *scanner) appendString(dst []byte) []byte {
	if !utf8.Valid(s.text) {
		s.failf("it has text that is not UTF-8")
	}
	return append(dst, decodeEscapes(s.text)...)
}

var escapes = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

// decodeEscapes undoes Excel's spelling of a UTF-16 unit as in _x000D_.
func decodeEscapes(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	return escapes.ReplaceAllFunc(text, func(run []byte) []byte {
		var units []uint16
		for escape := range slices.Chunk(run, len("_x0000_")) {
			unit, _ := strconv.ParseUint(string(escape[2:6]), 16, 16)
			units = append(units, uint16(unit))
		}
		return []byte(string(utf16.Decode(units)))
	})
}
