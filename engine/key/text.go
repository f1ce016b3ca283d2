package key

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Leeway is a set of ways in which text may differ and still be equal.
type Leeway uint8

// The ways.
const (
	IgnoreCase Leeway = 1 << iota
	Trim
	IgnoreAccents
	IgnoreLeadingZeros
	// IgnoreBlanks drops spaces and invisible characters wherever they are. It only serves to explain a miss.
	IgnoreBlanks
	AllLeeway = IgnoreBlanks<<1 - 1
)

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
}

// Trimmed returns text without the spaces and invisible characters at its ends.
func Trimmed(text []byte) []byte {
	// Most text starts and ends in printable ASCII.
	if last := len(text) - 1; last < 0 || text[0]-'!' < '~'-' ' && text[last]-'!' < '~'-' ' {
		return text
	}
	return bytes.TrimFunc(text, isBlank)
}

// Normalizer reduces text to one of the spellings that are equal. The zero value is ready, for one goroutine.
type Normalizer struct{ folder *cases.Caser }

// Append appends the spelling that stands for all that equal text, given some leeway.
func (n *Normalizer) Append(dst, text []byte, leeway Leeway) []byte {
	if leeway&Trim != 0 {
		text = Trimmed(text)
	}
	start := len(dst)
	if leeway&(IgnoreCase|IgnoreAccents|IgnoreBlanks) == 0 {
		dst = append(dst, text...)
	} else {
		dst = n.appendFolded(dst, text, leeway)
	}
	if leeway&IgnoreLeadingZeros != 0 {
		// The last zero stays if only spaces follow, as zero is not blank.
		kept := start
		for kept+1 < len(dst) && dst[kept] == '0' && dst[kept+1] > ' ' {
			kept++
		}
		if kept > start {
			dst = append(dst[:start], dst[kept:]...)
		}
	}
	return dst
}

func (n *Normalizer) appendFolded(dst, text []byte, leeway Leeway) []byte {
	start, at := len(dst), len(dst)
	dst = append(dst, text...)
	var lower, firstKept, high byte
	if leeway&IgnoreCase != 0 {
		lower = 'a' - 'A'
	}
	if leeway&IgnoreBlanks != 0 {
		firstKept = ' ' + 1
	}
	for _, c := range text {
		if high |= c; c-'A' <= 'Z'-'A' {
			c += lower
		}
		if dst[at] = c; c >= firstKept {
			at++
		}
	}
	if high >= utf8.RuneSelf {
		return append(dst[:start], n.foldUnicode(text, leeway)...)
	}
	return dst[:at]
}

// Unicode gives these letters no base of their own.
const stroked, unstroked = "øłđħØŁĐĦ", "oldhOLDH"

func (n *Normalizer) foldUnicode(text []byte, leeway Leeway) []byte {
	if leeway&IgnoreCase != 0 {
		if n.folder == nil {
			folder := cases.Fold()
			n.folder = &folder
		}
		text = n.folder.Bytes(text)
	}
	if leeway&IgnoreAccents != 0 {
		text = norm.NFC.Bytes(bytes.Map(withoutAccent, norm.NFD.Bytes(text)))
	}
	if leeway&IgnoreBlanks != 0 {
		text = bytes.Map(func(r rune) rune {
			if r <= ' ' || isBlank(r) {
				return -1
			}
			return r
		}, text)
	}
	return text
}

func withoutAccent(r rune) rune {
	// The marks of other scripts are vowels, and words differ by them.
	const firstAccent, lastAccent, strokedBytes = '\u0300', '\u036f', 2
	if r >= firstAccent && r <= lastAccent {
		return -1
	}
	if at := strings.IndexRune(stroked, r); at >= 0 {
		return rune(unstroked[at/strokedBytes])
	}
	return r
}
