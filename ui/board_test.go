package ui

import (
	"image/png"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
	"sluice/ui/workspace"
)

func (d *driver) keys(combination string) {
	d.Shortcut(shortcutOf(combination, d.designer.app.Clipboard()))
}

// once checks that a gesture is one step to undo.
func (d *driver) once(gesture func()) {
	d.t.Helper()
	before, picked := d.text(), d.designer.canvas.Picked
	gesture()
	after, selected := d.text(), picked()
	if after == before {
		d.t.Fatalf("nothing changed; the window shows %q", d.Texts())
	}
	d.keys("Ctrl+Z")
	d.equal("the project after Undo", d.text(), before)
	d.keys("Ctrl+Y")
	d.designer.canvas.Pick(selected)
}

// blank returns an empty spot near the canvas's top right corner.
func (d *driver) blank() fyne.Position {
	return fyne.Position(paint.Origin(d.designer.canvas)).AddXY(d.designer.canvas.Size().Width-160, 60)
}

func (d *driver) expectPicked(want string) {
	d.t.Helper()
	d.equal("the selection", strings.Join(slices.Sorted(slices.Values(d.designer.canvas.Picked())), ", "), want)
}

func (d *driver) shiftClick(node string) {
	d.Modifier = fyne.KeyModifierShift
	d.ClickAt(d.card(node))
	d.Modifier = 0
}

// surround drags a marquee from beside one card to the middle of another.
func (d *driver) surround(first, last string) {
	d.Drag(fyne.Position(d.bounds(first).Min()).AddXY(-14, -8), d.card(last))
}

// grip returns the start (0) or the end (1) of an arrow.
func (d *driver) grip(edge diagram.EdgeKey, end int) fyne.Position {
	d.t.Helper()
	c := d.designer.canvas
	arrow, _ := c.Scene().Arrow(edge)
	return d.must(c.LabelPosition(edge)).Add(fyne.Position(arrow.Grips()[end].Sub(arrow.Pill.Center()).Scale(c.Zoom())))
}

func (d *driver) expectNoOverlap() {
	d.t.Helper()
	nodes := d.designer.canvas.Scene().Nodes
	for i, a := range nodes {
		for _, b := range nodes[:i] {
			if a.Parent == b.Parent && a.Bounds().Overlaps(b.Bounds()) {
				d.t.Errorf("%s covers %s", a.Title, b.Title)
			}
		}
	}
}

const cityLookup = `City lookup {"connection": "people.csv", "keys": [{"input": "Customer", "reference": "Customer"}], "returns": [{"reference": "City"}], "noMatch": "ignore"}` + "\n"

func TestSeveralCardsAreSelectedMovedAlignedAndDeleted(t *testing.T) {
	d := openSketch(t, ordersSource+cityLookup+outFile+"Orders -> City -> Out")
	d.surround("Orders", "City")
	d.expectPicked("City, Orders")
	out, gap := d.node("Out").Position, d.node("City").Position.Sub(d.node("Orders").Position)
	d.once(func() { d.Drag(d.card("City"), d.card("City").AddXY(-200, 0)) })
	if d.node("Out").Position != out || d.node("City").Position.Sub(d.node("Orders").Position) != gap || d.node("City").Position.X >= out.X {
		t.Errorf("the cards are at %v", d.designer.diagram().Nodes)
	}
	d.shiftClick("Out")
	d.shiftClick("Orders")
	d.expectPicked("City, Out")
	d.once(func() { d.keys("Alt+Shift+R") })
	d.once(func() { d.Key(fyne.KeyRight) })
	if x := d.node("City").Position.X; x != out.X+diagram.GridStep {
		t.Errorf("City is at %v, and Out was at %v", x, out.X)
	}
	d.once(func() {
		d.RightClickAt(d.card("Out"))
		d.Click("Align Top")
	})
	d.expectNoOverlap()
	d.once(func() { d.Key(fyne.KeyDelete) })
	d.equal("what is left", strings.Join(project.Names(d.task().Components), " "), "Orders")
}

