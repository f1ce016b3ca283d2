package excel_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/engine/enginetest"
)

func number(style int, value string) string {
	return fmt.Sprintf(`<c s="%d"><v>%s</v></c>`, style, value)
}

func text(value string) string { return `<c t="inlineStr"><is><t>` + value + `</t></is></c>` }

func TestCellsKeepTheirValuesAndGiveTheColumnItsType(t *testing.T) {
	for name, c := range map[string]struct {
		cells        []string
		kind, values string
	}{
		"float noise":      {[]string{number(0, "4100.0000000000009"), number(0, "1E3"), number(0, "-0")}, "int", "4100\n1000\n0"},
		"amounts":          {[]string{number(0, "0.30000000000000004"), number(7, "19.989999999999998"), number(0, "2.50")}, "decimal(18,2)", "0.30\n19.99\n2.50"},
		"quotients":        {[]string{number(0, "0.33333333333333331"), number(0, "2")}, "float", "0.333333333333333\n2"},
		"long identifier":  {[]string{number(0, "123456789012345678")}, "int", "123456789012345678"},
		"beyond int":       {[]string{number(0, "12345678901234567890123")}, "text", "12345678901234567890123"},
		"leading zeros":    {[]string{text("007"), text("1")}, "text", "007\n1"},
		"padded by format": {[]string{number(5, "501"), number(5, "90210")}, "text", "00501\n90210"},
		"dates":            {[]string{number(1, "45292"), number(6, "1"), number(1, "59"), number(1, "61")}, "date", "2024-01-01\n1900-01-01\n1900-02-28\n1900-03-01"},
		"hidden time":      {[]string{number(1, "45292"), number(1, "45292.5"), number(2, "45292.999999999993")}, "datetime", "2024-01-01 00:00:00\n2024-01-01 12:00:00\n2024-01-02 00:00:00"},
		"times":            {[]string{number(3, "0.60416666666666663"), number(4, "0.25")}, "time", "14:30:00\n06:00:00"},
		"over a day":       {[]string{number(4, "1.5104166666666667")}, "text", "36:15:00"},
		"ISO dates":        {[]string{`<c t="d"><v>2024-01-01T08:00:00</v></c>`}, "datetime", "2024-01-01 08:00:00"},
		"booleans":         {[]string{`<c t="b"><v>1</v></c>`, `<c t="b"><v>0</v></c>`}, "bool", "true\nfalse"},
		"saved formulas":   {[]string{`<c><f>2*3</f><v>6</v></c>`, `<c t="str"><f>""</f><v></v></c>`}, "int", "6"},
		"mixed":            {[]string{number(0, "1"), number(1, "45292"), `<c t="b"><v>1</v></c>`, text("x")}, "text", "1\n2024-01-01\ntrue\nx"},
		"rich text":        {[]string{`<c t="s"><v>1</v></c>`, `<c t='inlineStr' x='>'><is><r><t>a</t></r><!-- > --><r><t><![CDATA[<b>]]></t></r></is></c>`}, "text", "東京\na<b>"},
		"escapes":          {[]string{text("&lt;&amp;&#233;&#x41;_x0042__x005F_x0043__xD83D__xDE00_")}, "text", "<&éAB_x0043_😀"},
		"past the buffer":  {[]string{text(strings.Repeat("&amp;", 30000))}, "text", strings.Repeat("&", 30000)},
	} {
		t.Run(name, func(t *testing.T) {
			f := rawFolder(t, rawParts(c.cells...))
			if got := types(t, f); got != c.kind {
				t.Errorf("the type is %s, want %s", got, c.kind)
			}
			wantCSV(t, f, toCSV(""), "V\n"+c.values+"\n")
		})
	}
}

func TestOneTextCellFarDownMakesAColumnText(t *testing.T) {
	for _, count := range []int{9, 500} {
		cells, want := []string{}, "V\n"
		for i := 1; i <= count; i++ {
			cells, want = append(cells, number(0, fmt.Sprint(i))), want+fmt.Sprintln(i)
		}
		f := rawFolder(t, rawParts(append(cells, text("X10"))...))
		wantCSV(t, f, toCSV(""), want+"X10\n")
		wantError(t, f, toCSV(`, "columns": [{"name": "V", "type": "int"}]`), fmt.Sprintf(`in.xlsx Data row %d, column V: cell A%[1]d: "X10" does not fit the type int`, count+2))
	}
}

