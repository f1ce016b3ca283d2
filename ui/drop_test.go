package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"
	"github.com/xuri/excelize/v2"
)

// dropFile drags files from outside onto the canvas.
func (d *driver) dropFile(names ...string) {
	var files []fyne.URI
	for _, name := range names {
		files = append(files, storage.NewFileURI(filepath.Join(d.folder, name)))
	}
	d.Presses++
	d.designer.dropFiles(fyne.NewPos(600, 160), files)
	d.settle()
}

func TestALookupIntoTwoDestinationsTakesFewGestures(t *testing.T) {
	d := newDriver(t)
	d.sampleData("customer-country")
	d.dropFile("customers.csv")
	d.Expect("Alder Bakery", "decimal(15,2)")

	d.dropFile("warehouse.db")
	d.Click("Country")
	d.Click("Look Up In It")
	d.Expect("The key was proposed")
	d.Click("OK")

	d.dropFile("warehouse.db")
	d.Click("Customer")
	d.Click("Write to It")
	d.Expect("CountryID to CustomerCountryID")
	d.Click("OK")

	d.Drag(d.Center(d.designer.toolbox.ToolRow("flat-file-destination")), d.card("Find Country").AddXY(300, 60))
	d.wire("Find Country", "no-match", "Flat File Destination")
	d.edit("Flat File Destination")
	d.Click("New…")
	d.Type("unmatched.csv")
	d.Click("OK")
	d.Click("OK")
	d.Expect("Problems (0)")
	d.node("unmatched")
	d.Click("Start")

	if t.Logf("%d clicks and drags", d.Presses); d.Presses > 20 {
		t.Errorf("it took %d clicks and drags", d.Presses)
	}
	d.equal("the table", d.query("warehouse.db", "SELECT CustomerID, CustomerCountryID FROM Customer"), "1|5\n2|2\n3|3\n4|4\n5|1\n")
	d.equal("the file", d.file("unmatched.csv"), "CustomerID,CustomerName,CustomerAmount,CustomerAddress,Country,CustomerIsActive\n6,Fir Textiles,199.99,5 Market Square,India ,true\n")
	if connections := len(d.designer.workspace.Project().Connections); connections != 3 {
		t.Errorf("there are %d connections", connections)
	}
}

func TestDroppedFilesBecomeSourcesOrAreRefused(t *testing.T) {
	d := newDriver(t)
	book := excelize.NewFile()
	for at, value := range map[string]any{"A1": "Tree", "A2": "oak"} {
		if err := book.SetCellValue("Sheet1", at, value); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs(filepath.Join(d.folder, "trees.xlsx")); err != nil {
		t.Fatal(err)
	}
	d.write("prices.csv", "Item;Price\nnail;1,25\n")
	d.write("photo.png", "")
	d.write("broken.db", "this is no database, whatever its name")
	for file, want := range map[string]string{"photo.png": "Drop a text file, a workbook", "broken.db": "not a"} {
		d.dropFile(file)
		d.Expect("Cannot add "+file, want)
		d.Click("OK")
	}
	if d.designer.workspace.Modified() {
		t.Error("a refused file changed the project")
	}
	d.dropFile("prices.csv", "trees.xlsx")
	d.Expect("oak")
	d.ClickAt(d.card("prices"))
	d.Expect("1.25")
	d.Click("Undo")
	d.Click("Undo")
	if d.designer.workspace.Modified() {
		t.Error("two drops took more than two steps to undo")
	}
}

func TestADroppedFileThatNeedsASettingLeadsToIt(t *testing.T) {
	for _, c := range []struct{ content, problem, page, setting, value string }{
		{"Stra\xdfe;Price\nnail;1,25\n", "line 1 is not UTF-8 text", "General", "Encoding", "windows-1252"},
		{"Item;Price\nnail;1,25\nd\xfcbel;2\n", "line 3 is not UTF-8 text", "General", "Encoding", "windows-1252"},
		{"Report;;Page 1\nSize;Item;Price\n2;nail;1,25\n1;pin;0,5\n", "line 1 may be a title", "Advanced", "Lines to skip", "1"},
	} {
		d := newDriver(t)
		d.write("prices.csv", c.content)
		d.dropFile("prices.csv")
		d.Expect(c.problem)
		d.Click("Cancel")
		if d.designer.workspace.Modified() {
			t.Error("a cancelled drop changed the project")
		}

		d.dropFile("prices.csv")
		d.Click("Edit the Connection…")
		d.Fill("Name", "Price list")
		d.Click("OK")
		d.Expect(c.problem)
		d.Click("Edit the Connection…")
		d.Click(c.page)
		d.Fill(c.setting, c.value)
		d.Click("OK")
		d.Expect("nail", "1.25", "decimal(15,2)")
		if connections := d.designer.workspace.Project().Connections; len(connections) != 1 || !strings.Contains(d.text(), `"decimalMark": ","`) {
			t.Errorf("one connection should keep what the file proved:\n%s", d.text())
		}
	}
}

func TestAFileDroppedOnTheWelcomeScreenLandsInTheMiddle(t *testing.T) {
	d := newDriver(t)
	d.sampleData("customer-country")
	d.designer.Welcome()
	d.dropFile("customers.csv")
	if at, middle := d.card("customers"), d.Center(d.designer.canvas); at.X < middle.X-10 || at.X > middle.X+10 {
		t.Errorf("the card is at %v", at)
	}
}
