package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

func (d *driver) write(name, content string) {
	d.t.Helper()
	if err := os.WriteFile(filepath.Join(d.folder, name), []byte(content), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

// manyOrders replaces orders.csv with rows whose IDs count up.
func (d *driver) manyOrders(count int) {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%d,c%d,1\n", i+1, i+1)
	}
	d.write("orders.csv", "ID,Customer,Amount\n"+text.String())
}

func TestLiveRowsWaitToBeAskedAndThenFollowEdits(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.held = true
	d.ClickAt(d.card("Find country"))
	if d.Expect("Press Show Rows"); len(d.queue) > 0 {
		t.Fatal("selecting started work in a project that was only opened")
	}
	d.held = false
	d.Click("Show Rows")
	d.Expect("Match (5)", "Alder Bakery", "Live · 5 rows from all the sources' rows")
	d.Click("No match (1)")
	d.Expect("India·", "Why these rows did not match")
	d.Click("Trim spaces")
	d.Expect("Match (6)", "None of the previewed rows come this way.")
	d.ClickAt(d.card("Customer"))
	d.Expect("Data: into Customer", "From Find country (6)")
	d.equal("the table", d.query("warehouse.db", "SELECT count(*) FROM Customer"), "0\n")
	if _, err := os.Stat(filepath.Join(d.folder, "unmatched.csv")); err == nil {
		t.Error("a preview wrote a file")
	}
}

func TestStaleLiveRowsAreDropped(t *testing.T) {
	d := openSketch(t, ordersSource+peopleSource)
	d.Click("Check")
	d.Click("Data")
	d.held = true
	d.ClickAt(d.card("Orders"))
	d.ClickAt(d.card("People"))
	d.queue[0], d.queue[1], d.held = d.queue[1], d.queue[0], false
	d.settle()
	d.Expect("Oslo")
	d.ExpectNo("10.50")
}

func TestLiveRowsJoinAWholeRightInputAndOwnUpToAPartialSort(t *testing.T) {
	d := openSketch(t, ordersSource+`Next derived-column {"columns": [{"name": "Later", "expression": "ID + 2000"}]}
Both join {"keys": [{"left": "Later", "right": "ID"}]}
Order sort {"keys": [{"input": "ID", "descending": true}]}
Orders -> Next -> Both -> Order
Orders -> Both`)
	d.manyOrders(3000)
	d.ClickAt(d.card("Both"))
	d.Click("Show Rows")
	d.Expect("1,000 rows from each source's first 1,000", "c2001")
	d.ExpectNo("saw only")
	d.ClickAt(d.card("Order"))
	d.Expect("Order saw only the first rows", "c3000")
}

func TestLiveRowsRunNoCommandAndTellOfFailures(t *testing.T) {
	d := openSketch(t, ordersSource+`Log sql-command {"connection": "a.db", "sql": "INSERT INTO log VALUES (?)", "markers": ["ID"]}
Take database-source {"connection": "a.db", "query": "DELETE FROM log RETURNING id"}
Orders -> Log`)
	d.write("a.db", "")
	d.query("a.db", "CREATE TABLE log (id INTEGER); INSERT INTO log VALUES (9)")
	d.rewrite("orders.csv", "35.25", "lots")
	d.ClickAt(d.card("Log"))
	d.Click("Show Rows")
	d.Expect("Output (3)", "Log was not run.", "A run would fail: Orders has 1 row in error")
	d.ClickAt(d.card("Orders"))
	d.Click("Error (1)")
	d.Expect("lots")
	d.ClickAt(d.card("Take"))
	d.Expect("a preview does not run it")
	d.equal("the table", d.query("a.db", "SELECT id FROM log"), "9\n")
}

// await works through the background's queue until a phrase is in view.
func (d *driver) await(phrase string) {
	d.t.Helper()
	for turns := 0; !d.Sees(phrase) && len(d.queue) > 0 && turns < 200; turns++ {
		d.next()
	}
	d.Expect(phrase)
}

func TestAViewerPausesStepsAndStops(t *testing.T) {
	d := openSketch(t, ordersSource+outFile+"Orders -> Out")
	d.manyOrders(100_000)
	d.DoubleClickAt(d.arrow("Orders", "output", "Out"))
	d.Click("Pause here")
	d.held = true
	d.Click("Start")
	d.await("Paused at rows 1 to")
	first := d.designer.workspace.Pauses.Held()[0].Rows.Len()
	d.Click("Step")
	d.await(fmt.Sprint("c", first+1))
	d.held = false
	d.Click("Stop")
	if _, err := os.Stat(filepath.Join(d.folder, "out.csv")); err == nil || d.designer.workspace.Running() {
		t.Fatal("stopping while paused wrote the file, or did not end the run")
	}
	d.held = true
	d.Click("Start")
	d.await("Paused at rows 1 to")
	d.held = false
	d.Click("Let All Pass")
	if lines := strings.Count(d.file("out.csv"), "\n"); lines != 100_001 {
		t.Errorf("the file has %d lines", lines)
	}
}

func TestTheToolbarAndTheRunKeysKnowOfAPausedViewer(t *testing.T) {
	d := openSketch(t, ordersSource+outFile+"Orders -> Out")
	d.manyOrders(100_000)
	d.DoubleClickAt(d.arrow("Orders", "output", "Out"))
	d.Click("Pause here")
	d.held = true
	d.Click("Start")
	d.await("Paused at a viewer in")
	first := d.designer.workspace.Pauses.Held()[0].Rows.Len()
	d.Key(fyne.KeyF10)
	d.await(fmt.Sprint("c", first+1))
	d.held = false
	d.Key(fyne.KeyF5)
	if lines := strings.Count(d.file("out.csv"), "\n"); lines != 100_001 {
		t.Errorf("the file has %d lines", lines)
	}
}

func TestEscapeAsksBeforeLosingTypedSQL(t *testing.T) {
	d := openSketch(t, `In database-source {"connection": "a.db", "query": "SELECT 1"}`)
	d.edit("In")
	d.Click("Connection")
	d.Key(fyne.KeyEscape)
	d.edit("In")
	d.Fill("Query", "SELECT 22")
	d.Key(fyne.KeyEscape)
	d.Click("Keep Editing")
	d.Click("SELECT 22")
	d.Key(fyne.KeyEscape)
	d.Click("Discard")
	d.expectSettings("In", "{connection:a.db,query:SELECT 1}")
}

func TestAViewerAddedAfterARunShowsLiveRows(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.Click("Start")
	d.DoubleClickAt(d.arrow("Find country", "match", "Customer"))
	d.Expect("Pause here", "Live · 5 rows", "Alder Bakery")
}

func TestAPlaceholderWithNoOutputCanBeSelected(t *testing.T) {
	d := openSketch(t, ordersSource+`Lone placeholder-destination
Empty placeholder-source
Last placeholder {"disabled": true}
Orders -> Last`)
	d.Click("Check")
	d.Click("Data")
	for _, name := range []string{"Lone", "Empty"} {
		d.ClickAt(d.card(name))
		d.Expect("Select a component")
	}
	d.ClickAt(d.card("Last"))
	d.Expect("Data: into Last", "10.50")
}
