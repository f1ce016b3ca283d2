package ui

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
)

func TestAFactLoadIsBuiltFromTheKeyboard(t *testing.T) {
	d := newDriver(t)
	for name, text := range map[string]string{"dw.db": "", "sales.csv": "order_id,order_date,store_code\n7,2026-03-01,A1\n"} {
		if err := os.WriteFile(filepath.Join(d.folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	d.query("dw.db", `CREATE TABLE DimStore (StoreKey INTEGER PRIMARY KEY, StoreCode TEXT); INSERT INTO DimStore VALUES (3, 'A1');
		CREATE TABLE DimDate (DateKey INTEGER PRIMARY KEY, FullDate DATE); INSERT INTO DimDate VALUES (20260301, '2026-03-01');
		CREATE TABLE FactSales (OrderID INTEGER, DateKey INTEGER, StoreKey INTEGER)`)
	for _, name := range []string{"sales.csv", "dw.db"} {
		d.designer.addFiles(fyne.Position{}, []string{filepath.Join(d.folder, name)})
		d.settle()
	}
	d.Click("DimStore")
	d.Click("Look Up In It")
	d.Click("OK")
	// Each card is still selected once its editor has named it, and so the next one follows it.
	for _, next := range [][2]string{{"look", "date"}, {"database dest", "fact"}} {
		d.keys("Ctrl+E")
		d.Type(next[0] + "\n")
		d.Key(fyne.KeyReturn)
		d.Type(next[1] + "\n")
		d.Key(fyne.KeyReturn)
	}
	d.expectPicked("FactSales")
	d.Key(fyne.KeyF5)
	d.equal("the facts", d.query("dw.db", "SELECT * FROM FactSales"), "7|20260301|3\n")
}

func TestAPanicInTheBackgroundLeavesTheWindow(t *testing.T) {
	d := newDriver(t)
	d.designer.workspace.Background(func() func() { panic("out of order") })
	d.settle()
	d.Expect("Something went wrong", "out of order")
}
