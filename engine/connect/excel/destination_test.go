package excel_test

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
)

func open(t *testing.T, f enginetest.Folder, name string) *excelize.File {
	t.Helper()
	book, err := excelize.OpenFile(f.Path(name))
	must(t, err)
	t.Cleanup(func() { must(t, book.Close()) })
	return book
}

// wantSheet checks the cells as Excel would show them.
func wantSheet(t *testing.T, book *excelize.File, sheet, want string) {
	t.Helper()
	rows, err := book.GetRows(sheet)
	must(t, err)
	if got := fmt.Sprint(rows); got != want {
		t.Errorf("%s holds %s, want %s", sheet, got, want)
	}
}

// typed returns a columns setting that reads columns named a, b, … as the types.
func typed(kinds ...string) string {
	var columns []string
	for i, kind := range kinds {
		columns = append(columns, fmt.Sprintf(`{"name": "%c", "type": %q}`, 'a'+i, kind))
	}
	return `"columns": [` + strings.Join(columns, ", ") + "]"
}

// fromCSV is a flow from in.csv to in.xlsx. settings are the destination's others, each after a comma.
func fromCSV(settings string, kinds ...string) string {
	return `In flat-file-source {"connection": "in.csv", ` + typed(kinds...) + `}
Out excel-destination {"connection": "in.xlsx"` + settings + `}
In -> Out
`
}

func TestCellsAreTypedUnderAFrozenBoldHeader(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "a,b,c,d,e,f,g,h\n123456789012345,2.50,true,2024-01-01,14:30:00,2024-01-01 08:00:05.0004,=1+1,007\n")
	report := f.Succeed(f.Flow(fromCSV("", "int", "decimal(9,2)", "bool", "date", "time", "datetime", "text", "text")), engine.Options{})
	book := open(t, f, "in.xlsx")
	wantSheet(t, book, "Sheet1", "[[a b c d e f g h] [123456789012345 2.50 TRUE 2024-01-01 14:30:00 2024-01-01 08:00:05 =1+1 007]]")
	if got := types(t, f); got != "int decimal(18,1) bool date time datetime text text" {
		t.Errorf("the cells read back as %s", got)
	}
	if got := enginetest.Counts(report); got != "Out: 1 written, 1 time rounded\n" {
		t.Errorf("the counts are %q", got)
	}
	formula, _ := book.GetCellFormula("Sheet1", "G2")
	panes, _ := book.GetPanes("Sheet1")
	id, _ := book.GetCellStyle("Sheet1", "A1")
	if style, _ := book.GetStyle(id); formula != "" || !panes.Freeze || panes.YSplit != 1 || !style.Font.Bold {
		t.Errorf("the formula is %q, the panes %+v, the header's font %+v", formula, panes, style.Font)
	}
}

func TestOnlyTheDestinationsSheetIsReplaced(t *testing.T) {
	old := excelize.NewFile()
	from1904 := true
	must(t, old.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	fill(t, old, "Sheet1", "A1", line{"x", "y"}, line{1, 2}, line{3, 4})
	must(t, old.AddTable("Sheet1", &excelize.Table{Name: "Old", Range: "A1:B3"}))
	must(t, old.SetColVisible("Sheet1", "A", false))
	fill(t, old, "Notes", "A1", line{"Keep"})
	must(t, old.SetCellFormula("Notes", "B1", "Sheet1!A2"))
	old.Pkg.Store("xl/calcChain.xml", []byte(`<calcChain xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><c r="B3" i="1"/></calcChain>`))
	f := folderWith(t, old)
	f.Write("in.csv", "a\n2024-01-01\n")
	report := f.Succeed(f.Flow(fromCSV(`, "table": "sheet1"`, "date")), engine.Options{})
	if got := enginetest.Problems(report.Problems, spec.Warning); !strings.Contains(got, "the Excel table Old") {
		t.Errorf("the warnings are %q", got)
	}
	book := open(t, f, "in.xlsx")
	wantSheet(t, book, "Sheet1", "[[a] [2024-01-01]]")
	wantSheet(t, book, "Notes", "[[Keep ]]")
	formula, _ := book.GetCellFormula("Notes", "B1")
	visible, _ := book.GetColVisible("Sheet1", "A")
	_, chained := book.Pkg.Load("xl/calcChain.xml")
	if sheets := fmt.Sprint(book.GetSheetList()); sheets != "[Sheet1 Notes]" || formula != "Sheet1!A2" || !visible || chained {
		t.Errorf("the sheets are %s, the formula %q; column A shows: %t; the old chain is there: %t", sheets, formula, visible, chained)
	}
}

func TestTwoDestinationsShareAWorkbook(t *testing.T) {
	sketch := fromCSV(`, "table": "Good"`, "int") + `Bad excel-destination {"connection": "in.xlsx", "table": "Bad", "columns": [{"input": "Record"}]}
In:error -> Bad`
	sketch = strings.Replace(sketch, `"in.csv",`, `"in.csv", "onError": "redirect",`, 1)
	for _, options := range enginetest.Tunings {
		f := enginetest.New(t)
		f.Write("in.csv", "a\n1\nx\n2\ny\n")
		for range 2 {
			f.Succeed(f.Flow(sketch), options)
			book := open(t, f, "in.xlsx")
			wantSheet(t, book, "Good", "[[a] [1] [2]]")
			wantSheet(t, book, "Bad", "[[Record] [x] [y]]")
			if sheets := fmt.Sprint(book.GetSheetList()); sheets != "[Good Bad]" {
				t.Errorf("the sheets are %s", sheets)
			}
		}
		wantError(t, f, strings.Replace(sketch, `"table": "Bad"`, `"table": "good"`, 1), "give each its own sheet")
	}
}

func TestWhatExcelCannotHoldIsRefusedAndChangesNothing(t *testing.T) {
	for _, c := range []struct{ kind, value, want string }{
		{"int", "1234567890123456", "only 15 digits"},
		{"decimal(20,4)", "123456789012.3456", "only 15 digits"},
		{"float", "0.30000000000000004", "only 15 digits"},
		{"float", "NaN", "no such number"},
		{"date", "1899-12-31", "dates from 1900"},
		{"datetime", "9999-12-31 23:59:59.9999", "to 9999"},
		{"text", strings.Repeat("😀", 16384), "it has 32,768 characters"},
		{"text", "a\x01", "the character U+0001"},
		{"text", "_x0041_x0042_", "would be read back as other characters"},
	} {
		f := folderWith(t, excelize.NewFile())
		f.Write("in.csv", "a\n"+c.value+"\n")
		before := f.Files()
		wantError(t, f, fromCSV("", c.kind), c.want)
		if !maps.Equal(before, f.Files()) {
			t.Errorf("the failed run for %s changed its folder", c.want)
		}
		report := f.Succeed(f.Flow(fromCSV(`, "onError": "ignore"`, c.kind)), engine.Options{})
		if got := enginetest.Counts(report); !strings.Contains(got, "0 written") || !strings.Contains(got, "1 rejected") {
			t.Errorf("ignoring %s counts %q", c.want, got)
		}
	}
}

func TestBadSheetsAndFilesAreProblems(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "a\n1\n")
	for _, name := range []string{"a/b", "Sheet1!A1:B2", "'a", strings.Repeat("a", 32), "history"} {
		wantError(t, f, fromCSV(fmt.Sprintf(`, "table": %q`, name), "int"), "Excel allows no sheet named")
	}
	wantError(t, f, fromCSV("", "int")+`connection in.xlsx excel {"path": "old.xls"}`, "end its name in .xlsx")
	f.Write("in.xlsx", "notes")
	wantError(t, f, fromCSV("", "int"), "is not an .xlsx workbook")
}

