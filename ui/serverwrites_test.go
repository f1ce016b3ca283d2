package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/engine/enginetest/dbtest"
)

// newWriterDriver opens a data flow from the table scores to a component Write, whose settings follow its connection.
func newWriterDriver(t *testing.T, database *dbtest.Database, kind, settings string) *driver {
	database.SQL("CREATE TABLE scores (id int, points decimal(6,3)); INSERT INTO scores VALUES (1, 0.125), (2, 2), (3, -3)")
	d := newDriver(t)
	path := filepath.Join(d.folder, "scores.sluice.json")
	text := fmt.Sprintf(`{"format": 1, "name": "Scores", "connections": [{"name": "Server", "kind": %q, "settings": %s}],
"packages": [{"name": "Load", "tasks": [{"name": "Flow", "kind": "data-flow", "components": [
  {"name": "Read", "kind": "database-source", "settings": {"connection": "Server", "query": "SELECT * FROM scores ORDER BY id"}},
  {"name": "Write", "kind": %q, "settings": {"connection": "Server"%s}}],
"paths": [{"from": "Read", "to": "Write"}]}]}]}`, database.Kind, database.Settings(), kind, settings)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	d.designer.Open(path)
	d.settle()
	return d
}

func (d *driver) expectSetting(want string) {
	d.t.Helper()
	if !strings.Contains(d.text(), want) {
		d.t.Errorf("the project lacks %s:\n%s", want, d.text())
	}
}

func TestADestinationsOptionsOnAServer(t *testing.T) {
	database := dbtest.Postgres(t)
	database.SQL("CREATE TABLE kept (id int GENERATED ALWAYS AS IDENTITY, points numeric(5,2) CHECK (points > 0))")
	d := newWriterDriver(t, database, "database-destination", `, "table": "kept"`)
	d.edit("Write")
	d.Click("Options")
	d.Expect("numbers its column id itself", "Table lock")
	d.ExpectNo("Bulk copy straight into the table")
	d.Click("Keep identity")
	d.ExpectNo("numbers its column id itself")
	d.Click("Round numbers to fit their columns")
	d.Fill("Commit every (rows)", "two")
	d.Expect("is not a whole number")
	d.Fill("Commit every (rows)", "2")
	d.Click("OK")
	d.Click("Start")
	d.Expect("violates check constraint", "2 rows already committed")
	d.equal("the table", database.SQL("SELECT * FROM kept ORDER BY id"), "1|0.13\n2|2.00\n")
}

func TestOptionsThatMakeNoDifferenceAreHidden(t *testing.T) {
	d := newDriver(t)
	d.openSample("ranks-upsert")
	d.edit("Insert rank")
	d.Click("Options")
	d.Expect("Round numbers to fit their columns", "Commit every (rows)")
	d.ExpectNo("Keep identity")
	d.ExpectNo("Table lock")
}

func TestAProceduresParametersKeepTheirColumns(t *testing.T) {
	database := dbtest.SQLServer(t)
	database.SQL(`CREATE TABLE kept (id int, points decimal(6,3))
GO
CREATE PROCEDURE dbo.P_Keep @who int, @amount decimal(6,3), @twice int = NULL OUTPUT AS
BEGIN INSERT INTO kept VALUES (@who, @amount); SET @twice = 2 * @who END`)
	d := newWriterDriver(t, database, "sql-command", "")
	d.edit("Write")
	d.Fill("SQL", "EXEC dbo.P_Keep ?,?")
	d.Click("Mappings")
	d.Expect("No input column is mapped to marker 1: @who")
	d.link("id", "1: @who")
	d.Expect("No input column is mapped to marker 2: @amount")
	d.link("points", "2: @amount")
	d.Click("OK")

	d.edit("Write")
	d.Fill("SQL", "EXEC ? = dbo.P_Keep ?, ?, ? OUTPUT")
	d.Click("Mappings")
	d.Expect("1: @ReturnValue", "4: @twice", "int output", "An output replaces")
	d.Click("OK")
	d.expectSetting(`"markers": ["", "id", "points", ""]`)

	// OK does not wait for the server to name the parameters again.
	d.edit("Write")
	d.held = true
	d.Fill("SQL", "EXEC ? = dbo.P_Keep ?,?,? OUT")
	d.Click("OK")
	d.held = false
	d.settle()
	d.expectSetting(`"markers": ["", "id", "points", ""]`)
	d.Click("Start")
	d.Expect("Succeeded")
	d.equal("the table", database.SQL("SELECT id, points FROM kept ORDER BY id"), "1|0.125\n2|2.000\n3|-3.000\n")
}

func TestASourcesProcedureRunsOnlyWhenAsked(t *testing.T) {
	database := dbtest.SQLServer(t)
	// An identity counts the calls, since no rollback takes a number back.
	database.SQL(`CREATE TABLE calls (id int IDENTITY, n int)
GO
CREATE PROCEDURE dbo.P_Take AS BEGIN INSERT INTO calls (n) VALUES (1); SELECT 'taken' AS outcome END`)
	d := newWriterDriver(t, database, "sql-command", "")
	d.edit("Read")
	d.Fill("Query", "EXEC dbo.P_Take")
	d.Click("Preview")
	d.Click("OK")
	d.edit("Read")
	d.Expect("runs only when you ask")
	d.equal("the first number", database.SQL("INSERT INTO calls (n) VALUES (0); SELECT id FROM calls"), "1\n")
	d.Click("Run and Roll Back")
	d.Expect("taken")
	d.equal("the rows that stay", database.SQL("SELECT COUNT(*) FROM calls"), "1\n")
}