func TestSearchAddsAndWires(t *testing.T) {
	d := newDriver(t)
	d.once(func() {
		d.DoubleClickAt(d.blank().AddXY(-400, 0))
		d.Type("flat sou\n")
	})
	d.once(func() {
		port := d.must(d.designer.canvas.PortPosition("Flat File Source", "output"))
		d.Drag(port, port.AddXY(0, 70))
		d.Type("source")
		d.ExpectNo("Database Source")
		d.Replace("look\n")
	})
	d.once(func() { d.DoubleClickAt(d.tool("sort")) })
	d.Click("Fit")
	d.once(func() {
		d.ClickAt(d.must(d.designer.canvas.PortPosition("Lookup", "")))
		d.Type("destination")
		d.Click("Flat File Destination")
	})
	d.expectPaths("Flat File Source>Lookup Lookup:match>Sort Lookup:no-match>Flat File Destination")
	d.expectSettings("Lookup", "{noMatch:redirect}")
	d.expectNoOverlap()

	before := d.text()
	d.DoubleClickAt(d.blank())
	d.Type("no such thing\n")
	d.Expect("Nothing matches.")
	d.Key(fyne.KeyEscape)
	d.ExpectNo("Nothing matches.")
	d.equal("the project", d.text(), before)
}

func TestSplicingKeepsAUnionsOrderAndAJoinsSide(t *testing.T) {
	d := openSketch(t, ordersSource+peopleSource+"All union-all\nBoth join\nSpare multicast\nOrders -> All\nPeople -> All\nAll -> Both/right")
	d.once(func() { d.Drag(d.tool("sort"), d.arrow("Orders", "output", "All")) })
	d.Click("Fit")
	d.once(func() {
		d.Drag(d.card("Spare"), d.must(d.designer.canvas.LabelPosition(diagram.EdgeKey{From: "All", Port: "output", To: "Both", Input: "right"})))
	})
	d.expectPaths("Sort>All People>All Spare>Both/right Orders>Sort All>Spare")
	d.expectNoOverlap()

	d.Click("Fit")
	d.Drag(d.Center(d.designer.toolbox.ToolRow("flat-file-destination")), d.arrow("Orders", "output", "Sort"))
	d.expectPaths("Sort>All People>All Spare>Both/right Orders>Sort All>Spare")
}

func TestEitherEndOfAPathIsReattached(t *testing.T) {
	d := openSketch(t, ordersSource+peopleSource+cityLookup+outFile+"Orders -> City")
	edge := diagram.EdgeKey{From: "Orders", Port: "output", To: "City"}
	d.designer.workspace.Edit(func(draft *workspace.Draft) { draft.SetViewer(pathOf(edge), true) })
	d.once(func() { d.Drag(d.grip(edge, 0), d.card("People")) })
	d.expectPaths("People>City")
	d.Expect("Data: People", "Show Rows")
	edge.From = "People"
	d.Drag(d.grip(edge, 1), d.card("Orders"))
	d.Expect("Orders is a source")
	d.Drag(d.grip(edge, 1), d.blank().AddXY(0, 250))
	d.expectPaths("People>City")
	d.once(func() { d.Drag(d.grip(edge, 1), d.card("Out")) })
	if d.expectPaths("People>Out"); !d.task().Paths[0].Viewer {
		t.Error("the path lost its viewer")
	}
}

func TestArrowsBetweenTasksAreSplicedAndReattached(t *testing.T) {
	d := openPackage(t, sqlSketch("A", "SELECT 1")+sqlSketch("B", "SELECT 2")+sqlSketch("C", "SELECT 3")+"A =failure=> B if 1 > 0")
	arrows := func(want string) {
		t.Helper()
		d.equal("the arrows", strings.ReplaceAll(string(project.Compact(d.designer.workspace.Package().Precedence)), `"`, ""), want)
	}
	d.once(func() { d.Drag(d.grip(diagram.EdgeKey{From: "A", Port: "failure", To: "B"}, 1), d.card("C")) })
	arrows("[{from:A,on:failure,to:C,condition:1 > 0}]")
	d.Click("Tidy")
	d.once(func() { d.Drag(d.card("B"), d.arrow("A", "failure", "C")) })
	arrows("[{from:A,on:failure,to:B,condition:1 > 0},{from:B,to:C}]")
	d.expectNoOverlap()
}

func TestTasksEnterABoxTogetherWithTheirArrows(t *testing.T) {
	d := openPackage(t, sqlSketch("A", "SELECT 1")+sqlSketch("B", "SELECT 2")+"task Box sequence\nend\nA =failure=> B")
	d.surround("A", "B")
	d.once(func() { d.dragInto("Box", "A") })
	d.expectOutline("Box[A B A>B]")
	d.equal("the outcome", d.designer.workspace.Package().Task("Box").Precedence[0].On, "failure")
	d.expectNoOverlap()
}

