package main

import (
	"os"
	"strings"
	"testing"

	"sluice/engine/enginetest"
	"sluice/engine/enginetest/dbtest"
	"sluice/project"
)

const stagesProject = `{"format": 1, "name": "Shop",
 "parameters": [{"name": "inbox", "default": "test"}, {"name": "tag", "default": "own"}],
 "connections": [
  {"name": "In", "kind": "flat-file", "settings": {"path": "${File}", "separator": ";"}},
  {"name": "Warehouse", "kind": "sqlite", "settings": {"path": "test.db"}}],
 "environments": [{"name": "dev"}, {"name": "prod"}],
 "packages": [{"name": "Load", "variables": [{"name": "File", "expression": "@inbox + \".csv\""}],
  "tasks": [
   {"name": "Load", "kind": "data-flow", "paths": [{"from": "In", "to": "Sale"}], "components": [
    {"name": "In", "kind": "flat-file-source", "settings": {"connection": "In"}},
    {"name": "Sale", "kind": "database-destination", "settings": {"connection": "Warehouse", "table": "sale"}}]},
   {"name": "Tag", "kind": "execute-sql", "settings": {"connection": "Warehouse", "sql": "UPDATE sale SET tag = ? WHERE tag IS NULL", "parameters": ["${tag}"]}}],
  "precedence": [{"from": "Load", "to": "Tag"}]}]}`

const prodFile = `{"format": 1, "parameters": {"inbox": "prod", "tag": "live"}, "connections": {"In": {"separator": null}, "Warehouse": {"path": "prod.db"}}}`

func setUpStages(t *testing.T) (f enginetest.Folder, path string) {
	f = enginetest.New(t)
	f.Write("shop.sluice.json", stagesProject)
	f.Write("shop.dev.env.json", `{"format": 1, "parameters": {"inbox": "test"}, "connections": {"In": {}, "Warehouse": {}}}`)
	f.Write("shop.prod.env.json", prodFile)
	f.Write("test.csv", "id;tag\n1;\n")
	f.Write("prod.csv", "id,tag\n2,\n")
	for _, database := range []string{"test.db", "prod.db"} {
		f.SQL(database, "CREATE TABLE sale(id INTEGER, tag TEXT)")
	}
	return f, f.Path("shop.sluice.json")
}

func TestEachEnvironmentHasItsOwnData(t *testing.T) {
	f, path := setUpStages(t)
	expect(t, exitSucceeded, "No problems", "check", path, "--env", "prod")
	expect(t, exitSucceeded, "the environment dev leaves the parameter tag at its default", "check", path, "--env", "dev")
	expect(t, exitSucceeded, "Succeeded", "run", path, "--env", "prod", "--report", f.Path("report.json"))
	expect(t, exitSucceeded, "Succeeded", "run", path, "--env", "prod", "--param", "tag=given")
	expect(t, exitSucceeded, "Succeeded", "run", path, "--env", "dev")
	expect(t, exitSucceeded, "Succeeded", "run", path, "--env", "none")
	if got := f.SQL("prod.db", "SELECT * FROM sale") + f.SQL("test.db", "SELECT * FROM sale"); got != "2|live\n2|given\n1|own\n1|own\n" {
		t.Errorf("the databases have %q", got)
	}
	if !strings.Contains(f.Read("report.json"), `"environment": "prod"`) {
		t.Error("the report does not name the environment")
	}
}

