package ui

import (
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/kit"
	"sluice/ui/kit/uitest"
	"sluice/ui/workspace"
)

func TestARenamedColumnIsCarriedThroughAndUndoneInOneStep(t *testing.T) {
	d := openSketch(t, ordersSource+`Pick select-columns {"columns": [{"name": "ID"}, {"name": "Amount", "as": "Paid"}]}
Large conditional-split {"outputs": [{"name": "Yes", "condition": "Paid > 20"}]}
Out flat-file-destination {"connection": "out.csv", "columns": [{"input": "Paid", "target": "EUR"}]}
Orders -> Pick -> Large
Large:Yes -> Out`)
	before := d.text()
	d.edit("Pick")
	d.Fill("Name", "Choose")
	d.Click("Paid")
	d.Replace("Net paid")
	d.Click("OK")
	d.expectSettings("Large", "{outputs:[{name:Yes,condition:[Net paid] > 20}]}")
	d.expectRun("EUR\n200.00\n35.25\n")
	d.Click("Undo")
	d.equal("the project", d.text(), before)
}

func TestChangedFilesAndTablesAreRemapped(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.Click("Check")
	before := d.text()
	d.rewrite("customers.csv", "CustomerAddress", "CustomerAddr")
	d.query("warehouse.db", "ALTER TABLE Country RENAME CountryName TO Name; ALTER TABLE Customer DROP CustomerIsActive; ALTER TABLE Customer ADD Country TEXT")
	d.Click("Check")
	d.Click("Compare…")
	d.Expect("Missing CustomerAddress Use CustomerAddr", "Missing CountryName Use Name", "New Country · text")
	d.Click("Leave as it is")
	d.Click("Stop using it")
	d.Click("Remap")
	d.Expect("Problems (0)")
	d.Click("Start")
	d.equal("the table", d.query("warehouse.db", "SELECT CustomerAddress, Country, CustomerCountryID FROM Customer LIMIT 1"), "12 Mill Lane|United Kingdom|5\n")
	d.Click("Undo")
	d.equal("the project", d.text(), before)
}

func TestASourceOfAllColumnsIsRemappedToo(t *testing.T) {
	d := openSketch(t, `In flat-file-source {"connection": "people.csv"}
Out flat-file-destination {"connection": "out.csv", "columns": [{"input": "City"}]}
In -> Out`)
	d.Menu("Edit", "Compare with Tables and Files…")
	d.Expect("no change was seen")
	d.Click("Cancel")
	d.rewrite("people.csv", "City", "Home city")
	d.Menu("Edit", "Compare with Tables and Files…")
	d.Click("Remap")
	d.expectRun("City\nOslo\nLima\n")
}

func TestClickingAProblemOpensTheFieldAtFault(t *testing.T) {
	d := openSketch(t, ordersSource+`Add derived-column {"columns": [{"name": "A", "expression": "ID"}, {"name": "B", "expression": "Nope"}]}
Some row-sampling {"rows": 1, "seed": "x"}
Order sort {"keys": [{"input": "ID"}, {"input": "Gone"}]}
Orders -> Add
Orders -> Some
Orders -> Order`)
	d.Click("Check")
	d.Click("Data flow › Add")
	d.Replace("Amount")
	d.Click("OK")
	d.expectSettings("Add", "{columns:[{name:A,expression:ID},{name:B,expression:Amount}]}")
	d.Click("Data flow › Some")
	d.Replace("7")
	d.Click("OK")
	d.expectSettings("Some", "{rows:1,seed:7}")
	d.Click("Data flow › Order")
	if focused := d.Window().Canvas().Focused(); focused != fyne.Focusable(uitest.All[*kit.Select](d.User)[2]) {
		t.Errorf("the keyboard is at %T", focused)
	}
}

func TestRenamingAnUnpivotsColumnsCarriesThrough(t *testing.T) {
	d := newDriver(t)
	d.sampleData("customer-country")
	d.dropFile("customers.csv")
	for _, tool := range []string{"unpivot", "sort"} {
		d.designer.toolbox.OnAdd(tool)
	}
	d.designer.workspace.Edit(func(draft *workspace.Draft) {
		draft.Task().Component("Unpivot").Settings = []byte(`{"columns": [{"input": "Country"}]}`)
		draft.Task().Component("Sort").Settings = []byte(`{"keys": [{"input": "Key"}]}`)
	})
	d.Click("Fit")
	d.edit("Unpivot")
	d.Fill("Name of the key column", "Field")
	d.Click("OK")
	d.Expect("Problems (0)")
	d.expectSetting(`"input": "Field"`)
}
