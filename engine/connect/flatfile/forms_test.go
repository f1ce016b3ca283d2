package flatfile_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sluice/engine"
	"sluice/engine/connect/flatfile"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
)

const (
	cleanHeader = "Id,Zip,Größe,Amount,Day\n"
	cleanRows   = "1,00501,\"Müller, \"\"M\"\"\",1234.50,2026-05-25\n2,90210,東京,-7.25,2026-04-05\n"
	clean       = cleanHeader + cleanRows
	typedSource = `In flat-file-source {"connection": "in.csv", "columns": [{"name": "Id", "type": "int"}, {"name": "Zip"}, {"name": "Größe"},
  {"name": "Amount", "type": "decimal(9,2)"}, {"name": "Day", "type": "date"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Out`
	plainSource = `In flat-file-source {"connection": "in.csv"}
Out flat-file-destination {"connection": "out.csv"}
In -> Out`
	asReference = `In flat-file-source {"connection": "keys.csv", "columns": [{"name": "Amount", "type": "decimal(9,2)"}, {"name": "Day", "type": "date"}]}
Find lookup {"connection": "in.csv", "keys": [{"input": "Amount", "reference": "Amount"}, {"input": "Day", "reference": "Day"}],
  "returns": [{"reference": "Id"}, {"reference": "Zip"}, {"reference": "Größe"}]}
Out flat-file-destination {"connection": "out.csv", "columns": [{"input": "Id"}, {"input": "Zip"}, {"input": "Größe"}, {"input": "Amount"}, {"input": "Day"}]}
In -> Find -> Out`
)

