package excel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
)

func TestAppendFollowsTheSheetsHeader(t *testing.T) {
	f := enginetest.New(t)
	write := func(columns string) engine.Document {
		return f.Flow(`In flat-file-source {"connection": "in.csv", "columns": [` + columns + "]}\n" +
			`Out excel-destination {"connection": "book.xlsx", "mode": "append"}` + "\nIn -> Out")
	}
	f.Write("in.csv", "n,day,text\n1.5,2026-01-02,=A1\n")
	f.Succeed(write(`{"name": "n", "type": "float"}, {"name": "day", "type": "date"}, {"name": "text"}`), engine.Options{})
	f.Succeed(write(`{"name": "text"}, {"name": "day", "type": "date"}`), engine.Options{})
	problems := enginetest.Problems(f.Run(write(`{"name": "n", "as": "other"}`), engine.Options{}).Problems, spec.Error)
	if !strings.Contains(problems, `has no column "other" to append to`) {
		t.Errorf("got %s", problems)
	}
	f.Succeed(f.Flow(`In excel-source {"connection": "book.xlsx"}
Out flat-file-destination {"connection": "out.csv"}
In -> Out`), engine.Options{})
	if got := f.Read("out.csv"); got != "n,day,text\n1.5,2026-01-02,=A1\n,2026-01-02,=A1\n" {
		t.Errorf("the sheet has %q", got)
	}
}

func TestAppendFindsTheHeaderUnderATitle(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", "A2", line{"Stock"}, nil, line{nil, "b ", "a"}, line{nil, 1, 2})
	f := folderWith(t, book)
	f.Write("in.csv", "a,b\n4,3\n")
	f.Succeed(f.Flow(fromCSV(appending, "int", "int")), engine.Options{})
	wantCSV(t, f, toCSV(", "+typed("int", "int")), "a,b\n2,1\n4,3\n")
}

func TestAppendRefusesTwoColumnsForOneOfTheSheets(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", "A1", line{"Unit price"}, line{1})
	f := folderWith(t, book)
	f.Write("in.csv", "unit_price,unit-price\n2,3\n")
	wantError(t, f, `In flat-file-source {"connection": "in.csv"}
Out excel-destination {"connection": "in.xlsx", "mode": "append"}
In -> Out`, `two columns go to the column "Unit price"`)
}

// sheetOf returns a folder whose workbook has a header a, and then some rows spelt as XML.
func sheetOf(t *testing.T, rows string) enginetest.Folder {
	book := excelize.NewFile()
	book.Sheet.Delete(sheetPart)
	book.Pkg.Store(sheetPart, []byte(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>`+
		`<row><c t="inlineStr"><is><t>a</t></is></c></row>`+rows+`</sheetData></worksheet>`))
	f := folderWith(t, book)
	f.Write("in.csv", "a\n9\n")
	return f
}

const appending = `, "mode": "append"`

func TestAppendKeepsRowsThatHaveNoNumbers(t *testing.T) {
	const many = 5000
	f := sheetOf(t, `<row/><row r="5"><c><v>1</v></c></row>`+strings.Repeat(`<row spans="1:1" ><c><v>2</v></c></row>`, many))
	f.Succeed(f.Flow(fromCSV(appending, "int")), engine.Options{})
	wantCSV(t, f, toCSV(""), "a\n1\n"+strings.Repeat("2\n", many)+"9\n")
}

func TestAppendLeavesASheetThatItWouldDamage(t *testing.T) {
	var sparse strings.Builder
	for number := range 3000 {
		fmt.Fprintf(&sparse, `<row><c r="XFD%d"/></row>`, number+2)
	}
	for want, rows := range map[string]string{
		"row 2 is out of place":     strings.Repeat(`<row r="2"><c><v>1</v></c></row>`, 2),
		"a cell is out of place":    "<row>" + strings.Repeat("<c/>", 20_000) + "</row>",
		"unknown entity":            `<row><c><v>&x;</v></c></row><row><c><v>1</v></c></row>`,
		"limit of 33,554,432 cells": sparse.String(),
	} {
		f := sheetOf(t, rows)
		before := f.Read("in.xlsx")
		if wantError(t, f, fromCSV(appending, "int"), want); f.Read("in.xlsx") != before {
			t.Errorf("where %s, the workbook changed", want)
		}
	}
}