func TestAFullSheetRefusesMoreRows(t *testing.T) {
	f := enginetest.New(t)
	f.Write("in.csv", "a\n"+strings.Repeat("\n", excelize.TotalRows))
	wantError(t, f, fromCSV("", "int"), "in.csv line 1048577: the sheet is full")
}

func randomValue(r *rand.Rand, kind string) string {
	first, last := time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli(), time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	if r.IntN(3) == 0 {
		last = time.Date(1900, 3, 10, 0, 0, 0, 0, time.UTC).UnixMilli()
	}
	moment, digits := time.UnixMilli(first+r.Int64N(last-first)).UTC(), (r.Int64N(2e15-1)-(1e15-1))>>r.IntN(50)
	switch kind {
	case "int":
		return fmt.Sprint(digits)
	case "decimal(20,4)":
		return fmt.Sprintf("%de-4", digits)
	case "float":
		return fmt.Sprintf("%de%d", digits, r.IntN(80)-40)
	case "bool":
		return fmt.Sprint(digits > 0)
	case "date":
		return moment.Format(time.DateOnly)
	case "time":
		return moment.Format("15:04:05.000")
	case "datetime":
		return moment.Format("2006-01-02 15:04:05.000")
	case "datetimetz":
		return moment.Format(time.DateTime) + "+05:30"
	case "bytes":
		return "0x" + hex.EncodeToString([]byte(fmt.Sprint(digits)))
	}
	pieces := []string{"=", "'", `""`, "<", "&amp;", "]]>", "\n", "\r", "\r\n", "\t", " ", "0", "1", "é", "😀", "_x000D_", "_x005F_", "_", "#N/A"}
	var value string
	for range r.IntN(5) {
		value += pieces[r.IntN(len(pieces))]
	}
	return `"` + value + `"`
}

func TestWritingThenReadingChangesNothing(t *testing.T) {
	kinds := []string{"int", "text", "text", "int", "decimal(20,4)", "float", "bool", "date", "time", "datetime", "datetimetz", "bytes"}
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, r := enginetest.New(t), rand.New(rand.NewPCG(seed, 0))
			content := "a,b,c,d,e,f,g,h,i,j,k,l\n"
			for row := range 1 + r.IntN(150) {
				content += fmt.Sprint(row)
				for _, kind := range kinds[1:] {
					if content += ","; r.IntN(6) > 0 {
						content += randomValue(r, kind)
					}
				}
				content += "\n"
			}
			f.Write("in.csv", content)
			f.Succeed(f.Flow(fromCSV("", kinds...)+`task Direct
In flat-file-source {"connection": "in.csv", `+typed(kinds...)+`}
Out flat-file-destination {"connection": "direct.csv"}
In -> Out`), enginetest.Tunings[r.IntN(len(enginetest.Tunings))])
			wantCSV(t, f, toCSV(", "+typed(kinds...)), f.Read("direct.csv"))
		})
	}
}