func TestNoSlipReachesTheTestDatabase(t *testing.T) {
	f, path := setUpStages(t)
	before := f.State()
	expect(t, exitInvalid, "choose with --env from dev, prod", "run", path)
	expect(t, exitInvalid, "--env is empty", "run", path, "--env", "")
	expect(t, exitInvalid, `no environment "prd"; did you mean "prod"?`, "run", path, "--env", "prd")
	for _, slip := range [][3]string{
		{`, "Warehouse": {"path": "prod.db"}`, ``, `the environment prod does not list it`},
		{`"inbox": "prod", `, ``, `the parameter inbox says where it leads, and the environment prod gives that no value`},
		{`"Warehouse"`, `"Warehose"`, `no connection "Warehose"; did you mean "Warehouse"?`},
		{`"path"`, `"pth"`, `unknown key "pth"; did you mean "path"?`},
		{`"separator"`, `"seperator"`, `unknown key "seperator"`},
		{`"tag"`, `"tga"`, `no parameter "tga"`},
		{`"connections"`, `"conections"`, `shop.prod.env.json: line 1: unknown key "conections"`},
	} {
		f.Write("shop.prod.env.json", strings.Replace(prodFile, slip[0], slip[1], 1))
		expect(t, exitInvalid, slip[2], "run", path, "--env", "prod")
		expect(t, exitInvalid, slip[2], "check", path, "--env", "prod")
		// To the other environments it is only a warning.
		expect(t, exitSucceeded, slip[2], "check", path)
	}
	f.Write("shop.prod.env.json", prodFile)
	f.Unchanged(before)
}

func TestAServerNeedsOnlyItsOwnEnvironmentFile(t *testing.T) {
	f, path := setUpStages(t)
	if err := os.Remove(f.Path("shop.dev.env.json")); err != nil {
		t.Fatal(err)
	}
	expect(t, exitSucceeded, "Succeeded", "run", path, "--env", "prod")
	expect(t, exitInvalid, "cannot read "+f.Path("shop.dev.env.json"), "run", path, "--env", "dev")
}

func TestCheckFailsWithoutAPasswordThoughAnEarlierTaskMayMakeTheTable(t *testing.T) {
	f := enginetest.New(t)
	f.Write("p.sluice.json", string(f.Flow(`connection Db postgres {"url": "postgres://etl@127.0.0.1/shop", "passwordEnv": "SLUICE_TEST_UNSET"}
task Make {"connection": "Db", "sql": "CREATE TABLE t(v int)"}
task Read
In database-source {"connection": "Db", "table": "t"}
Make => Read`).Project.Encode()))
	expect(t, exitInvalid, "error: Read › In: the environment variable SLUICE_TEST_UNSET is not set", "check", f.Path("p.sluice.json"))
}

func TestPasswordsWithoutAKeyring(t *testing.T) {
	f, database := enginetest.New(t), dbtest.Postgres(t)
	f.Write("p.sluice.json", `{"format": 1, "name": "P", "connections": [{"name": "Db", "kind": "postgres"}], "environments": [{"name": "prod"}],
		"packages": [{"name": "P", "tasks": [{"name": "Ask", "kind": "execute-sql", "settings": {"connection": "Db", "sql": "SELECT 1"}}]}]}`)
	useURL := func(url string) {
		f.Write("p.prod.env.json", `{"format": 1, "connections": {"Db": {"url": `+string(project.Compact(url))+`, "passwordEnv": "NIGHTLY"}}}`)
	}
	run := []string{"run", f.Path("p.sluice.json"), "--env", "prod"}
	useURL(strings.Replace(database.URL, "@", ":secret@", 1))
	expect(t, exitInvalid, "must not hold a password", run...)
	useURL(database.URL)
	t.Setenv("CREDENTIALS_DIRECTORY", "")
	expect(t, exitFailed, "or NIGHTLY_FILE name a private file", run...)

	write := func(name, password string, mode os.FileMode) {
		if f.Write(name, password+"\n"); os.Chmod(f.Path(name), mode) != nil {
			t.Fatal("cannot set the mode of", name)
		}
	}
	write("NIGHTLY", database.Password(), 0o400)
	t.Setenv("CREDENTIALS_DIRECTORY", f.Root)
	expect(t, exitSucceeded, "Succeeded", run...)

	t.Setenv("NIGHTLY_FILE", f.Path("own"))
	write("own", database.Password(), 0o644)
	expect(t, exitFailed, "it is open to every user", run...)
	write("own", "\ufeff"+database.Password()+"\r", 0o600)
	expect(t, exitSucceeded, "Succeeded", run...)
	write("own", "\xe9", 0o600)
	expect(t, exitFailed, "line 1 is not UTF-8 text", run...)
	write("own", "wrong", 0o600)
	expect(t, exitFailed, "which came from "+f.Path("own"), run...)
	t.Setenv("NIGHTLY", database.Password())
	expect(t, exitSucceeded, "Succeeded", run...)
}
