package flatfile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sluice/engine/enginetest"
)

func randomText(r *rand.Rand) string {
	if r.IntN(5) == 0 {
		return "NULL"
	}
	pieces := []string{",", ";", "|", "\t", `"`, "''", "\n", "\r", "\r\n", " ", "a", "NA", "é", "東京", "1", "\x1a", "\ufeff", "\ufffd"}
	var text string
	for range r.IntN(4) {
		text += pieces[r.IntN(len(pieces))]
	}
	return "'" + text + "'"
}

func TestWritingThenReadingChangesNothing(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f, r := enginetest.New(t), rand.New(rand.NewPCG(seed, 0))
			pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
			names := []string{"a", "b", "c"}[:1+r.IntN(3)]
			script := fmt.Sprintf("CREATE TABLE t (%s TEXT); CREATE TABLE back (%[1]s TEXT);", strings.Join(names, " TEXT, "))
			for range r.IntN(20) {
				values := make([]string, len(names))
				for i := range values {
					values[i] = randomText(r)
				}
				script += "INSERT INTO t VALUES (" + strings.Join(values, ", ") + ");"
			}
			f.SQL("a.db", script)
			settings := fmt.Sprintf(`{"keepEmptyRows": true, "separator": %q, "quote": %q, "lineEnd": %q, "encoding": %q, "nullText": %q, "header": %s}`,
				pick("", ",", ";", `\t`, "||", " "), pick(`"`, `"`, "'"), pick("lf", "crlf"), pick("UTF-8", "UTF-8", "UTF-16", "UTF-16BE"), pick("", "", "NA"), pick("true", "true", "false"))
			f.Succeed(f.Flow(`
connection file.csv `+settings+`
Table database-source {"connection": "a.db", "table": "t"}
File flat-file-destination {"connection": "file.csv"}
Table -> File
task Back
File flat-file-source {"connection": "file.csv", "columns": [{"name": "`+strings.Join(names, `"}, {"name": "`)+`"}]}
Table database-destination {"connection": "a.db", "table": "back"}
File -> Table`), enginetest.Tunings[r.IntN(len(enginetest.Tunings))])
			query := "SELECT quote(" + strings.Join(names, "), quote(") + ") FROM "
			if got, want := f.SQL("a.db", query+"back"), f.SQL("a.db", query+"t"); got != want {
				t.Errorf("%s\nfile %q\n got %q\nwant %q", settings, f.Read("file.csv"), got, want)
			}
		})
	}
}
