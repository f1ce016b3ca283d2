package grid

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/kit/uitest"
)

func show(t *testing.T, data Data) (*Grid, *uitest.User) {
	g := New("No rows yet.")
	user := uitest.Show(t, 600, 300, func(fyne.Window) fyne.CanvasObject { return g })
	g.SetData(data)
	return g, user
}

// huge has 500 columns of 100,000 rows, and counts the cells read.
func huge(reads *int) Data {
	data := Data{Rows: 100_000, Cell: func(row, column int) (string, bool) {
		*reads++
		return fmt.Sprintf("r%dc%d", row, column), false
	}}
	for i := range 500 {
		data.Columns = append(data.Columns, Column{Name: fmt.Sprint("name", i), Type: "text"})
	}
	return data
}

func TestVisible(t *testing.T) {
	for value, want := range map[string]string{
		"a b":                    "a b",
		"  a b ":                 "··a b·",
		"  ":                     "··",
		"a\r\nb\t\x00":           `a\r¶b\t\x00`,
		"\ufeffa\u00a0":          `\ufeffa\u00a0`,
		"M\xe1laga 東京 \ufffd":    "M\\xe1laga 東京 \ufffd",
		strings.Repeat("x", 999): strings.Repeat("x", 200) + "…",
	} {
		if got := Visible(value); got != want {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
}

func TestScrollingAHugeTableReadsOnlyWhatIsInView(t *testing.T) {
	var reads int
	_, user := show(t, huge(&reads))
	reads = 0
	user.Scroll(fyne.NewPos(100, 100), 0, -250)
	user.Expect("name0", "r20c0")
	user.ExpectNo("r19c0")
	if reads > 100 {
		t.Errorf("read %d cells for one screen", reads)
	}
	user.Drag(fyne.NewPos(594, 50), fyne.NewPos(594, 400))
	user.Drag(fyne.NewPos(10, 294), fyne.NewPos(700, 294))
	user.Expect("name499", "r99999c499")
}

func TestMoreRowsKeepThePlaceAndOtherColumnsDoNot(t *testing.T) {
	data := huge(new(int))
	g, user := show(t, data)
	user.Click("r0c0")
	user.Key(fyne.KeyEnd)
	data.Rows++
	g.SetData(data)
	user.Expect("r99999c0")
	data.Columns = data.Columns[:2]
	g.SetData(data)
	user.Expect("r0c0")
}

func TestCopyTakesTheValueAndNotItsMarks(t *testing.T) {
	_, user := show(t, Data{
		Columns: []Column{{Name: "code"}, {Name: "amount", Numeric: true}}, Rows: 1,
		Cell: func(_, column int) (string, bool) { return " a\nb", column == 1 },
	})
	clipboard := fyne.CurrentApp().Clipboard()
	for _, c := range []struct{ shown, want string }{{"·a¶b", " a\nb"}, {"NULL", ""}} {
		user.Click(c.shown)
		user.Shortcut(&fyne.ShortcutCopy{Clipboard: clipboard})
		if got := clipboard.Content(); got != c.want {
			t.Errorf("copied %q, want %q", got, c.want)
		}
	}
}

func TestEmptyGrid(t *testing.T) {
	g, user := show(t, Data{})
	user.Click("No rows yet.")
	user.Key(fyne.KeyDown)
	g.SetData(Data{Columns: []Column{{Name: "id", Type: "int"}}})
	user.Expect("No rows yet.", "id int")
}
