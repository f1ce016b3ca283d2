package lookup_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

const null = "NULL"

// keyPart is one key column, on both sides.
type keyPart struct {
	inputIsInt bool
	// declared is the reference column's SQL type.
	declared         string
	ignoreCase, trim bool
	// byNumber is set if either side is an int.
	byNumber bool
}

// row is a key and, in the reference, the value returned for it. Numbers are
// spelt bare and text in single quotes, as in SQL.
type row struct {
	key   []string
	value string
}

// trial is a random Lookup and its data.
type trial struct {
	parts            []keyPart
	input, reference []row
	// from is table, query or file.
	from, noMatch, onError string
}

var (
	numbers = []string{"1", "2", "42", "-7", null}
	words   = []string{"'a'", "'A'", "'a '", "' a'", "'ab'", "'é'", "'É'", "''", "'42'", "'042'", "'1'", null}
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newTrial(r *rand.Rand) *trial {
	tr := &trial{
		input: make([]row, r.IntN(40)), reference: make([]row, r.IntN(30)),
		from:    pick(r, "table", "table", "query", "file"),
		noMatch: pick(r, "fail", "ignore", "redirect", "redirect", "error"),
		onError: pick(r, "fail", "ignore", "redirect", "redirect"),
	}
	for range 1 + r.IntN(2) {
		part := keyPart{
			inputIsInt: r.IntN(3) == 0, ignoreCase: r.IntN(4) == 0, trim: r.IntN(4) == 0,
			declared: pick(r, "INTEGER", "TEXT", "TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM", ""),
		}
		mine, theirs := words, words
		if part.inputIsInt {
			mine = numbers
		}
		switch part.declared {
		case "INTEGER":
			theirs = numbers
		case "":
			theirs = pick(r, numbers, words, slices.Concat(numbers, words))
		}
		fill(r, tr.input, mine)
		fill(r, tr.reference, theirs)
		part.byNumber = part.inputIsInt || tr.from != "file" && (part.declared == "INTEGER" || part.declared == "" && tr.holdsJustNumbers(len(tr.parts)))
		tr.parts = append(tr.parts, part)
	}
	for i := range tr.reference {
		tr.reference[i].value = pick(r, "'x'", "'x'", "'x'", "'x'", "'y'", null)
	}
	return tr
}

func fill(r *rand.Rand, rows []row, pool []string) {
	for i := range rows {
		rows[i].key = append(rows[i].key, pick(r, pool...))
	}
}

func (tr *trial) holdsJustNumbers(part int) bool {
	holds := func(test func(string) bool) bool {
		return slices.ContainsFunc(tr.reference, func(r row) bool { return r.key[part] != null && test(r.key[part]) })
	}
	return holds(func(v string) bool { return v[0] != '\'' }) && !holds(func(v string) bool { return v[0] == '\'' })
}

func (p keyPart) equal(a, b string) bool {
	if a == null || b == null {
		return false
	}
	a, b = strings.Trim(a, "'"), strings.Trim(b, "'")
	if p.byNumber {
		x, errX := strconv.Atoi(a)
		y, errY := strconv.Atoi(b)
		return errX == nil && errY == nil && x == y
	}
	if p.trim {
		a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	}
	return a == b || p.ignoreCase && strings.EqualFold(a, b)
}

// answers returns the distinct values that the reference has for an input row.
func (tr *trial) answers(in row) (values []string) {
	for _, candidate := range tr.reference {
		equal := true
		for i, part := range tr.parts {
			equal = equal && part.equal(in.key[i], candidate.key[i])
		}
		if equal && !slices.Contains(values, candidate.value) {
			values = append(values, candidate.value)
		}
	}
	return values
}

// outcome is the rows on each output, or else the line of the input that fails.
type outcome struct {
	match, noMatch, errors string
	failsAt                int
}

// model is the Lookup as nested loops.
func (tr *trial) model() (want outcome) {
	for id, in := range tr.input {
		values := tr.answers(in)
		action, code := tr.noMatch, "no-match"
		if len(values) > 1 {
			action, code = strings.Replace(tr.onError, "redirect", "error", 1), "ambiguous-match"
		}
		switch {
		case len(values) == 1:
			want.match += fmt.Sprintf("%d|%s\n", id, strings.Trim(values[0], "'"))
		case action == "ignore":
			want.match += fmt.Sprintf("%d|NULL\n", id)
		case action == "redirect":
			want.noMatch += fmt.Sprintf("%d\n", id)
		case action == "error":
			want.errors += fmt.Sprintf("%d|%s\n", id, code)
		default:
			return outcome{failsAt: id + 2}
		}
	}
	return want
}

func (tr *trial) setUp(f enginetest.Folder) {
	var names, declarations []string
	for i, part := range tr.parts {
		names, declarations = append(names, fmt.Sprint("k", i)), append(declarations, fmt.Sprintf("k%d %s", i, part.declared))
	}
	keys := strings.Join(names, ",")
	input, reference := "id,"+keys+"\n", "v,"+keys+"\n"
	script := fmt.Sprintf("CREATE TABLE r (v TEXT, %s); CREATE INDEX by_key ON r (%s);", strings.Join(declarations, ", "), keys)
	for id, in := range tr.input {
		input += fmt.Sprintf("%d,%s\n", id, strings.Join(in.key, ","))
	}
	for _, r := range tr.reference {
		values := r.value + "," + strings.Join(r.key, ",")
		reference, script = reference+values+"\n", script+"INSERT INTO r VALUES ("+values+");"
	}
	asCSV := strings.NewReplacer("'", `"`, null, "")
	f.Write("in.csv", asCSV.Replace(input))
	f.Write("r.csv", asCSV.Replace(reference))
	f.SQL("r.db", script)
}

func (tr *trial) sketch(cache string) string {
	var columns, keys []string
	for i, part := range tr.parts {
		columns = append(columns, fmt.Sprintf(`{"name": "k%d", "type": %q}`, i, map[bool]string{true: "int", false: "text"}[part.inputIsInt]))
		keys = append(keys, fmt.Sprintf(`{"input": "k%d", "reference": "k%[1]d", "ignoreCase": %t, "trim": %t}`, i, part.ignoreCase, part.trim))
	}
	reference := map[string]string{
		"table": `"connection": "r.db", "table": "r"`,
		"query": `"connection": "r.db", "query": "SELECT * FROM r WHERE rowid > ? ORDER BY v DESC; -- all", "parameters": [0]`,
		"file":  `"connection": "r.csv"`,
	}[tr.from]
	return fmt.Sprintf(`
In flat-file-source {"connection": "in.csv", "columns": [{"name": "id"}, %s]}
Find lookup {%s, %s, "keys": [%s], "returns": [{"reference": "v"}], "noMatch": %q, "onError": %q}
Match flat-file-destination {"connection": "match.csv", "columns": [{"input": "id"}, {"input": "v"}]}
Miss flat-file-destination {"connection": "miss.csv", "columns": [{"input": "id"}]}
Error flat-file-destination {"connection": "error.csv", "columns": [{"input": "id"}, {"input": "ErrorCode"}]}
connection match.csv {"header": false, "separator": "|", "nullText": "NULL"}
connection miss.csv {"header": false}
connection error.csv {"header": false, "separator": "|"}
In -> Find -> Match
Find:no-match -> Miss
Find:error -> Error`, strings.Join(columns, ", "), reference, cache, strings.Join(keys, ", "), tr.noMatch, tr.onError)
}

var caches = []string{
	`"cache": "full"`,
	`"cache": "partial"`,
	`"cache": "partial", "rememberMisses": false`,
	`"cache": "partial", "cacheMB": 0`,
	`"cache": "partial", "cacheMB": 0, "rememberMisses": false`,
	`"cache": "none"`,
}

func TestEveryCacheModeAgreesWithNestedLoops(t *testing.T) {
	for seed := range uint64(80) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f, tr := enginetest.New(t), newTrial(rand.New(rand.NewPCG(seed, 0)))
			tr.setUp(f)
			want := tr.model()
			for _, cache := range caches {
				for _, options := range enginetest.Tunings[:3] {
					var got outcome
					report := f.Run(f.Flow(tr.sketch(cache)), options)
					errors := enginetest.Problems(report.Problems, spec.Error)
					if report.Status == flow.Done {
						got = outcome{match: f.Read("match.csv"), noMatch: f.Read("miss.csv"), errors: f.Read("error.csv")}
					} else if _, err := fmt.Sscanf(errors, "Data flow › Find: in.csv line %d", &got.failsAt); err != nil {
						t.Fatal(errors)
					}
					if got != want {
						t.Fatalf("%s, %+v\n%+v\n got %#v\nwant %#v\n%s", cache, options, tr, got, want, errors)
					}
				}
			}
		})
	}
}