func respelt(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// layouts leave each value's text as it is, and spellings do not.
var layouts, spellings = map[string]string{
	"semicolons":            respelt(", ", ", ", ",", ";"),
	"tabs in UTF-16":        inUTF16(respelt(", ", ", ", ",", "\t", "\n", "\r\n")),
	"CR":                    respelt("\n", "\r"),
	"sep line":              "\ufeffsep=|\n" + respelt(", ", ", ", ",", "|"),
	"title and empty rows":  "Sales in May,,,,\n,,,,\n" + respelt("\n", "\n,,,,\n\n"),
	"header of two rows":    "Customer,,Sale,,\n" + clean,
	"spaces":                respelt(", ", ", ", ",", ", "),
	"no space before quote": respelt(", ", ", ", `,"`, `,"`, ",", ", "),
	"aligned":               respelt(", ", ", ", ",", "  | ", "\n2", " \n 2"),
}, map[string]string{
	"decimal commas":    respelt("1234.50", `"1.234,50"`, "-7.25", `"7,25-"`),
	"accounts":          respelt("1234.50", `"1,234.50"`, "-7.25", "(7.25)"),
	"day first":         respelt("2026-05-25", "25.05.2026", "2026-04-05", "05.04.2026"),
	"month first":       respelt("2026-05-25", "5/25/2026", "2026-04-05", "4/5/2026"),
	"header in capital": " ID ,ZIP,GRO\u0308ßE,AMOUNT,DAY\n" + cleanRows,
}

func folderWith(t *testing.T, content string) enginetest.Folder {
	f := enginetest.New(t)
	f.Write("in.csv", content)
	return f
}

func wantOutput(t *testing.T, f enginetest.Folder, sketch, want string) {
	t.Helper()
	f.Succeed(f.Flow(sketch), engine.Options{})
	if got := f.Read("out.csv"); got != want {
		t.Errorf("got\n%.300s\nwant\n%.300s", got, want)
	}
}

// suggestedTypes returns them, or the error. It may be given the settings of the connection in.csv.
func suggestedTypes(t *testing.T, f enginetest.Folder, settings ...string) string {
	t.Helper()
	sketch := plainSource
	for _, each := range settings {
		sketch = "connection in.csv " + each + "\n" + sketch
	}
	node := f.Flow(sketch).Check(spec.LiveCatalog(t.Context())).Packages["Package"].Tasks[0].Graph.Node("In")
	suggestion, err := node.Dataset.(*flatfile.File).Suggest(t.Context())
	if err != nil {
		return err.Error()
	}
	return strings.Trim(fmt.Sprint(suggestion.Columns.Types()), "[]")
}

func TestFilesAsPeopleSaveThemGiveTheCleanFilesResult(t *testing.T) {
	for _, forms := range []map[string]string{layouts, spellings} {
		for name, content := range forms {
			t.Run(name, func(t *testing.T) {
				f := folderWith(t, content)
				f.Write("keys.csv", clean)
				wantOutput(t, f, typedSource, clean)
				wantOutput(t, f, asReference, clean)
				if layouts[name] != "" {
					wantOutput(t, f, plainSource, clean)
				}
				if got := suggestedTypes(t, f); got != "int text text decimal(15,2) date" {
					t.Errorf("the suggested types are %s", got)
				}
			})
		}
	}
}

func TestSpacesAreDroppedOnlyWhereTheyAreLayout(t *testing.T) {
	for _, c := range []struct{ settings, content, want string }{
		{`{"separator": ","}`, "a, b\n1, x\n2,\" y\"\n", "a,b\n1,x\n2, y\n"},
		{`{"spaces": "keep"}`, "a, b\n1, x\n", "a,b\n1, x\n"},
		{`{}`, "a,b\n1, x\n2, y\n", "a,b\n1, x\n2, y\n"},
		{`{}`, "a, b\n1, x,y\n2, z\n", "a,b\n1,\"x,y\"\n2,z\n"},
		{`{"header": false}`, "1, x\n", "Column1,Column2\n1, x\n"},
		{`{"header": false, "spaces": "trim"}`, "1, x\n2,  \n", "Column1,Column2\n1,x\n2,\n"},
		{`{"keepLongRows": true, "separator": ","}`, "a, b\n1, x, y\n", "a,b\n1,\"x, y\"\n"},
	} {
		wantOutput(t, folderWith(t, c.content), "connection in.csv "+c.settings+"\n"+plainSource, c.want)
	}
}

func TestSuggestedTypesLoseNothing(t *testing.T) {
	for content, want := range map[string]string{
		"a\n01020304\n01021105\n":              "text",
		"a\n−007\n":                            "text",
		"a\n+4711\n":                           "text",
		"a\n(12)\n":                            "text",
		"a\n10.10.10.100\n":                    "text",
		"a\n12345678901234567890\n":            "decimal(38,0)",
		"a\n" + strings.Repeat("9", 39) + "\n": "text",
		"a;b\n1 234,5;1.200\n":                 "decimal(15,1) int",
		"a;b\n1,5;1.200\nsee above;1.300\n":    "text decimal(15,3)",
		"a;b\n25/05/2026;04/05/2026\n":         "date date",
		"a\n1:30 PM\n":                         "time",
	} {
		if got := suggestedTypes(t, folderWith(t, content)); got != want {
			t.Errorf("%q suggests %s, want %s", content, got, want)
		}
	}
	farDown := "a,b,c\n" + strings.Repeat("1,0,"+strings.Repeat("x", 1000)+"\n", 18_000) + "007,-0,x\n"
	if got := suggestedTypes(t, folderWith(t, farDown)); got != "text int text" {
		t.Errorf("a code past the sample suggests %s", got)
	}
}

func TestNoTypesAreSuggestedOverCodesThatCouldNotBeRead(t *testing.T) {
	const fixed = `{"format": "fixed-width", "fields": [{"name": "a", "width": 3}, {"name": "b", "width": 2}]}`
	const mask = `{"path": "in*.csv"}`
	sample := "a,b\n" + strings.Repeat("1,"+strings.Repeat("x", 1000)+"\n", 18_000)
	for _, c := range []struct{ settings, content, want string }{
		{"{}", "a,b\n1,x\n007,J\xfcrgen\n", "in.csv line 3 is not UTF-8"},
		{"{}", sample + "007,J\xfcrgen\n", "in.csv line 18002 is not UTF-8"},
		{"{}", "a,b\n1,x\n2,\"open\n007,y\n", "in.csv line 3: the quote that opens here"},
		{mask, sample, "in2.csv line 1 is not UTF-8"},
		{"{}", "a,b\n1,2\n3,4\n007\n", "text int"},
		{"{}", "a,b\n1,2\n3,4\n007,5,6\n", "text int"},
		{"{}", sample + "007\n", "text text"},
		{"{}", "a,b\n1,2\n3,4\nEnd of report\n", "int int"},
		{fixed, "a  b \n1  2 \n007\n", "text int"},
	} {
		f := folderWith(t, c.content)
		f.Write("in2.csv", "a,b,Stra\xdfe\n007,x,y\n")
		if got := suggestedTypes(t, f, c.settings); !strings.Contains(got, c.want) {
			t.Errorf("%.40q suggests %s, want %s", c.content, got, c.want)
		}
	}
}

func wantError(t *testing.T, f enginetest.Folder, sketch, want string) {
	t.Helper()
	if got := enginetest.Problems(f.Run(f.Flow(sketch), engine.Options{}).Problems, spec.Error); !strings.Contains(got, want) {
		t.Errorf("the errors are %.300q, want %q", got, want)
	}
}

func TestBrokenUTF16NamesItsLine(t *testing.T) {
	whole := inUTF16("a\nx\n😀\ny")
	wantError(t, folderWith(t, whole[:len(whole)-1]), plainSource, "in.csv line 4 is not")
	wantError(t, folderWith(t, strings.Replace(whole, "\x3d\xd8", "", 1)), plainSource, "in.csv line 3 is not")
	wantOutput(t, folderWith(t, inUTF16("a\n\ufffd\n")), plainSource, "a\n\ufffd\n")
}
