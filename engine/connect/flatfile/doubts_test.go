package flatfile_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/engine/enginetest"
)

// reading returns a flow that copies in.csv to out.csv, with columns written as "name:type name".
func reading(columns, mode string) string {
	var list []string
	for c := range strings.FieldsSeq(columns) {
		name, as, _ := strings.Cut(c, ":")
		list = append(list, fmt.Sprintf(`{"name": %q, "type": %q}`, name, as))
	}
	return fmt.Sprintf(`In flat-file-source {"connection": "in.csv", "columns": [%s]}
Out flat-file-destination {"connection": "out.csv", "mode": %q}
In -> Out`, strings.Join(list, ", "), mode)
}

// wantOutcome takes the content of out.csv, or part of an error after a "!".
func wantOutcome(t *testing.T, f enginetest.Folder, sketch, want string) {
	t.Helper()
	if problem, fails := strings.CutPrefix(want, "!"); fails {
		wantError(t, f, sketch, problem)
	} else {
		wantOutput(t, f, sketch, want)
	}
}

const whichMark = "!set the connection's decimal mark"

func TestChoosingColumnsNeverChangesAValue(t *testing.T) {
	farDown := "a;b\n" + strings.Repeat("1;2\n", 70_000) + "1.234;2\n1;0,5\n"
	for _, c := range []struct{ content, columns, want string }{
		{"a;b\n1.234;1,25\n", "a:float b:float", "a,b\n1234,1.25\n"},
		{"a;b\n1.234;1,25\n", "a:float", whichMark},
		{"a;b\n1.234;1,25\n", "a:decimal(9,3) b", whichMark},
		{"a,b\n1.234,\"1,25\"\n", "a:float", whichMark},
		{"a;b;c\n1.000;1,25;2.5\n", "a:int b:float", "a,b\n1000,1.25\n"},
		{"a;b;c\n1.000;1,25;2.5\n", "a:int c:float", whichMark},
		{"a;b;c\n1.000;1,25;2.5\n", "a:float b:float c:float", whichMark},
		{"a;b\n1.234;1,25\n0.5;2\n", "a:float", "a\n1.234\n0.5\n"},
		{"a;b\n1.234;1,2\n2.500;see above\n3.125;1,2,3\n", "a:float", "a\n1.234\n2.5\n3.125\n"},
		{"a;b\n1.234;7\n", "a:float", "a\n1.234\n"},
		{farDown, "a:float", whichMark},
		{"a,b,c\n04/05/2026,25/05/2026,05/25/2026\n", "a:date b:date", "!set the connection's date order"},
	} {
		wantOutcome(t, folderWith(t, c.content), reading(c.columns, "overwrite"), c.want)
	}
}

func TestARangeIsNotReadWithAPointBesideDecimalCommas(t *testing.T) {
	const flow = `In flat-file-source {"connection": "keys.csv", "columns": [{"name": "x", "type": "decimal(9,2)"}]}
Find lookup {"connection": "in.csv", "range": {"input": "x", "from": "from"}, "returns": [{"reference": "rate"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Find -> Out`
	f := folderWith(t, "from;rate\n0;0,5\n1.000;0,7\n2.000;0,9\n")
	f.Write("keys.csv", "x\n500\n1500\n")
	wantOutcome(t, f, flow, whichMark)
	wantOutput(t, f, `connection in.csv {"decimalMark": ","}`+"\n"+flow, "x,rate\n500.00,\"0,5\"\n1500.00,\"0,7\"\n")
}

func TestACommaInValuesIsNotTakenForTheSeparator(t *testing.T) {
	const two, whichSeparator = "Column1,Column2\n", "!set the connection's separator"
	for content, want := range map[string]string{
		"Ann;1,5\nBo;2,25\n":         two + "Ann,\"1,5\"\nBo,\"2,25\"\n",
		"1,5|2,5\n":                  two + "\"1,5\",\"2,5\"\n",
		"Ann;-1.234,50 €\n":          two + "Ann,\"-1.234,50 €\"\n",
		"Smith, J;1,5\n":             two + "\"Smith, J\",\"1,5\"\n",
		"Smith,J\tRome\n":            two + "\"Smith,J\",Rome\n",
		"Smith,J;1,5\n":              whichSeparator,
		"Smith, J;Rome\n":            whichSeparator,
		"A;1,5\nB;2,5\nC;3,5;x\n":    whichSeparator,
		"Ann,red;blue\nBo,tan;red\n": two + "Ann,red;blue\nBo,tan;red\n",
		"1,\"x;1,5;y\"\n":            two + "1,\"x;1,5;y\"\n",
		"1,5\n2,25\n":                two + "1,5\n2,25\n",
	} {
		wantOutcome(t, folderWith(t, content), `connection in.csv {"header": false}`+"\n"+plainSource, want)
	}
	wantOutput(t, folderWith(t, "Name;Amount, EUR\nSmith;1,5\n"), plainSource, "Name,\"Amount, EUR\"\nSmith,\"1,5\"\n")
}

