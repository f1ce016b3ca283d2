package excel

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf16"

	"sluice/engine/connect/xmlscan"
)

// mostTokenBytes is well above the longest cell, with every character escaped.
const mostTokenBytes = 4 << 20

// newScanner returns one for the two large kinds of part, sheets and shared strings.
func newScanner(in io.Reader) *xmlscan.Scanner {
	return xmlscan.New(in, xmlscan.Limits{TokenBytes: mostTokenBytes, Depth: 100, OneRoot: true})
}

// appendRichText appends the text of the string element just started: its
// runs, without the phonetic guides that Japanese workbooks keep beside them.
func appendRichText(dst []byte, s *xmlscan.Scanner) []byte {
	start, phonetic := len(dst), false
	for depth := s.Depth(); s.Within(depth); {
		switch {
		case string(s.Name) == "rPh":
			phonetic = !s.Closing
		case string(s.Name) == "t" && s.Closing && !phonetic:
			if dst = append(dst, decodeEscapes(s.Text)...); len(dst)-start > mostTokenBytes {
				s.Failf("%w", xmlscan.ErrTooLong)
			}
		}
	}
	return dst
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
