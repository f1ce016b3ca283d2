package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/diagram"
)

// sqlTask adds an Execute SQL task on the employee-department sample's database, and leaves its editor open.
func (d *driver) sqlTask(name string, x, y float32, sql string) {
	d.t.Helper()
	d.drop("execute-sql", x, y, name)
	d.edit(name)
	d.Choose("Connection", "Company")
	d.Click("Statements, separated by semicolons or GO lines")
	d.Type(sql)
}

func TestControlFlowWithVariablesAndArrows(t *testing.T) {
	d := newDriver(t)
	d.openSample("employee-department")
	d.Click("Parameters")
	d.Click("New Variable")
	d.Type("Staff")
	d.Fill("Type", "int\n")

	d.Click("Control Flow")
	d.sqlTask("Count", 400, 160, "SELECT count(*) FROM Employee")
	d.Click("Results")
	d.Click("Add Result")
	d.Click("OK")
	d.sqlTask("Note", 400, 440, "CREATE TABLE note AS SELECT ? AS staff")
	d.Fill("Value of ? 1", "${Staff}\n")
	d.wire("Count", "success", "Note")
	d.wire("Note", "success", "Count")
	d.Expect("circle")
	d.wire("Match employees", "", "Note")
	d.Click("Failure")
	d.Click("Start")
	d.Expect("Skipped", "Failure · AND")

	d.RightClickAt(d.card("Note"))
	d.Click("Wait for Any Arrow (OR)")
	d.Click("Parameters")
	d.DoubleClick("Staff")
	d.Replace("People\n")
	d.Click("Start")
	d.Expect("Succeeded")
	d.equal("the note", d.query("company.db", "SELECT * FROM note"), "8\n")

	d.Click("Control Flow")
	d.RightClickAt(d.card("Note"))
	d.Click("Disabled")
	d.Click("Start")
	d.Expect("Succeeded")
	d.RightClickAt(d.card("Match employees"))
	d.Click("Run This Task")
	if d.node("Count").Status != diagram.StatusIdle || d.node("Match employees").Status != diagram.StatusDone {
		t.Error("running one task did not run just that task")
	}
	d.edit("Match employees")
	d.Expect("Match  6")
}

func TestASecondPackageInItsOwnFile(t *testing.T) {
	d := newDriver(t)
	d.openSample("employee-department")
	d.Click("Project")
	d.Click("New Package")
	d.RightClick("Package")
	d.Click("Keep in Its Own File…")
	d.Key(fyne.KeyReturn)
	d.Click("Toolbox")
	d.sqlTask("Clear", 700, 250, "DELETE FROM Employee")
	d.Click("OK")
	d.Menu("File", "Save")
	if strings.Contains(d.file("employee-department.sluice.json"), "DELETE") || !strings.Contains(d.file("Package.package.json"), "DELETE") {
		t.Error("the package is not in its own file")
	}
	d.Menu("File", "Open Recent", d.designer.workspace.Path())
	d.Expect("Find department")
	d.Click("Project")
	d.Click("Clear")
	d.Click("Start")
	d.Expect("8 rows changed")
}