func TestADeclaredTypeIsJudgedByTheWholeColumn(t *testing.T) {
	const asDate = `, "columns": [{"name": "V", "type": "date"}]`
	late := append(slices.Repeat([]string{`<c t="str"><f>""</f><v></v></c>`}, 500), number(0, "20240101"))
	wantError(t, rawFolder(t, rawParts(late...)), toCSV(asDate), `"V" is int, which cannot be read as date`)
	wantCSV(t, rawFolder(t, rawParts(number(1, "45292"), text("2024-01-02"))), toCSV(asDate), "V\n2024-01-01\n2024-01-02\n")
	wantError(t, rawFolder(t, rawParts(number(1, "45292"), number(0, "7"))), toCSV(asDate), `cell A3: "7" does not fit the type date`)
}

func TestThe1904DateSystem(t *testing.T) {
	parts := rawParts(number(1, "43830"), number(1, "0"))
	parts["xl/workbook.xml"] = strings.Replace(parts["xl/workbook.xml"], "<workbookPr/>", `<workbookPr date1904="1"/>`, 1)
	wantCSV(t, rawFolder(t, parts), toCSV(""), "V\n2024-01-01\n1904-01-01\n")
}

func TestCellsWithoutAValueAreRowErrors(t *testing.T) {
	f := rawFolder(t, rawParts(`<c><f>2*3</f><v>6</v></c>`, `<c><f>2*4</f></c>`, `<c t="str"><f>A1</f></c>`, `<c><f>A1</f><v/></c>`,
		`<c t="e"><f>NA()</f><v>#N/A</v></c>`, number(1, "60"), number(0, "7.125")))
	wantError(t, f, toCSV(""), "cell A3: its formula has no saved result")
	wantCSV(t, f, `In excel-source {"connection": "in.xlsx", "onError": "redirect", "columns": [{"name": "V", "type": "int"}]}
Out flat-file-destination {"connection": "out.csv", "columns": [{"input": "V"}, {"input": "ErrorMessage"}]}
In:error -> Out
discard In:output`, `V,ErrorMessage
,cell A3: its formula has no saved result; open the workbook in Excel and save it
,cell A4: its formula has no saved result; open the workbook in Excel and save it
,cell A5: its formula has no saved result; open the workbook in Excel and save it
#N/A,cell A6: it shows the error #N/A; mend its formula
60,"cell A7: it is formatted as a date or time, but the number 60 stands for none"
7.125,cell A8: 7.125 does not fit the type int
`)
}

func TestTextCellsFollowTheConnectionsFormat(t *testing.T) {
	f := rawFolder(t, rawParts(number(0, "1.125"), text("1.234,5")))
	wantCSV(t, f, toCSV(`, "columns": [{"name": "V", "type": "decimal(9,3)"}]`)+`connection in.xlsx {"decimalMark": ","}`, "V\n1.125\n1234.500\n")
	f = rawFolder(t, rawParts(number(1, "45292"), text("04/05/2026")))
	asDate := toCSV(`, "columns": [{"name": "V", "type": "date"}]`)
	wantError(t, f, asDate, "set the connection's date order")
	wantCSV(t, f, asDate+`connection in.xlsx {"dateOrder": "dmy"}`, "V\n2024-01-01\n2026-05-04\n")
}

func TestTheHeaderIsFoundUnderATitleAndBlankRowsAreCounted(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", "A1", line{"Stock in March"})
	fill(t, book, "Sheet1", "B3", line{"Item", "Count"}, line{"Nail", 5}, nil, line{"", ""}, line{nil, 7})
	report := wantCSV(t, folderWith(t, book), toCSV(""), "Item,Count\nNail,5\n,7\n")
	if got := enginetest.Count(report, "In", "empty rows skipped"); got != 2 {
		t.Errorf("%d empty rows were counted, want 2", got)
	}
}

func TestACellBesideTheTableIsNotLostUnasked(t *testing.T) {
	cells := strings.Split(strings.Repeat(number(0, "1")+"\n", 150)+number(0, "1")+text("note"), "\n")
	f := rawFolder(t, rawParts(cells...))
	wantError(t, f, toCSV(""), "cell B152 lies outside the table")
	wantCSV(t, f, toCSV(`, "columns": [{"name": "V"}]`), "V\n"+strings.Repeat("1\n", 151))
}

