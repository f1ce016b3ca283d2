package flatfile

import (
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// lineBreaker puts a line end between records that have none, so that they are
// split as any others. A line end that is there anyway ends its record.
type lineBreaker struct {
	transform.NopResetter
	length, seen int
	afterCR      bool
}

// Transform implements transform.Transformer.
func (l *lineBreaker) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		if written+2 > len(dst) {
			return written, read, transform.ErrShortDst
		}
		c, afterCR := src[read], l.afterCR
		l.afterCR = c == '\r'
		switch {
		case c == '\n' && afterCR:
			continue
		case c == '\n' || c == '\r':
			c, l.seen = '\n', 0
		case utf8.RuneStart(c):
			if l.seen == l.length {
				dst[written], written, l.seen = '\n', written+1, 0
			}
			l.seen++
		}
		dst[written], written = c, written+1
	}
	return written, read, nil
}
