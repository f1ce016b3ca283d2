package main

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"sluice/engine/enginetest"
	"sluice/engine/history"
	"sluice/project"
)

func TestNamesValuesAndADatabasesWordsCannotSteerTheTerminal(t *testing.T) {
	t.Setenv(history.FolderVariable, t.TempDir())
	const steering = "\x1b]0;title\a\x1b[2J\u009b31m\r\b\x7f\u202e"
	const hostile = steering + "\nSucceeded in 1 ms"
	f := enginetest.New(t)
	f.Write("in.csv", "k\n\""+hostile+"\"\n")
	f.SQL("a.db", `CREATE TABLE known (k TEXT); CREATE TABLE t (k TEXT);
		CREATE TRIGGER refuses BEFORE INSERT ON t BEGIN SELECT RAISE(ABORT, '`+hostile+`'); END`)
	p := f.Flow(`task LoadHOSTILE
In flat-file-source {"connection": "in.csv"}
FindHOSTILE lookup {"connection": "a.db", "table": "known", "keys": [{"input": "k", "reference": "k"}], "noMatch": "redirect"}
OutHOSTILE database-destination {"connection": "a.db", "table": "t"}
CountHOSTILE row-count
In -> FindHOSTILE:no-match -> OutHOSTILE
FindHOSTILE:match -> CountHOSTILE`).Project
	p.Packages[0].Name, p.Parameters = "PHOSTILE", []project.Parameter{{Name: "given"}}
	f.Write("p.sluice.json", strings.ReplaceAll(string(p.Encode()), "HOSTILE", strings.Trim(string(project.Compact(hostile)), `"`)))
	path, given := f.Path("p.sluice.json"), "--param=given="+hostile
	for _, args := range [][]string{
		{"check", path, given}, {"run", path, given, "--dry-run"}, {"run", path, given, "--log", "json"}, {"run", path, given, "--verbose"},
		{"runs"}, {"runs", "show"}, {"runs", "--json"}, {"runs", "show", "--json"}, {"run", path + steering},
	} {
		var out strings.Builder
		console{out: &out, err: &out}.main(t.Context(), args)
		printed := out.String()
		if !strings.Contains(printed, "title") || strings.ContainsAny(printed, "\x1b\a\u009b\r\b\x7f\u202e") || strings.Contains(printed, "\nSucceeded") || !utf8.ValidString(printed) {
			t.Errorf("%q printed %q", args, printed)
		}
		var run struct{ Parameters map[string]string }
		if len(args) == 3 && args[2] == "--json" && (json.Unmarshal([]byte(printed), &run) != nil || run.Parameters["given"] != hostile) {
			t.Errorf("the JSON has lost the value: %q", printed)
		}
	}
}
