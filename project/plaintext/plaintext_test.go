package plaintext_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"

	"sluice/project/plaintext"
)

func named(t *testing.T, name string) encoding.Encoding {
	t.Helper()
	found, err := plaintext.EncodingNamed(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestTheMarkDecidesOrElseTheDeclaration(t *testing.T) {
	for _, c := range []struct{ declared, data, want string }{
		{"UTF-8", "", ""},
		{"UTF-8", "\ufeff", ""},
		{"UTF-8", "é", "é"},
		{"UTF-8", "\ufeff\ufeffé", "\ufeffé"},
		{"UTF-8", "\xff\xfe\xe9\x00", "é"},
		{"windows-1252", "\xe9\x80", "é€"},
		{"windows-1252", "\ufeffé\ufffd", "é\ufffd"},
		{"UTF-16LE", "\xfe\xff\x00\xe9", "é"},
		{"IBM850", "\x82", "é"},
		{"GB2312", "\xb6\xab", "东"},
		{"Windows-31J", "\x93\x8c", "東"},
	} {
		if got, err := plaintext.Decode([]byte(c.data), named(t, c.declared)); err != nil || string(got) != c.want {
			t.Errorf("%q declared as %s gives %q, %v; want %q", c.data, c.declared, got, err, c.want)
		}
	}
}

func TestBytesThatDoNotDecodeNameTheirLine(t *testing.T) {
	const announced = " text, which its byte order mark announces"
	for _, c := range []struct{ declared, data, want string }{
		{"UTF-8", "\ufffd\n\xe9", "UTF-8 text"},
		{"UTF-8", "a\r\xe9", "UTF-8 text"},
		{"ascii", "a\r\né", "US-ASCII text"},
		{"windows-1252", "\ufffd\xfd\xff\n\x81", "windows-1252 text"},
		{"windows-1252", "\ufeffa\n\xe6\x9d", "UTF-8" + announced},
		{"Shift_JIS", "a\n\xfd\xff", "Shift_JIS text"},
		{"UTF-16LE", "\x01\xff\xfd\x00\n\x00\x00\xd8b\x00", "UTF-16LE text"},
		{"UTF-16", "\xff\xfd\x00\n\xd8\x00\x00b", "UTF-16BE text"},
		{"UTF-8", "\xfe\xff\xff\xfd\x00\n\x00", "UTF-16BE" + announced},
	} {
		_, err := plaintext.Decode([]byte(c.data), named(t, c.declared))
		if want := "line 2 is not " + c.want; fmt.Sprint(err) != want {
			t.Errorf("%q gives the error %v, want %q", c.data, err, want)
		}
	}
}

// The web's index has the last of these only as a stand-in, which would write UTF-8.
func TestAnEncodingThatCannotBeServedIsRefused(t *testing.T) {
	for _, name := range []string{"", "klingon", "UTF-7", "ISO-2022-KR"} {
		if _, err := plaintext.EncodingNamed(name); err == nil {
			t.Errorf("%q is taken for an encoding", name)
		}
	}
}

func TestTextSurvivesHoweverItIsRead(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "\n", "é", "東", "😀", "\ufffd", strings.Repeat("x", 500)}
	for range 200 {
		var want string
		for range r.IntN(100) {
			want += pieces[r.IntN(len(pieces))]
		}
		name := []string{"UTF-8", "UTF-16LE", "UTF-16BE", "GB18030"}[r.IntN(4)]
		declared, mark := name, ""
		if name != "GB18030" && r.IntN(2) == 0 {
			declared, mark = "windows-1252", "\ufeff"
		}
		data, err := named(t, name).NewEncoder().Bytes([]byte(mark + want))
		if err != nil {
			t.Fatal(err)
		}
		for _, input := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
			if got, err := io.ReadAll(plaintext.NewReader(input, 0, named(t, declared))); err != nil || string(got) != want {
				t.Fatalf("%s declared as %s gives %.100q, %v; want %.100q", name, declared, got, err, want)
			}
		}
	}
}
