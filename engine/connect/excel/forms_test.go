package excel_test

import (
	"archive/zip"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"sluice/engine"
	"sluice/engine/enginetest"
)

func TestTextCellsProveTheirFormatAsInAFlatFile(t *testing.T) {
	book := excelize.NewFile()
	rows := slices.Repeat([]line{{1.125, "04/05/2026", "1.200"}}, 150)
	fill(t, book, "Sheet1", "A1", slices.Concat([]line{{"a", "b", "c"}}, rows, []line{{"7,25", "25/05/2026", 3}})...)
	f := folderWith(t, book)
	wantCSV(t, f, toCSV(", "+typed("decimal(9,3)", "date", "int")), "a,b,c\n"+strings.Repeat("1.125,2026-05-04,1200\n", 150)+"7.250,2026-05-25,3\n")
	f.Write("keys.csv", "a\n2026-05-25\n")
	wantCSV(t, f, `In flat-file-source {"connection": "keys.csv", `+typed("date")+`}
Find lookup {"connection": "in.xlsx", "keys": [{"input": "a", "reference": "b"}], "returns": [{"reference": "c"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Find -> Out`, "a,c\n2026-05-25,3\n")
}

func TestAHeaderOfTwoRowsGivesTheLowerOnesNames(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", "A1", line{"Item", "Stock"}, line{"Name", "In", "Out"}, line{"Nail", 5, 1}, line{"Bolt", 7, 2})
	wantCSV(t, folderWith(t, book), toCSV(""), "Name,In,Out\nNail,5,1\nBolt,7,2\n")
}

func TestALaterSheetWithTheColumnsIsNamedButNotReadUnasked(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Data", "A1", line{"a"}, line{1})
	const want = "the first sheet of in.xlsx, Sheet1, has none of the columns, but Data has them all"
	wantError(t, folderWith(t, book), toCSV(", "+typed("int")), want)
	fill(t, book, "Sheet1", "A1", line{"Notes"})
	wantError(t, folderWith(t, book), toCSV(", "+typed("int")), want)
}

func TestARowOfLongSharedTextsIsRefused(t *testing.T) {
	parts := rawParts(`<c t="s"><v>1</v></c>`, strings.Repeat(`<c t="s"><v>2</v></c>`, 70))
	parts["xl/strings.xml"] = "<sst><si><t>V</t></si><si><t/></si><si><t>" + strings.Repeat("x", 1<<20) + "</t></si></sst>"
	wantError(t, rawFolder(t, parts), toCSV(""), "in.xlsx Data row 3 is longer than the limit of 64 MiB")
}

func TestTextStaysTextWhenWrittenOrAppended(t *testing.T) {
	const header = "=a,_x0041_\n"
	const rows = "=1+1,+1\n-1,@SUM(A1)\nTRUE,#N/A\n007,1E5\n2026-05-25,'x\n_x0041_,<&amp;_x005F_ _x000D__x_ \n a ,\"\r\n\t\"\n<f>1</f>,{=A1}\n"
	f := enginetest.New(t)
	f.Write("in.csv", header+rows)
	for _, want := range []string{header + rows, header + rows + rows} {
		f.Succeed(f.Flow(`In flat-file-source {"connection": "in.csv"}
Out excel-destination {"connection": "in.xlsx", "mode": "append"}
In -> Out`), engine.Options{})
		wantCSV(t, f, toCSV(""), want)
		if got := types(t, f); got != "text text" {
			t.Errorf("the cells read back as %s", got)
		}
		archive, err := zip.OpenReader(f.Path("in.xlsx"))
		must(t, err)
		sheet, err := archive.Open(sheetPart)
		must(t, err)
		if xml, _ := io.ReadAll(sheet); strings.Contains(string(xml), "<f") {
			t.Errorf("the sheet has a formula: %s", xml)
		}
		must(t, archive.Close())
	}
}

func TestTextAmongTrueNumbersAndDatesKeepsTheSpellingThatHoldsForAll(t *testing.T) {
	book := excelize.NewFile()
	day := time.Date(2026, time.January, 2, 0, 0, 0, 0, time.UTC)
	fill(t, book, "Sheet1", "A1", line{"day", "whole", "mixed"}, line{"04/05/2026", "1.234", "1.234"}, line{"25/05/2026", "7,5", "7,5"}, line{day, 3, 2.125})
	convert := func(columns string) string {
		return `In excel-source {"connection": "in.xlsx"}
Convert data-conversion {"columns": [` + columns + `]}
Out flat-file-destination {"connection": "out.csv"}
In -> Convert -> Out`
	}
	f := folderWith(t, book)
	wantCSV(t, f, convert(`{"input": "day", "type": "date"}, {"input": "whole", "type": "float"}`),
		"day,whole,mixed\n2026-05-04,1234,1.234\n2026-05-25,7.5,\"7,5\"\n2026-01-02,3,2.125\n")
	wantError(t, f, convert(`{"input": "mixed", "type": "float"}`), `"1.234" does not fit the type float`)
}

func TestAFolderIsNoWorkbook(t *testing.T) {
	f := enginetest.New(t)
	must(t, os.Mkdir(f.Path("in.xlsx"), 0o700))
	wantError(t, f, toCSV(""), "is a folder or device, not a file")
}

func TestAnUnreadColumnsDecimalCommasPutTextInDoubtButNotTrueNumbers(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", "A1", line{"a", "b"}, line{2.125, "1,25"}, line{"1.234", "3,4"})
	f := folderWith(t, book)
	wantCSV(t, f, toCSV(", "+typed("float", "float")), "a,b\n2.125,1.25\n1234,3.4\n")
	wantError(t, f, toCSV(", "+typed("float")), `cell A3: "1.234" does not fit the type float: its mark may set off decimals or thousands`)
}

func TestATitleOfSeveralCellsIsPassedOverOrStopsTheRun(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", "A1", line{"Report", nil, "Page 1"}, nil, line{"id", "name", "amt"}, line{1, "a", 2}, line{2, "b", 3})
	const table = "id,name,amt\n1,a,2\n2,b,3\n"
	wantCSV(t, folderWith(t, book), toCSV(""), table)
	fill(t, book, "Sheet1", "B1", line{"Sales"})
	f := folderWith(t, book)
	wantError(t, f, toCSV(""), "row 1 may be a title above a header in row 3; name the columns, or choose the range Sheet1!A3:C if it is a title, or Sheet1!A1:C if")
	wantCSV(t, f, toCSV(`, "table": "Sheet1!A3:C"`), table)
}