func TestNotes(t *testing.T) {
	d := openPackage(t, "task Box sequence\nend")
	for i, text := range []string{"First", "Runs nightly"} {
		d.once(func() {
			d.RightClickAt(d.blank().AddXY(0, float32(i)*150))
			d.Click("Add Note…")
			d.Type(text)
			d.Click("OK")
		})
	}
	d.once(func() { d.dragInto("Box", noteID("", 0)) })
	d.once(func() {
		d.DoubleClick("First")
		d.Replace("Inside")
		d.Click("OK")
	})
	d.Click("Tidy")
	d.expectNoOverlap()
	pkg := d.designer.workspace.Package()
	if len(pkg.Notes) != 1 || pkg.Notes[0].Text != "Runs nightly" || len(pkg.Task("Box").Notes) != 1 || pkg.Task("Box").Notes[0].Text != "Inside" {
		t.Fatalf("the project is %s", d.text())
	}
	d.keys("Ctrl+A")
	d.once(func() { d.keys("Ctrl+D") })
	d.keys("Ctrl+A")
	d.once(func() { d.Key(fyne.KeyDelete) })
	if strings.Contains(d.text(), "notes") {
		t.Errorf("the project is %s", d.text())
	}
}

func TestANoteIsResizedNoSmallerThanItsText(t *testing.T) {
	d := openPackage(t, "task Box sequence\nend")
	d.RightClickAt(d.blank().AddXY(-200, 0))
	d.Click("Add Note…")
	d.Type("Runs nightly, after the dimensions")
	d.Click("OK")
	resize := func(x, y float32) diagram.Point {
		half := d.node(noteID("", 0)).Size.Scale(0.5)
		corner := d.card(noteID("", 0)).AddXY(half.X-6, half.Y-6)
		d.once(func() { d.Drag(corner, corner.AddXY(x, y)) })
		return d.node(noteID("", 0)).Size
	}
	before := d.node(noteID("", 0)).Size
	if size := resize(40, 80); size.X < before.X+30 || size.Y < before.Y+70 {
		t.Errorf("the note went from %v to %v", before, size)
	}
	if size := resize(-400, -120); size.X != 96 || size.Y < 2*before.Y {
		t.Errorf("the narrowest note is %v", size)
	}
}

func TestFindByNameTableAndColumn(t *testing.T) {
	d := openSketch(t, ordersSource+cityLookup+outFile+"Orders -> City -> Out\n"+`connection shop.db {}`+"\n"+loadTask("Second", "orders.csv"))
	find := func(query, task, want string) {
		t.Helper()
		d.keys("Ctrl+F")
		d.Type(query + "\n")
		d.expectPicked(want)
		d.equal("the data flow", d.designer.shown.Task, task)
	}
	d.Click("Check")
	find("cit", "Data flow", "City")
	find("amount", "Data flow", "Orders")
	d.Key(fyne.KeyF3)
	d.expectPicked("Out")
	find("sale", "Second", "Sales")
	find("people", "Data flow", "City")
}

func TestACanvasKeepsItsViewWhileAnotherIsShown(t *testing.T) {
	d := openSketch(t, ordersSource+outFile+"Orders -> Out")
	d.Scroll(d.blank(), 40, 0)
	left := d.card("Out")
	d.Click("Control Flow")
	d.edit("Data flow")
	if now := d.card("Out"); now != left {
		t.Errorf("the card was at %v, and is at %v", left, now)
	}
}

func TestExportShowsWhatIsOutOfView(t *testing.T) {
	d := openSketch(t, ordersSource+cityLookup+outFile+"Orders -> City -> Out")
	d.Scroll(d.blank(), 0, 1000)
	d.Menu("File", "Export as PNG…")
	d.Key(fyne.KeyReturn)
	picture, err := png.Decode(strings.NewReader(d.file("Data flow.png")))
	if err != nil {
		t.Fatal(err)
	}
	bounds, _ := d.designer.canvas.Scene().Bounds()
	for _, node := range d.designer.canvas.Scene().Nodes {
		at := node.Position.Sub(bounds.Min()).Add(geom.Pt(32+150, 32+5)).Scale(2)
		if picture.At(int(at.X), int(at.Y)) == picture.At(2, 2) {
			t.Errorf("%s is not at %v in a picture of %v", node.ID, at, picture.Bounds())
		}
	}
}

func TestEveryShortcutIsUniqueAndInHelp(t *testing.T) {
	d, taken := newDriver(t), map[string]string{}
	d.Key(fyne.KeyF1)
	page := ""
	for _, c := range d.designer.menus.commands() {
		if c.keys == "" {
			continue
		}
		for keys := range strings.SplitSeq(c.keys, " or ") {
			if other, ok := taken[keys]; ok {
				t.Errorf("%s is both %s and %s", keys, other, c.label)
			}
			taken[keys] = c.label
		}
		if menu, _, _ := strings.Cut(c.menu, "/"); menu != page {
			page = menu
			d.Click(page)
		}
		d.Expect(strings.TrimSuffix(c.label, "…"))
	}
}
