package xmlscan_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"sluice/engine/connect/xmlscan"
)

// scanned lists a document's tags, each with its attributes and, inside the root, the text before it.
func scanned(in io.Reader) (steps []string, err error) {
	s := xmlscan.New(in, xmlscan.Limits{TokenBytes: 1 << 20, Depth: 1 << 20})
	for inside := false; s.Next(); inside = s.Depth() > 0 {
		step := fmt.Sprintf("%t %s", s.Closing, s.Name)
		for name, value := s.NextAttribute(); len(name) > 0 && !s.Closing; name, value = s.NextAttribute() {
			step += fmt.Sprintf(" %q", s.AppendDecoded(nil, value))
		}
		if inside {
			step += fmt.Sprintf(" after %q", s.Text)
		}
		steps = append(steps, step)
	}
	return steps, s.Err
}

var errUnsound = errors.New("encoding/xml takes this, though XML does not")

// decoded is the same list by encoding/xml.
func decoded(document string) (steps []string, err error) {
	decoder, depth, text := xml.NewDecoder(strings.NewReader(document)), 0, ""
	add := func(step string) {
		if depth > 0 {
			step += fmt.Sprintf(" after %q", text)
		}
		steps, text = append(steps, step), ""
	}
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case nil:
			return steps, err
		case xml.Directive:
			if depth > 0 || !strings.HasPrefix(string(token), "DOCTYPE a") || strings.Count(document, "<!DOCTYPE") != strings.Count(document, doctype) {
				return nil, errUnsound
			}
		case xml.CharData:
			text += string(token)
		case xml.StartElement:
			if strings.Contains(token.Name.Local, ":") {
				return nil, errUnsound
			}
			step := "false " + token.Name.Local
			for _, attribute := range token.Attr {
				step += fmt.Sprintf(" %q", attribute.Value)
			}
			add(step)
			depth++
		case xml.EndElement:
			add("true " + token.Name.Local)
			depth--
		}
	}
}

// compare reports whether the document is sound.
func compare(t *testing.T, document string) bool {
	got, err := scanned(strings.NewReader(document))
	if slowly, slowErr := scanned(iotest.OneByteReader(strings.NewReader(document))); fmt.Sprint(got, err) != fmt.Sprint(slowly, slowErr) {
		t.Fatalf("%q gives %q, %v, but byte by byte %q, %v", document, got, err, slowly, slowErr)
	}
	want, wantErr := decoded(document)
	// encoding/xml reads a surrogate's number as U+FFFD, and does not check the bytes of comments.
	if !errors.Is(wantErr, io.EOF) || want == nil || !utf8.ValidString(document) || strings.Contains(fmt.Sprint(want), "\ufffd") {
		return false
	}
	if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%q gives %q, %v; want %q", document, got, err, want)
	}
	return true
}

const doctype = `<!DOCTYPE a [ <!-- it's --> <!ENTITY e "<x>"> <?p ?> <!ELEMENT a ANY> ]>`

var contents = []string{
	"x", " ", "\r\n", "\r", "é東", ">", "'", "&amp;", "&#13;", "&#x1F600;", "<![CDATA[<a>&\r\n]]]]>", "<![CDATA[]]>",
	"<!---> ' <a> -->", "<?p it's > ?>", "<e/>", `<p:e a = '">' b="&lt;/" />`, "<e\n></e >",
}

func randomElement(r *rand.Rand, depth int) string {
	var inside string
	for range r.IntN(6) {
		if inside += contents[r.IntN(len(contents))]; depth > 0 && r.IntN(3) == 0 {
			inside += randomElement(r, depth-1)
		}
	}
	return "<a>" + inside + "</a>"
}

func TestSoundDocumentsReadAsTheStandardLibraryReadsThem(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		document := []string{"", `<?xml version="1.0"?>`, doctype}[r.IntN(3)] + randomElement(r, 3)
		if !compare(t, document) {
			t.Fatalf("%q is not sound", document)
		}
		if cut := document[:r.IntN(len(document))]; len(cut) > 0 {
			if steps, err := scanned(strings.NewReader(cut)); err == nil {
				t.Fatalf("%q is cut short, yet gives %q", cut, steps)
			}
		}
	}
}

func TestUnsoundDocumentsAreRefused(t *testing.T) {
	for _, document := range []string{
		"<a></b>", "</a>", "<>", "<a><5/></a>", "<a>&</a>", "<a>&#0;</a>", "<a b=1/>", "<a b/>", `<a b="1><c d="2"/></a>`,
		"<a><!ENTITY></a>", "<a><!-- \xe9 --></a>", "<a \xe9='1'/>", "<\x00a\x00/\x00>\x00", "<a <b/>",
	} {
		if steps, err := scanned(strings.NewReader(document)); err == nil {
			t.Errorf("%q gives %q", document, steps)
		}
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(doctype + "<a>" + strings.Join(contents, "") + "</a>")
	f.Fuzz(func(t *testing.T, document string) { compare(t, document) })
}