func TestTheTableSettingNamesASheetTableOrRange(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", "A1", line{"Hidden"}, line{1})
	fill(t, book, "Bob's", "B2", line{"Item", "Count", nil, "Note"}, line{"Nail", 5, nil, "x"}, line{"Bolt", 7}, line{"Total", 12})
	book.SetActiveSheet(1)
	must(t, book.SetSheetVisible("Sheet1", false))
	must(t, book.AddTable("Bob's", &excelize.Table{Name: "Stock", Range: "B2:C5"}))
	table, _ := book.Pkg.Load("xl/tables/table1.xml")
	book.Pkg.Store("xl/tables/table1.xml", bytes.Replace(table.([]byte), []byte(" displayName="), []byte(` totalsRowCount="1" displayName=`), 1))
	must(t, book.SetDefinedName(&excelize.DefinedName{Name: "Nails", RefersTo: "'Bob''s'!$B$2:$C$3"}))
	f := folderWith(t, book)
	for name, want := range map[string]string{
		"":            "Item,Count,Column3,Note\nNail,5,,x\nBolt,7,,\nTotal,12,,\n",
		"sheet1":      "Hidden\n1\n",
		"Stock":       "Item,Count\nNail,5\nBolt,7\n",
		"Nails":       "Item,Count\nNail,5\n",
		"Bob's!C2:C4": "Count\n5\n7\n",
		"B:B":         "Item\nNail\nBolt\nTotal\n",
	} {
		wantCSV(t, f, toCSV(fmt.Sprintf(`, "table": %q`, name)), want)
	}
	wantCSV(t, f, toCSV(`, "table": "B4:C"`)+`connection in.xlsx {"header": false}`, "Column1,Column2\nBolt,7\nTotal,12\n")
	wantError(t, f, toCSV(`, "table": "Stok"`), `has no sheet, table or range "Stok"`)
	wantError(t, f, toCSV(`, "table": "H1:J9"`), "has nothing in the sheet or range H1:J9")
	wantError(t, f, toCSV(`, "query": "SELECT 1"`), "takes no query")
}

func TestAWorkbookIsALookupsReference(t *testing.T) {
	f := rawFolder(t, rawParts(number(0, "4100.0000000000009")+text("Rent"), number(0, "4200")+text("Power")))
	f.Write("keys.csv", "Account\n4100\n9\n4200\n")
	for _, cache := range []string{"auto", "full", "partial", "none"} {
		wantCSV(t, f, `In flat-file-source {"connection": "keys.csv", "columns": [{"name": "Account", "type": "int"}]}
Find lookup {"connection": "in.xlsx", "table": "Data", "cache": "`+cache+`", "noMatch": "ignore",
  "keys": [{"input": "Account", "reference": "V"}], "returns": [{"reference": "Column2", "as": "Name"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Find -> Out`, "Account,Name\n4100,Rent\n9,\n4200,Power\n")
	}
}

func TestASheetCutAnywhereIsAnError(t *testing.T) {
	parts := rawParts(number(0, "1"), text("a"))
	whole, f := parts[sheetPart], enginetest.New(t)
	for length := range len(whole) {
		parts[sheetPart] = whole[:length]
		f.Write("in.xlsx", zipped(t, parts))
		wantError(t, f, toCSV(""), "in.xlsx is damaged")
	}
}

func TestMalformedCellsAreErrors(t *testing.T) {
	for _, cell := range []string{
		`<c><v>1</c>`, `<c t="s"><v>9</v></c>`, `<c t="s"><v>-1</v></c>`, number(0, "one"), number(0, "NaN"), number(99, "1"), text("&nbsp;"), text("\xff"),
		`<c r="B2"/><c r="A2"/>`, `<c r="ZZZZ2"/>`, `<c t=s/>`, `<c t="?"><v>1</v></c>`, `</row><row r="1">`, `<c <v>1</v></c>`, `<>`, `<!DOCTYPE x>`,
	} {
		wantError(t, rawFolder(t, rawParts(cell)), toCSV(""), "in.xlsx is damaged")
	}
}

func TestOtherFilesAreRefusedWithTheWayOut(t *testing.T) {
	var encrypted bytes.Buffer
	must(t, excelize.NewFile().Write(&encrypted, excelize.Options{Password: "secret"}))
	sound := zipped(t, rawParts(number(0, "12345")))
	f := enginetest.New(t)
	for content, want := range map[string]string{
		encrypted.String():                          "save it as .xlsx without a password",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1":          "is an old .xls workbook",
		"a,b\n1,2\n":                                "use a flat file connection",
		zipped(t, map[string]string{"a": "b"}):      "is not an .xlsx workbook",
		sound[:len(sound)/2]:                        "it is cut short",
		strings.Replace(sound, "12345", "12346", 1): "checksum",
	} {
		f.Write("in.xlsx", content)
		wantError(t, f, toCSV(""), want)
	}
}

func TestAPartThatUnpacksTooLargeIsRefused(t *testing.T) {
	var content bytes.Buffer
	w := zip.NewWriter(&content)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", Method: zip.Deflate, UncompressedSize64: 1 << 31})
	must(t, err)
	must(t, w.Close())
	f := enginetest.New(t)
	f.Write("in.xlsx", content.String())
	wantError(t, f, toCSV(""), "in.xlsx is too large")
}