func TestKeysAreFetchedManyAtATime(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("r.db", `CREATE TABLE r (k INTEGER PRIMARY KEY);
		WITH n(k) AS (SELECT 0 UNION ALL SELECT k + 2 FROM n WHERE k < 5000) INSERT INTO r SELECT k FROM n`)
	// The input is the keys 0 to 999 twice over, in four batches. The odd ones miss.
	f.SQL("in.db", `CREATE TABLE t (k INTEGER);
		WITH n(k) AS (SELECT 0 UNION ALL SELECT k + 1 FROM n WHERE k < 1999) INSERT INTO t SELECT k % 1000 FROM n`)
	for cache, want := range map[string]string{
		`"cache": "full"`:                             "2,501 reference rows",
		`"cache": "partial"`:                          "2 queries, 500 reference rows",
		`"cache": "partial", "rememberMisses": false`: "4 queries, 500 reference rows",
		`"cache": "partial", "cacheMB": 0`:            "4 queries, 1,000 reference rows",
		`"cache": "none"`:                             "4 queries, 1,000 reference rows",
	} {
		report := f.Succeed(f.Flow(`
In database-source {"connection": "in.db", "table": "t"}
Find lookup {"connection": "r.db", "table": "r", `+cache+`, "keys": [{"input": "k", "reference": "k"}], "noMatch": "redirect"}
In -> Find`), engine.Options{Tuning: flow.Tuning{BatchRows: 500}})
		want = "Find: " + want + "\nIn:output -> Find 2000\nFind:match 1000\nFind:no-match 1000\n"
		if got := enginetest.Counts(report) + enginetest.Paths(report); got != want {
			t.Errorf("%s:\n%swant:\n%s", cache, got, want)
		}
	}
}

