package ui

import (
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/diagram"
)

func note(name string) string { return sqlSketch(name, "INSERT INTO Note VALUES ('"+name+"')") }

func TestDraggingAChainIntoABoxKeepsItsOrder(t *testing.T) {
	d := openPackage(t, note("A")+note("B")+note("C")+note("D")+"task Box sequence\nend\nA => B\nB => C\nC => D")
	before := d.text()
	d.dragInto("Box", "B")
	d.Expect("2 arrows redrawn")
	d.expectOutline("A C D Box[B] C>D A>Box Box>C")
	d.dragInto("Box", "C")
	d.expectOutline("A D Box[B C B>C] A>Box Box>D")
	d.Click("Start")
	d.equal("the order", d.query("shop.db", "SELECT * FROM Note"), "A\nB\nC\nD\n")

	d.Click("Fit")
	d.Drag(d.card("C"), d.card("C").AddXY(-380, 0))
	d.expectOutline("A D Box[B] C A>Box Box>D Box>C")
	for range 3 {
		d.Click("Undo")
	}
	d.equal("the project after an undo for each drag", d.text(), before)
}

func TestTakingATaskFromTheMiddleOfABoxJoinsItsNeighbours(t *testing.T) {
	d := openPackage(t, "task Box sequence\n"+note("A")+note("B")+note("C")+"A => B\nB => C\nend")
	d.Drag(d.card("B"), d.card("B").AddXY(380, 0))
	d.Expect("1 arrow redrawn and 1 arrow removed")
	d.expectOutline("Box[A C A>C] B Box>B")
}

func TestNoArrowFollowsATaskIntoAnOnErrorFlow(t *testing.T) {
	d := openPackage(t, note("A")+note("B")+note("C")+"task Box sequence\non-error\nend\nA => B\nB => C")
	d.dragInto(onErrorBox("Box"), "B")
	d.Expect("2 arrows removed")
	d.expectOutline("A C Box[!(B)] A>C")
}

func TestBuildingNestedContainers(t *testing.T) {
	d := openPackage(t, note("Outside"))
	d.drop("sequence", 400, 200, "Outer")
	d.Expect("Drop tasks here.")
	d.dropInto("Outer", "sequence", "Inner")
	d.dropInto("Inner", "data-flow", "First")
	d.dropInto("Inner", "execute-sql", "Second")
	d.Click("Fit")
	d.wire("First", "success", "Second")
	d.wire("Outside", "success", "Outer")
	d.wire("Outside", "success", "Second")
	d.Expect("Not wired")
	d.expectOutline("Outside Outer[Inner[First Second First>Second]] Outside>Outer")
	if outer := d.bounds("Outer"); !outer.Contains(d.bounds("Second").Center()) || outer.Overlaps(d.bounds("Outside")) {
		t.Errorf("the box is at %v, its task at %v and its neighbour at %v", outer, d.bounds("Second"), d.bounds("Outside"))
	}

	offset := d.card("Second").Subtract(d.card("Outer"))
	d.Drag(d.card("Outer"), d.card("Outer").AddXY(-90, 20))
	if now := d.card("Second").Subtract(d.card("Outer")).Subtract(offset); now.X*now.X+now.Y*now.Y > 1 {
		t.Errorf("the content slipped by %v", now)
	}

	d.ClickAt(d.card("Outside"))
	d.Key(fyne.KeyF2)
	d.Type("First")
	d.Expect("is taken")
	d.Key(fyne.KeyEscape)
	d.edit("First")
	d.Expect("Data Flow: First", "Drop a CSV file")
	d.Click("Control Flow")
	d.RightClickAt(d.card("Inner"))
	d.Click("Disabled")
	d.Expect("Problems (0)")
	d.ClickAt(d.card("Inner"))
	d.Key(fyne.KeyDelete)
	d.expectOutline("Outside Outer Outside>Outer")
}

func TestTheTreeAndTheProblemsReachNestedTasks(t *testing.T) {
	d := openPackage(t, "task Box sequence\n"+note("Good")+"task Unset execute-sql {}\non-error\n"+note("Tell")+"end")
	d.Click("Problems (2)")
	d.Click("Write the SQL to run.")
	d.Type("SELECT 1")
	d.Expect("SELECT 1")
	d.Click("Cancel")
	d.equal("the selection", d.designer.canvas.Selected().Node, "Unset")
	d.Click("Project")
	d.ClickAt(d.FindNth("Tell", 0))
	d.equal("the selection", d.designer.canvas.Selected().Node, "Tell")
	d.RightClickAt(d.card("Good"))
	d.Click("Run This Task")
	d.equal("the notes", d.query("shop.db", "SELECT * FROM Note"), "Good\n")
}

