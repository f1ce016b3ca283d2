package sqlserver

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"sluice/engine/column"
)

const (
	big5Page = 950
	utf8Page = 65001
)

// codePages has all that SQL Server's collations use.
var codePages = map[int]encoding.Encoding{
	437: charmap.CodePage437, 850: charmap.CodePage850, 874: charmap.Windows874,
	932: japanese.ShiftJIS, 936: simplifiedchinese.GBK, 949: korean.EUCKR, big5Page: traditionalchinese.Big5,
	1250: charmap.Windows1250, 1251: charmap.Windows1251, 1252: charmap.Windows1252, 1253: charmap.Windows1253, 1254: charmap.Windows1254,
	1255: charmap.Windows1255, 1256: charmap.Windows1256, 1257: charmap.Windows1257, 1258: charmap.Windows1258, utf8Page: unicode.UTF8,
}

// appendEncoded appends text as a code page stores it. The server would put ? or a likeness in the place of what that lacks.
func appendEncoded(dst, text []byte, codePage int) ([]byte, error) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r < utf8.RuneSelf {
			dst = append(dst, byte(r))
		} else if encoded := encodeRune(text[:size], r, codePage); encoded != nil {
			dst = append(dst, encoded...)
		} else {
			return dst, fmt.Errorf("its code page %d has no %q; make the column nvarchar", codePage, r)
		}
		text = text[size:]
	}
	return dst, nil
}

func encodeRune(spelled []byte, r rune, codePage int) []byte {
	switch page := codePages[codePage].(type) {
	case nil:
		return nil
	case *charmap.Charmap:
		if b, ok := page.EncodeRune(r); ok {
			return []byte{b}
		}
		return nil
	default:
		encoded, err := page.NewEncoder().Bytes(spelled)
		// The web's Big5 goes on past Microsoft's, with Hong Kong's characters.
		if err != nil || codePage == big5Page && (encoded[0] < 0xa1 || encoded[0] > 0xf9) {
			return nil
		}
		return encoded
	}
}

// sizeCheck returns the check for text and bytes, whose lengths the server counts in units of its own.
func (f field) sizeCheck() func(*column.Vector, int) error {
	limit := f.length
	if f.is("sql_variant") {
		limit = f.staged().length
	}
	atMost := func(length int, units string) error {
		if limit != unlimited && length > limit {
			return fmt.Errorf("it takes %d %s", length, units)
		}
		return nil
	}
	switch kind := f.engineType().Kind; {
	case f.is("xml"):
		return checkXML
	case f.inCodePage():
		return func(v *column.Vector, row int) error {
			var scratch [256]byte
			encoded, err := appendEncoded(scratch[:0], v.Bytes(row), f.codePage)
			if err != nil {
				return err
			}
			return atMost(len(encoded), "bytes")
		}
	case kind == column.Text && limit != unlimited:
		return func(v *column.Vector, row int) error {
			units := 0
			for _, r := range string(v.Bytes(row)) {
				units += utf16.RuneLen(r)
			}
			return atMost(units, "places, as an emoji or the like takes two")
		}
	case kind == column.Bytes:
		return func(v *column.Vector, row int) error { return atMost(len(v.Bytes(row)), "bytes") }
	}
	return nil
}

// xmlDeclaration is not stored, and the server refuses one that names an encoding other than that of the wire.
var xmlDeclaration = regexp.MustCompile(`^\x{feff}?<\?xml\s[^>]*\?>`)

func withoutDeclaration(text []byte) []byte { return text[len(xmlDeclaration.Find(text)):] }

// checkXML finds what is not well formed, for which the server would roll back the whole transaction.
func checkXML(v *column.Vector, row int) error {
	decoder := xml.NewDecoder(bytes.NewReader(withoutDeclaration(v.Bytes(row))))
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// addTextLimits finds out which characters each field can hold.
func (c *conn) addTextLimits(ctx context.Context, fields []field) error {
	for i, f := range fields {
		if fields[i].onBabelfish = c.babelfish; !f.inCodePage() {
			continue
		}
		if f.collation == "" {
			f.collation = c.collation
		}
		if _, known := c.codePages[f.collation]; !known {
			found, err := c.all(ctx, "SELECT CAST(COLLATIONPROPERTY("+literal(f.collation)+", 'CodePage') AS int)")
			if err != nil {
				return err
			}
			c.codePages[f.collation] = found[0].number(0)
		}
		fields[i].codePage = c.codePages[f.collation]
	}
	return nil
}

// recodes reports whether a field's code page may differ from the database's.
func (c *conn) recodes(f field) bool {
	return f.inCodePage() && f.collation != "" && !strings.EqualFold(f.collation, c.collation)
}
