package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/editor/mapper"
)

// rewrite changes a file behind the designer's back.
func (d *driver) rewrite(name, from, to string) {
	d.t.Helper()
	if err := os.WriteFile(filepath.Join(d.folder, name), []byte(strings.Replace(d.file(name), from, to, 1)), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

func TestShortcutsDoNothingUnderAMenu(t *testing.T) {
	d := newDriver(t)
	d.drop("lookup", 600, 200, "Mine")
	d.RightClickAt(d.card("Mine"))
	d.Shortcut(&fyne.ShortcutUndo{})
	d.Click("Edit…")
	d.Expect("Lookup: Mine")
}

func TestSavingAsksBeforeLosingAChangeMadeOnDisk(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.rewrite("customer-country.sluice.json", "Looks up", "By hand")
	d.Menu("File", "Save")
	d.Click("Cancel")
	if !strings.Contains(d.file("customer-country.sluice.json"), "By hand") {
		t.Fatal("the change was lost")
	}
	d.Menu("File", "Save")
	d.Click("Replace")
	d.equal("the file", d.file("customer-country.sluice.json"), d.text())
}

func TestSaveAsLeavesTheOriginalsPackageFileAlone(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.Click("Project")
	d.RightClick("Load")
	d.Click("Keep in Its Own File…")
	d.Key(fyne.KeyReturn)
	d.Menu("File", "Save")
	original := d.file("Load.package.json")
	d.Click("Load customers")
	d.ClickAt(d.card("Unmatched"))
	d.Key(fyne.KeyDelete)
	d.Menu("File", "Save As…")
	d.Replace("copy\n")
	d.equal("the original's package", d.file("Load.package.json"), original)
	if copied := d.file("copy.sluice.json"); !strings.Contains(copied, "Find country") || strings.Contains(copied, `"Unmatched"`) {
		t.Errorf("the copy is %s", copied)
	}
}

func TestOneChangedHeaderKeepsTheOtherColumnsSettings(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	before := d.text()
	d.rewrite("customers.csv", "CustomerAddress", "Street")
	d.edit("Customers")
	d.Click("Edit…")
	d.Click("OK")
	d.Expect(`has no column "CustomerAddress"`)
	d.Click("OK")
	d.equal("the project", d.text(), before)
}

func TestAnEditDuringARunDoesNotInheritItsResult(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.held = true
	d.Click("Start")
	d.ClickAt(d.card("Unmatched"))
	d.Key(fyne.KeyDelete)
	d.held = false
	d.settle()
	d.ExpectNo("Match  5")
}

func TestNewTableMakesItsDatabaseAndFollowsTheStatement(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.edit("Customer")
	d.Click("New…")
	d.Click("SQLite…")
	d.Type("fresh.db\n")
	d.Click("New Table…")
	d.Key(fyne.KeyTab)
	d.Replace("CREATE TABLE other (CustomerID INTEGER)")
	d.Click("Create")
	d.Expect("other")
	d.equal("the tables", d.query("fresh.db", "SELECT name FROM sqlite_schema"), "other\n")
}

func TestAnArrowWithAMissingEndCanBeRemoved(t *testing.T) {
	d := newDriver(t)
	d.openSample("employee-department")
	d.rewrite("employee-department.sluice.json", `"paths": [`, `"paths": [{"from": "Matched", "to": "gone"},`)
	d.Menu("File", "Open Recent", d.designer.workspace.Path())
	d.Expect("Problems (1)")
	d.RightClickAt(fyne.NewPos(260, 140))
	d.Click("Remove Arrows with a Missing End")
	d.Expect("Problems (0)")
}

func TestABrokenMappingShowsUntilItIsRemoved(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.edit("Customers")
	d.Click("Columns")
	d.Click("CustomerAddress")
	d.Click("OK")
	d.edit("Customer")
	d.Click("Mappings")
	d.Expect("missing", `no column "CustomerAddress"`)
	d.RightClickAt(d.must(d.mapper().RowPosition(mapper.Left, "CustomerAddress")))
	d.Click("OK")
	d.Expect("Problems (0)")
}

// openTwoPackages opens a project whose packages share a connection that takes its path from a variable of each.
func (d *driver) openTwoPackages() {
	d.t.Helper()
	const pkg = `{"name": "%s", "variables": [{"name": "src", "default": "in.csv"}], "tasks": [{"name": "T", "kind": "data-flow",
		"components": [{"name": "S", "kind": "flat-file-source", "settings": {"connection": "Input"}}]}]}`
	text := fmt.Sprintf(`{"format": 1, "name": "Two", "connections": [{"name": "Input", "kind": "flat-file", "settings": {"path": "${src}"}}],
		"packages": [`+pkg+`, `+pkg+`]}`, "A", "B")
	for name, content := range map[string]string{"two.sluice.json": text, "in.csv": "id,name\n1,oak\n"} {
		if err := os.WriteFile(filepath.Join(d.folder, name), []byte(content), 0o600); err != nil {
			d.t.Fatal(err)
		}
	}
	d.Menu("File", "Open…")
	d.DoubleClick("two.sluice.json")
}

func TestAVariableInASharedConnectionSurvivesRenamingAndSaveAs(t *testing.T) {
	d := newDriver(t)
	d.openTwoPackages()
	d.Click("Parameters")
	d.DoubleClick("src")
	d.Replace("source\n")
	d.Menu("File", "Save As…")
	d.Replace(filepath.Join(t.TempDir(), "moved.sluice.json") + "\n")
	d.Click("Check")
	d.Expect("Problems (0)", "source")
	d.Click("Start")
	d.Expect("1 row read")
}

func TestProblemsNameTheirPackageAmongSeveral(t *testing.T) {
	d := newDriver(t)
	d.openTwoPackages()
	d.RightClick("Input")
	d.Click("Delete")
	d.Click("Check")
	d.Expect("A › T › S", "B › T › S")
}

func TestDroppingATaskWithNoPackageMakesOne(t *testing.T) {
	d := newDriver(t)
	d.Click("Project")
	d.RightClick("Package")
	d.Click("Delete")
	d.Click("Toolbox")
	d.drop("execute-sql", 700, 250, "Mine")
	d.Expect("Mine", "Package: Package")
}

func TestQuittingUnderADialogAsksOnce(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.edit("Customers")
	d.designer.quit()
	d.designer.quit()
	d.Expect("Quit with a dialog open?")
	d.Click("Cancel")
	d.Expect("Flat File Source: Customers")
}

func TestASlowOpenLosesNoEditMadeMeanwhile(t *testing.T) {
	d := openSketch(t, ordersSource+peopleSource)
	d.held = true
	d.Menu("File", "Open Sample", "customer-country")
	d.ClickAt(d.card("People"))
	d.Key(fyne.KeyDelete)
	d.held = false
	d.settle()
	d.Expect("open it again")
	d.Click("OK")
	d.equal("the project", d.designer.workspace.Title(), "test.sluice.json")

	// A double click opens twice, which is no edit.
	path := d.designer.workspace.Path()
	d.designer.Open(path)
	d.designer.Open(path)
	d.settle()
	d.ExpectNo("open it again")
	d.Expect("People")
}
