package grid

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/xuri/excelize/v2"

	"sluice/ui/kit"
	"sluice/ui/kit/uitest"
)

type folder string

func (f folder) Folder() string              { return string(f) }
func (folder) Background(work func() func()) { work()() }

func showOrders(t *testing.T) (*Grid, *uitest.User, string) {
	g, root := New(""), t.TempDir()
	user := uitest.Show(t, 900, 600, func(window fyne.Window) fyne.CanvasObject { return kit.Dock(kit.Top, g.Tools(window, folder(root)), g) })
	data := table([]string{"Code text", "Amount int", "Day date"}, "007|100|2024-03-01", "=1+1|9|-", "ann|-|2023-01-31", "Anna|-20|2024-03-01", "big|1234567890123456789|0001-01-01")
	data.Covers = "the first of 80"
	g.SetData(data)
	return g, user, root
}

func TestSortingGoesByValueAndThenBack(t *testing.T) {
	g, user, _ := showOrders(t)
	for _, want := range [][]int{{2, 3, 1, 0, 4}, {4, 0, 1, 3, 2}, {0, 1, 2, 3, 4}} {
		if user.Click("Amount"); !slices.Equal(g.rows, want) {
			t.Errorf("the rows are %v, want %v", g.rows, want)
		}
	}
}

func TestAProfileCoversWhatTheFilterLeaves(t *testing.T) {
	_, user, _ := showOrders(t)
	user.Click("Profile")
	user.Expect("Profile of 5 rows, the first of 80", "1 NULL · 3 distinct", "0001-01-01 to 2024-03-01", "-20 to 1234567890123456789")
	user.Click("Filter rows")
	user.Type("ANN")
	user.Expect("Profile of 2 rows containing “ANN”, of 5", "Anna to ann")
	user.Replace("Amount < 50")
	user.Expect("2 rows where Amount < 50", "-20 to 9")
	user.ExpectNo("007")
	user.Replace("Amount <")
	user.Expect("No row passes the filter.")
}

func TestHistogramCountsEveryValue(t *testing.T) {
	data := table([]string{"x float"}, "-1.7e308", "0", "0", "1.7e308", "-")
	if p := profileOf(data.Rows.Vectors[0], []int{0, 1, 2, 3, 4}); !slices.Equal(p.bars, []int{1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1}) || p.nulls != 1 {
		t.Errorf("the profile is %+v", p)
	}
}

func TestDraggingAnEdgeResizesAndDoesNotSort(t *testing.T) {
	g, user, _ := showOrders(t)
	before, edge := user.Find("Day"), fyne.NewPos(g.edges[1], user.Find("Code").Y)
	user.Drag(edge, edge.AddXY(80, 0))
	g.SetData(g.data)
	if after := user.Find("Day"); after != before.AddXY(80, 0) || g.direction != 0 {
		t.Errorf("the last column went from %v to %v, and the order is %d", before, after, g.direction)
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	_, user, root := showOrders(t)
	user.Drag(user.Find("007"), user.Find("-20"))
	user.RightClick("ann")
	user.Click("Copy with Names")
	if got := fyne.CurrentApp().Clipboard().Content(); got != "Code\tAmount\n'007\t100\n'=1+1\t9\nann\t\nAnna\t-20\n" {
		t.Errorf("copied %q", got)
	}
	for _, format := range []string{"As CSV…", "As a Workbook…"} {
		user.Click("Export")
		user.Click(format)
		user.Click("Save")
	}
	const want = "\ufeffCode,Amount,Day\n'007,100,2024-03-01\n'=1+1,9,\nann,,2023-01-31\nAnna,-20,2024-03-01\nbig,1234567890123456789,0001-01-01\n"
	if got, err := os.ReadFile(filepath.Join(root, "rows.csv")); string(got) != want {
		t.Errorf("exported %q, %v", got, err)
	}
	book, err := excelize.OpenFile(filepath.Join(root, "rows.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[string]string{"A2": "007", "A3": "=1+1", "C2": "2024-03-01", "B5": "-20", "B6": "1234567890123456789", "C6": "0001-01-01"} {
		formula, _ := book.GetCellFormula("Sheet1", at)
		if got, err := book.GetCellValue("Sheet1", at); got != want || formula != "" {
			t.Errorf("%s has %q and the formula %q, %v", at, got, formula, err)
		}
	}
}

func TestOnlyTextThatWouldChangeIsMarked(t *testing.T) {
	for text, marked := range map[string]bool{
		" =A1": true, "@x": true, "-a": true, "1e5": true, "1/2": true, "TRUE": true, "SEPT2": true, "3-Mar": true, "$5": true,
		"": false, "12 Mill Lane": false, "May": false, "a=b": false,
	} {
		if got := asText(text); (got != text) != marked {
			t.Errorf("%q became %q", text, got)
		}
	}
}
