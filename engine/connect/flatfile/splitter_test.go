package flatfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sluice/engine/column"
)

// modelRecords reads text that ends in a line break a character at a time. It
// describes each record, and says whether the text ends inside quotes.
func modelRecords(all, separator string, padded bool) (records []string, unclosed bool) {
	var fields []string
	rest, start, sound := all, 0, true
	for rest != "" {
		var inside, after string
		var quoted bool
		if padded {
			rest = strings.TrimLeft(rest, " ")
		}
		rest, quoted = strings.CutPrefix(rest, `"`)
		for open := quoted; open; {
			switch {
			case rest == "":
				return records, true
			case strings.HasPrefix(rest, `""`):
				inside, rest = inside+`"`, rest[2:]
			case rest[0] == '"':
				open, rest = false, rest[1:]
			default:
				inside, rest = inside+rest[:1], rest[1:]
			}
		}
		for rest[0] != '\n' && !strings.HasPrefix(rest, separator) {
			after, rest = after+rest[:1], rest[1:]
		}
		var last bool
		if rest, last = strings.CutPrefix(rest, "\n"); last {
			after = strings.TrimRight(after, "\r")
		} else {
			rest = rest[len(separator):]
		}
		if padded {
			after = strings.TrimRight(after, " ")
		}
		fields, sound = append(fields, inside+after), sound && (!quoted || after == "")
		if last {
			records = append(records, describe(1+int64(strings.Count(all[:start], "\n")), fields, sound))
			fields, start, sound = nil, len(all)-len(rest), true
		}
	}
	return records, false
}

func describe(line int64, fields []string, sound bool) string {
	if !sound {
		fields = nil
	}
	return fmt.Sprintf("line %d %q", line, fields)
}

func splitRecords(content, separator string, padded bool, blockSize int) (records []string, unclosed bool) {
	t := &table{text: &text{Reader: strings.NewReader(content)}, file: &File{}, line: 1}
	t.syntax = syntax{separator: []byte(separator), quote: '"', newline: '\n', padded: padded}
	var b block
	for {
		if more, err := t.nextBlock(&b, blockSize); !more {
			return records, err != nil
		}
		for at := 0; at < b.end; {
			cells, next, sound := t.record(&b, at, nil)
			texts := column.Vector{Words: cells, Data: b.data}
			fields := make([]string, len(cells))
			for i := range fields {
				fields[i] = texts.String(i)
			}
			records, at = append(records, describe(b.lineAt(at, '\n'), fields, sound)), next
		}
	}
}

var modelSeparators = []string{",", "||", "|~"}

// checkAgainstModel takes content that does not end in a line break.
func checkAgainstModel(t *testing.T, content, separator string, padded bool, blockSize int) {
	want, wantUnclosed := modelRecords(content+"\n", separator, padded)
	for i, size := range []int{1, blockSize, 4096} {
		ended := content + strings.Repeat("\n", (i+blockSize)%2)
		if got, unclosed := splitRecords(ended, separator, padded, size); !slices.Equal(got, want) || unclosed != wantUnclosed {
			t.Fatalf("%q split by %q, padded %t, in blocks of %d:\n got %s, unclosed %t\nwant %s, unclosed %t", ended, separator, padded, size, got, unclosed, want, wantUnclosed)
		}
	}
}

func TestSplitterAgreesWithAModelAtAnyBlockSize(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 4000 {
		separator := modelSeparators[r.IntN(3)]
		pieces := []string{separator, separator, `"`, `"`, `""`, "\n", "\n", "\r\n", "|", " ", "a", "é", "a long word"}
		var content string
		for range r.IntN(30) {
			content += pieces[r.IntN(len(pieces))]
		}
		checkAgainstModel(t, content+"z", separator, r.IntN(3) == 0, 2+r.IntN(20))
	}
}

func FuzzSplitter(f *testing.F) {
	f.Add("a,\"b\"\"\n\",3\" nail\r\n\"\",\"x\"y", uint8(0), false, uint8(5))
	f.Add(" a || \"b\" |||\"c\"\n", uint8(1), true, uint8(2))
	f.Fuzz(func(t *testing.T, content string, separator uint8, padded bool, blockSize uint8) {
		if content = strings.TrimRight(content, "\n"); content != "" && len(content) < 2000 {
			checkAgainstModel(t, content, modelSeparators[separator%3], padded, 1+int(blockSize))
		}
	})
}
