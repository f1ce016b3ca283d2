package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

func TestSetUpFixedWidthFilesByMask(t *testing.T) {
	d := newDriver(t)
	for name, rows := range map[string]string{"sales-1.txt": "1   New York   1.50\n", "sales-2.txt": "2   Málaga    12.25\n"} {
		if err := os.WriteFile(filepath.Join(d.folder, name), []byte("id  city     amount\n"+rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	d.drop("flat-file-source", 740, 170, "Sales")
	d.edit("Sales")
	d.Click("New…")
	d.Type("sales-*.txt")
	d.ExpectNo("Add Field")
	d.Choose("Format", "Fixed width: every field has its width")
	d.ExpectNo("Separator")

	d.Click("Add Field")
	d.Type("id")
	d.Click("Test Connection")
	d.Expect(`The field "id" needs a width`)
	d.Click("Remove")
	d.ExpectNo("Remove")
	d.Click("Propose Fields")
	d.Click("Preview")
	d.Expect("2 rows", "New York", "Málaga", "12.25")
	d.Click("OK")

	d.Expect("decimal(")
	d.Fill("File name column", "File")
	d.Key(fyne.KeyReturn)
	saved := strings.Join(strings.Fields(d.text()), "")
	for _, want := range []string{
		`"fields":[{"name":"id","width":4},{"name":"city","width":9},{"name":"amount","width":6}]`, `"fileNameColumn":"File"`,
	} {
		if !strings.Contains(saved, want) {
			t.Errorf("the project lacks %s:\n%s", want, d.text())
		}
	}
}
