package xmlscan

import (
	"bytes"
	"strconv"
	"unicode/utf8"
)

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// AppendDecoded appends what a text or an attribute's value stands for.
func (s *Scanner) AppendDecoded(dst, raw []byte) []byte {
	for raw = withLineFeeds(raw); ; {
		at := bytes.IndexByte(raw, '&')
		if at < 0 {
			return append(dst, raw...)
		}
		name, rest, found := bytes.Cut(raw[at+1:], []byte(";"))
		r := entityValue(name)
		if !found || r == 0 || !utf8.ValidRune(r) {
			s.Failf("its XML has the unknown entity %.12q", name)
			return dst
		}
		dst, raw = utf8.AppendRune(append(dst, raw[:at]...), r), rest
	}
}

// withLineFeeds reads every line end as a line feed, as XML does.
func withLineFeeds(raw []byte) []byte {
	if bytes.IndexByte(raw, '\r') < 0 {
		return raw
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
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
