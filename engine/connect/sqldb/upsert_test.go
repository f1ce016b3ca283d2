package sqldb_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sluice/engine/enginetest"
)

// modelKey has "" for NULL, as a flat file does.
type modelKey struct{ region, code string }

type modelRow struct {
	key   modelKey
	value string
}

const refusedValue = "bad"

func randomRows(random *rand.Rand) []modelRow {
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	rows := make([]modelRow, random.IntN(25))
	for i := range rows {
		rows[i] = modelRow{modelKey{pick("", "EU", "eu", "US"), pick("", "0", "1", "2")}, pick("", "a", "A", "b", refusedValue)}
	}
	return rows
}

// upsert applies rows to a table one by one, and returns the counts that a destination should give.
func upsert(table map[modelKey]string, rows []modelRow, keep string) map[string]int64 {
	counts := map[string]int64{"inserted": 0, "updated": 0, "unchanged": 0, "merged": 0, "rejected": 0, "dropped by the table": 0}
	for i, row := range rows {
		rivals := rows[:i]
		if keep == "last" {
			rivals = rows[i+1:]
		}
		switch held, found := table[row.key]; {
		case slices.ContainsFunc(rivals, func(rival modelRow) bool { return rival.key == row.key }):
			counts["merged"]++
		case row.value == refusedValue:
			counts["rejected"]++
		case !found:
			table[row.key] = row.value
			counts["inserted"]++
		case held != row.value:
			table[row.key] = row.value
			counts["updated"]++
		default:
			counts["unchanged"]++
		}
	}
	return counts
}

func linesOf(table map[modelKey]string) (lines []string) {
	for key, value := range table {
		lines = append(lines, cmp.Or(key.region, "NULL")+"|"+cmp.Or(key.code, "NULL")+"|"+cmp.Or(value, "NULL")+"\n")
	}
	slices.Sort(lines)
	return lines
}

func TestUpsertAgreesWithAMap(t *testing.T) {
	extras := []string{"", "CREATE UNIQUE INDEX whole ON t (code, region COLLATE BINARY)", "CREATE TRIGGER noted AFTER UPDATE ON t BEGIN SELECT 1; END"}
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, f, table := rand.New(rand.NewPCG(seed, 0)), enginetest.New(t), map[modelKey]string{}
			f.SQL("a.db", "CREATE TABLE t (region TEXT COLLATE NOCASE, code INTEGER, v TEXT COLLATE NOCASE CHECK (v <> 'bad')); "+extras[random.IntN(len(extras))])
			for range 4 {
				rows, keep := randomRows(random), []string{"first", "last"}[random.IntN(2)]
				// The last column keeps a row of NULLs from being skipped as a blank line.
				file := "region,code,v,filler\n"
				for _, row := range rows {
					file += row.key.region + "," + row.key.code + "," + row.value + ",x\n"
				}
				f.Write("in.csv", file)
				report := f.Succeed(f.Flow(`
In flat-file-source {"connection": "in.csv"}
Out database-destination {"connection": "a.db", "table": "t", "mode": "upsert", "keys": ["region", "code"], "duplicates": "`+keep+`", "onError": "ignore",
  "columns": [{"input": "region"}, {"input": "code"}, {"input": "v"}]}
In -> Out`), enginetest.Tunings[random.IntN(len(enginetest.Tunings))])
				for name, want := range upsert(table, rows, keep) {
					if got := enginetest.Count(report, "Out", name); got != want {
						t.Errorf("%d %s, want %d", got, name, want)
					}
				}
				if got, want := slices.Sorted(strings.Lines(f.SQL("a.db", "SELECT * FROM t"))), linesOf(table); !slices.Equal(got, want) {
					t.Fatalf("after keeping the %s of\n%s\nthe table has %q, want %q", keep, file, got, want)
				}
			}
		})
	}
}
