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
			r := rand.New(rand.NewPCG(seed, 0))
			names := []string{"a", "b", "c"}[:1+r.IntN(3)]
			settings := fmt.Sprintf(`{"keepEmptyRows": true, "separator": %q, "quote": %q, "lineEnd": %q, "encoding": %q, "nullText": %q, "header": %s}`,
				pick(r, "", ",", ";", `\t`, "||", " "), pick(r, `"`, `"`, "'"), pick(r, "lf", "crlf"), pick(r, "UTF-8", "UTF-8", "UTF-16", "UTF-16BE"), pick(r, "", "", "NA"), pick(r, "true", "true", "false"))
			checkRoundTrip(t, r, settings, names, func(int) string { return randomText(r) })
		})
	}
}

// randomField returns NULL, or text of up to so many characters that has no space at either end.
func randomField(r *rand.Rand, width int) string {
	characters := []rune(`  ,"a1é東😀` + "\t")
	text := make([]rune, r.IntN(width+1))
	for i := range text {
		text[i] = characters[r.IntN(len(characters))]
	}
	return "nullif('" + strings.Trim(string(text), " ") + "', '')"
}

func TestWritingThenReadingFixedFieldsChangesNothing(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 1))
			names := []string{"a", "b", "c"}[:1+r.IntN(3)]
			var fields []string
			var widths []int
			for i, name := range names {
				widths = append(widths, 1+r.IntN(40))
				fields = append(fields, fmt.Sprintf(`{"name": %q, "width": %d}`, name, widths[i]))
			}
			format, lineEnd := "fixed-width", pick(r, "lf", "crlf", "none")
			if r.IntN(3) == 0 {
				format, lineEnd = "ragged-right", pick(r, "lf", "crlf")
				widths[len(widths)-1] += 20
			}
			settings := fmt.Sprintf(`{"keepEmptyRows": true, "format": %q, "fields": [%s], "lineEnd": %q, "encoding": %q, "nullText": %q, "header": %s}`,
				format, strings.Join(fields, ", "), lineEnd, pick(r, "UTF-8", "UTF-8", "UTF-16"), pick(r, "", "", "-"), pick(r, "true", "false"))
			checkRoundTrip(t, r, settings, names, func(i int) string { return randomField(r, widths[i]) })
		})
	}
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// checkRoundTrip writes a table to a file and reads it back. value returns SQL for a value of the column in that position.
func checkRoundTrip(t *testing.T, r *rand.Rand, settings string, names []string, value func(position int) string) {
	f := enginetest.New(t)
	script := fmt.Sprintf("CREATE TABLE t (%s TEXT); CREATE TABLE back (%[1]s TEXT);", strings.Join(names, " TEXT, "))
	for range r.IntN(20) {
		values := make([]string, len(names))
		for i := range values {
			values[i] = value(i)
		}
		script += "INSERT INTO t VALUES (" + strings.Join(values, ", ") + ");"
	}
	f.SQL("a.db", script)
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
}