// This outgrows an index's first chunk, a partial cache, and the keys that one query takes.
func TestLargeReference(t *testing.T) {
	f := enginetest.New(t)
	f.SQL("r.db", `CREATE TABLE r (k INTEGER PRIMARY KEY, v TEXT);
		WITH n(k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM n WHERE k < 12000) INSERT INTO r SELECT k, printf('%0100d', k) FROM n`)
	const keys = "SELECT k * 7 % 13000 AS k FROM r UNION ALL SELECT k FROM r"
	want := "k,v\n" + f.SQL("r.db", "SELECT i.k || ',' || ifnull((SELECT v FROM r WHERE k = i.k), '') FROM ("+keys+") i")
	for _, cache := range []string{"full", "partial", "none"} {
		f.Succeed(f.Flow(`
In database-source {"connection": "r.db", "query": "`+keys+`"}
Find lookup {"connection": "r.db", "table": "r", "cache": "`+cache+`", "cacheMB": 2, "noMatch": "ignore",
  "keys": [{"input": "k", "reference": "k"}], "returns": [{"reference": "v"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Find -> Out`), engine.Options{Tuning: flow.Tuning{BatchRows: 5000}})
		if f.Read("out.csv") != want {
			t.Errorf("cache %s differs from SQLite's own join", cache)
		}
	}
}
