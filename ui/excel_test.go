package ui

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestLookUpOneSheetInAnotherAndWriteAThird(t *testing.T) {
	d := newDriver(t)
	book, path := excelize.NewFile(), filepath.Join(d.folder, "shop.xlsx")
	_, err := book.NewSheet("Items")
	if err = errors.Join(err,
		book.SetSheetCol("Sheet1", "A1", &[]any{"Orders in March", nil, "Item", 2, 1}), book.SetSheetCol("Sheet1", "B3", &[]any{"Count", 30, 40}),
		book.SetSheetCol("Items", "A1", &[]any{"ID", 1, 2}), book.SetSheetCol("Items", "B1", &[]any{"Title", "Nail", "Bolt"}), book.SaveAs(path),
	); err != nil {
		t.Fatal(err)
	}
	d.drop("excel-source", 740, 170, "Orders")
	d.drop("lookup", 740, 300, "Find item")
	d.drop("excel-destination", 740, 440, "Report")
	d.wire("Orders", "output", "Find item")
	d.wire("Find item", "match", "Report")

	d.edit("Orders")
	d.Click("New…")
	d.Type("shop.xlsx")
	d.Click("Test Connection")
	d.Expect("shop.xlsx has 2 sheets: Sheet1, Items.")
	d.Click("OK")
	d.Expect("2 rows", "Count")
	d.ExpectNo("SQL query")
	d.Fill("Sheet or range", "Sheet1!A3:B4")
	d.Expect("1 row")
	d.Fill("Sheet or range", "Sheet1")
	d.Click("OK")

	d.edit("Find item")
	d.Click("Connection")
	d.Choose("Connection", "shop")
	d.Fill("Sheet or range", "Items")
	d.Expect("Bolt")
	d.Click("Columns")
	d.link("Item", "ID")
	d.tick("Title")
	d.Click("OK")

	d.edit("Report")
	d.Choose("Connection", "shop")
	d.Fill("Sheet", "2026/03")
	d.Expect("Excel allows no sheet named")
	d.Fill("Sheet", "Report")
	d.Click("OK")

	d.Click("Start")
	if book, err = excelize.OpenFile(path); err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Report")
	d.equal("the workbook", fmt.Sprint(book.GetSheetList(), rows, err), "[Sheet1 Items Report] [[Item Count Title] [2 30 Bolt] [1 40 Nail]] <nil>")
}