func TestATitleOfSeveralCellsIsNotTheHeader(t *testing.T) {
	const table = "id,name,amt\n1,a,2\n2,b,3\n"
	for content, want := range map[string]string{
		"Report,Sales,\n,,\n" + table:                  table,
		"Report,,Page 1\nDay,2026-05-25,\n\n" + table:  table,
		",Report,\n,,\n" + table:                       table,
		"Report,,Page 1\n" + table:                     "!line 1 may be a title above a header in line 2; set the connection's lines to skip to 1 if it is a title, or to 0",
		"\nReport,Sales,May\n\n" + table:               "!line 2 may be a title above a header in line 4; set the connection's lines to skip to 3 if it is a title, or to 1",
		"Report,Sales,\n,,\nRegion,2025,2026\nN,1,2\n": "!line 1 may be a title",
		"Names\na,b\nc,d\n":                            "!line 1 may be a title",
		"id,name,\n1,a,note\n2,b,\n":                   "id,name,Column3\n1,a,note\n2,b,\n",
		",name,amt\n\n0,a,1\n1,b,2\n":                  "Column1,name,amt\n0,a,1\n1,b,2\n",
		"a,b,c,\n\n1,2,3,x\n4,5,6,y\n":                 "a,b,c,Column4\n1,2,3,x\n4,5,6,y\n",
		"len,mass\nm,kg\n1,2\n3,4\n":                   "len,mass\nm,kg\n1,2\n3,4\n",
	} {
		wantOutcome(t, folderWith(t, content), plainSource, want)
	}
}

func TestAnAppendFollowsTheFileOrLeavesItAlone(t *testing.T) {
	const typed, headless = "id:int amt:decimal(9,3)", `{"header": false}`
	const points, commas, isText = "id,amt\n9,1.234\n", "id;amt\n9;1.234\n8;2,5\n", "!is text, and the numbers above it in out.csv have another decimal mark"
	long := "id,amt\n" + strings.Repeat("1,2.5\n", 50_000)
	for _, c := range []struct{ settings, old, in, columns, added string }{
		{"{}", "id;amt;p\n1;2;0,5\n", points, typed, "9;1,234;\n"},
		{"{}", "id;amt;p\n1;2.5;0,5\n", points, typed, "9;1.234;\n"},
		{"{}", "id;amt\n1;2.500\n", points, typed, "9;1.234\n"},
		{"{}", "id;amt\n1;2,500\n", points, typed, whichMark},
		{"{}", "id;amt;version\n1;2,500;1.2\n", points, typed, whichMark},
		{"{}", "id;amt;p\n1;2.500;0,5\n", points, typed, whichMark},
		{"{}", "id,amt,p\n1,2,\"0,5\"\n", points, typed, whichMark},
		{"{}", "id;amt\n1.5;2,5\n", points, "id:float amt:float", whichMark},
		{`{"decimalMark": ","}`, "id;amt\n1;2,500\n", points, typed, "9;1,234\n"},
		{headless, "1;2,5\n2;3,5\n", points, typed, "9;1,234\n"},
		{"{}", "id;amt\n1;2,5\n", points, "", isText},
		{"{}", "id;amt;p\n1;2;0,5\n", points, "", isText},
		{"{}", "id,amt\n1,2.5\n", commas, "", isText},
		{"{}", "id;amt\n1;2,5\n", commas, "", "9;1.234\n8;2,5\n"},
		{"{}", "id;amt\n1;2,5\n", "id;amt\n0,5;1.234\n", "amt", ";1.234\n"},
		{"{}", "id,amt\n1,2.5\n", points, "", "9,1.234\n"},
		{"{}", "id;amt\n1;2,5\n2;see\n3;above\n", points, "", "9;1.234\n"},
		{"{}", "day\n25/05/2026\n", "day\n04/05/2026\n05/25/2026\n", "", `!"04/05/2026" is text, and the dates above it`},
		{"{}", long + "1,\xe9\n", points, "", "!cannot append: out.csv line 50002 is not UTF-8"},
		{"{}", inUTF16("id,amt\n1,2") + "x", points, "", "!cannot append: out.csv line 2 is not UTF-16"},
		{`{"format": "ragged-right", "fields": [{"name": "id", "width": 2}, {"name": "amt"}]}`, "idamt\n1 \xe9\n", points, "", "!cannot append: out.csv line 2 is not"},
		{"{}", long + "1,\"cut off", points, "", "!cannot append: out.csv line 50002: the quote that opens here is not closed"},
	} {
		f := folderWith(t, c.in)
		f.Write("out.csv", c.old)
		want, fails := c.old+c.added, strings.HasPrefix(c.added, "!")
		if fails {
			want = c.added
		}
		if wantOutcome(t, f, "connection out.csv "+c.settings+"\n"+reading(c.columns, "append"), want); fails && f.Read("out.csv") != c.old {
			t.Errorf("%.100q was changed", c.old)
		}
	}
}