func TestAnOnErrorFlowRunsAfterTheRollback(t *testing.T) {
	d := openPackage(t, "task Box sequence\n"+note("Kept")+sqlSketch("Bad", "SELECT abs(-9223372036854775807 - 1)")+"Kept => Bad\nend\n"+
		sqlSketch("Tell", "INSERT INTO Note VALUES (?)", "${System::SourceName}"))
	d.edit("Box")
	d.ClickAt(d.FindNth("One Transaction", 0))
	d.Click("OK")
	d.RightClickAt(d.card("Box"))
	d.Click("Add On-Error Flow")
	d.Click("Fit")
	d.wire("Tell", "success", onErrorBox("Box"))
	d.Expect("takes no arrow")
	d.dragInto(onErrorBox("Box"), "Tell")
	d.expectOutline("Box[Kept Bad Kept>Bad !(Tell)]")
	d.Click("Start")
	d.equal("the notes", d.query("shop.db", "SELECT * FROM Note"), "Bad\n")
	d.expectStatus(diagram.StatusUndone, "Kept")
	d.expectStatus(diagram.StatusFailed, "Bad", "Box")
	d.Expect("Rolled back", "Transaction")

	d.edit(onErrorBox("Box"))
	d.Expect("System::ErrorDescription")
	d.Click("OK")
	d.Key(fyne.KeyDelete)
	d.Click("Add On-Error Flow")
	d.expectOutline("Box[Kept Bad Kept>Bad] !()")
	d.Drag(d.Center(d.designer.toolbox.ToolRow(onErrorTool)), d.inside("Box"))
	d.expectOutline("Box[Kept Bad Kept>Bad !()] !()")
}

func TestEmptyThenLoadIsMendedWithOneClick(t *testing.T) {
	sketch := note("Before") + sqlSketch("Empty", "DELETE FROM Sale") + loadTask("Load", "in/b.csv") + "Before => Empty\nEmpty => Load"
	for name, mend := range map[string]func(d *driver){
		"the fix":              func(d *driver) { d.Click("Run them in one transaction") },
		"the package's switch": func(d *driver) { d.Click("One Transaction") },
	} {
		t.Run(name, func(t *testing.T) {
			d := openPackage(t, sketch)
			d.Click("Problems (1)")
			mend(d)
			d.Expect("Problems (0)")
			d.Click("Start")
			d.expectStatus(diagram.StatusUndone, "Empty")
			d.equal("the sales", d.query("shop.db", "SELECT * FROM Sale"), "9\n")
			d.Click("Undo")
			d.Expect("Problems (1)")
		})
	}
}

func TestAConditionOnAnArrow(t *testing.T) {
	d := openPackage(t, "variable Rows int = 0\n"+note("A")+note("B")+"A => B")
	d.DoubleClickAt(d.arrow("A", "success", "B"))
	d.Fill("Condition", "@Rows + 1")
	d.Expect("true or false")
	d.Replace("@Rows > 0\n")
	d.Expect("Success and @Rows > 0")
	d.Click("Start")
	d.expectStatus(diagram.StatusSkipped, "B")

	d.RightClickAt(d.arrow("A", "success", "B"))
	d.Click("On Completion")
	d.Click("Parameters")
	d.DoubleClick("Rows")
	d.Replace("Count")
	d.Fill("Default", "1\n")
	d.Click("Control Flow")
	d.Expect("If @Count > 0")
	d.Click("Start")
	d.expectStatus(diagram.StatusDone, "B")
}

func TestADryRunShowsWhatWouldBeWritten(t *testing.T) {
	d := openPackage(t, sqlSketch("Empty", "DELETE FROM Sale")+loadTask("Load", "in/a.csv")+
		`task Archive file-system {"operation": "move-file", "path": "in/a.csv", "destination": "done/"}`+"\nEmpty => Load\nLoad => Archive")
	d.Click("Dry Run")
	d.Key(fyne.KeyEscape)
	d.expectStatus(diagram.StatusIdle, "Empty")
	d.dryRun()
	d.Expect("Dry run succeeded", "none of this was kept", "1 row changed", "2 inserted", "Skipped in a dry run")
	d.expectStatus(diagram.StatusTried, "Empty", "Load")
	d.equal("the sales", d.query("shop.db", "SELECT * FROM Sale"), "9\n")
	d.equal("the file", d.file("in/a.csv"), "ID\n1\n2\n")
	d.Click("Sales: 2 inserted")
	d.Expect("Data Flow: Load", "2 rows")

	d.Click("Start")
	d.ExpectNo("Dry run")
	d.equal("the sales", d.query("shop.db", "SELECT * FROM Sale"), "1\n2\n")
}

func TestSaveAsKeepsWhatALoopsPathsMean(t *testing.T) {
	move := func(name, operation, destination string) string {
		return "task " + name + ` file-system {"operation": "` + operation + `", "path": "${File}", "destination": "` + destination + "\"}\n"
	}
	d := openPackage(t, "variable File text\nvariable Name text\n"+
		`task Each foreach-loop {"folder": "in", "mask": "a.csv", "pathVariable": "File", "nameVariable": "Name"}`+"\n"+
		move("Archive", "copy-file", "done/")+move("Spare", "copy-file", "${File}.bak")+move("Here", "copy-file", "${Name}")+move("Mark", "rename", "old_${Name}")+
		"Archive => Spare\nSpare => Here\nHere => Mark\nend")
	d.Menu("File", "Save As…")
	d.Replace(filepath.Join(t.TempDir(), "moved.sluice.json") + "\n")
	d.equal("the project", d.designer.workspace.Title(), "moved.sluice.json")
	d.Click("Start")
	d.Expect("Succeeded")
	for _, name := range []string{"done/a.csv", "in/a.csv.bak", "a.csv", "in/old_a.csv"} {
		d.equal(name, d.file(name), "ID\n1\n2\n")
	}
}
