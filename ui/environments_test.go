package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/project"
	"sluice/ui/workspace"
)

const prodFile = "customer-country.prod.env.json"

// withProd opens a sample, and gives it an environment with a copy of its database. It leaves the dialog open.
func withProd(t *testing.T) *driver {
	d := newDriver(t)
	d.openSample("customer-country")
	if err := os.WriteFile(filepath.Join(d.folder, "prod.db"), []byte(d.file("warehouse.db")), 0o600); err != nil {
		t.Fatal(err)
	}
	d.Menu("Run", "Environments…")
	d.Click("New…")
	d.Type("prod\n")
	d.Expect("A run that uses it is refused")
	d.Choose("Warehouse", "Its own settings")
	d.Fill("Database file", "prod.db")
	d.Click("OK")
	return d
}

func (d *driver) activate(from, to string) {
	d.Click(from)
	d.Click(to)
}

func TestAnEnvironmentIsMadeChosenAndRun(t *testing.T) {
	d := withProd(t)
	d.Click("OK")
	d.activate(noEnvironment, "prod")
	d.Click("Start")
	d.Expect("Not run, because of errors", "the environment prod does not list it")

	d.Menu("Run", "Environments…")
	d.Click("Use the Project's for the Rest")
	d.ExpectNo("is refused")
	d.Click("OK")
	d.Click("Start")
	d.equal("prod", d.query("prod.db", "SELECT count(*) FROM Customer"), "5\n")
	d.equal("the project's database", d.query("warehouse.db", "SELECT count(*) FROM Customer"), "0\n")

	d.Menu("File", "Save")
	d.equal("the file", strings.Join(strings.Fields(d.file(prodFile)), " "),
		`{ "format": 1, "parameters": {"input": "customers.csv"}, "connections": { "Customers file": {}, "Rejects": {}, "Warehouse": {"path": "prod.db"} } }`)
	if strings.Contains(d.file(countrySample), "prod.db") {
		t.Error("the project's file has the environment's settings")
	}

	d.Menu("Run", "Environments…")
	d.Click("Rename…")
	d.Type("live\n")
	d.Click("OK")
	d.Menu("File", "Save")
	d.equal("the active environment", d.designer.toolbar.environment.Text, "live")
	if _, err := os.Stat(filepath.Join(d.folder, prodFile)); err == nil || !strings.Contains(d.file("customer-country.live.env.json"), "prod.db") {
		t.Error("the file was not renamed")
	}
	d.Menu("File", "Open Recent", d.designer.workspace.Path())
	d.Expect(noEnvironment)
}

func TestTheCatalogAndEditsFollowTheActiveEnvironment(t *testing.T) {
	d := withProd(t)
	d.Click("Use the Project's for the Rest")
	d.Click("OK")
	d.query("prod.db", "ALTER TABLE Country RENAME CountryName TO Title")
	d.Click("Check")
	d.ExpectNo("CountryName")
	d.activate(noEnvironment, "prod")
	d.Expect(`no column "CountryName"`)

	d.DoubleClick("Rejects")
	d.Fill("File", "prod-rejects.csv")
	d.Fill("Separator", ";")
	d.Click("OK")
	d.RightClick("Rejects")
	d.Click("Rename…")
	d.Type("Misses\n")
	d.Menu("File", "Save")
	if own, prod := d.file(countrySample), d.file(prodFile); !strings.Contains(own, `{"path": "unmatched.csv", "separator": ";"}`) ||
		!strings.Contains(prod, `"Misses": {"path": "prod-rejects.csv"}`) {
		t.Errorf("the files are\n%s\n%s", own, prod)
	}
	d.activate("prod", "None: the project's own settings")
	d.ExpectNo("CountryName")
}

func TestALimitFailsTheRunAndTheRejectsAreKept(t *testing.T) {
	d := newDriver(t)
	d.openSample("customer-country")
	d.RightClickAt(d.arrow("Find country", "no-match", "Unmatched"))
	d.Click("Fail Above…")
	d.Fill("Percent", "lots")
	d.Click("OK")
	d.Expect("must be a number from 0 to 100")
	d.Fill("Percent", "10")
	d.Click("OK")
	d.edit("Unmatched")
	d.Click("Keep these rows if the data flow fails")
	d.Click("OK")
	d.Click("Start")
	d.Expect("above its limit of 10%", "1 row kept")
	d.equal("the card", d.node("Unmatched").Subtitle, "1 row kept")
	d.equal("the customers", d.query("warehouse.db", "SELECT count(*) FROM Customer"), "0\n")
	if !strings.Contains(d.file("unmatched.csv"), "Fir Textiles") {
		t.Error("the reject was not kept")
	}
}

func TestSaveAsTakesEnvironmentsAlongAndNoPasswordGetsIn(t *testing.T) {
	d := withProd(t)
	d.Click("Use the Project's for the Rest")
	d.Click("OK")
	w, elsewhere := d.designer.workspace, t.TempDir()
	w.Save(filepath.Join(elsewhere, "copy.sluice.json"), false, func(error) {})
	d.settle()
	moved, err := os.ReadFile(filepath.Join(elsewhere, "copy.prod.env.json"))
	for _, name := range []string{"prod.db", "customers.csv"} {
		if !strings.Contains(string(moved), string(project.Compact(filepath.Join(d.folder, name)))) {
			t.Errorf("the copy has lost %s: %s %v", name, moved, err)
		}
	}

	w.Edit(func(draft *workspace.Draft) {
		draft.Project.Parameters = append(draft.Project.Parameters, project.Parameter{Name: "address"})
		draft.Project.Connections = append(draft.Project.Connections, project.Connection{Name: "Server", Kind: "postgres", Settings: []byte(`{"url": "${address}"}`)})
	})
	d.Menu("Run", "Environments…")
	d.Fill("address", "postgres://ann:sesame@localhost/shop")
	d.Click("OK")
	d.Expect("Server: the URL must not hold a password")
}
