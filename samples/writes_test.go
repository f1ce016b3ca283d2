package samples_test

import (
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/project"
	"sluice/samples"
)

// rerun is one run of a sample that keeps a table in step with another.
type rerun struct {
	// before is SQL to run first.
	before                      string
	inserted, matched, affected int64
}

// checkReruns takes a sample through its runs in each cache mode. After each, the two queries must give the same rows.
func checkReruns(t *testing.T, sample, database, command, destination, source, target string, runs []rerun) {
	for _, cache := range []string{"full", "partial", "none"} {
		t.Run(cache, func(t *testing.T) {
			f := enginetest.New(t)
			if _, err := samples.SetUp(t.Context(), sample, f.Root); err != nil {
				t.Fatal(err)
			}
			text := f.Read(sample + project.Extension)
			before, after, found := strings.Cut(text, `"cache": "full"`)
			if saved := string(f.Project(text).Project.Encode()); !found || saved != text {
				t.Fatalf("the sample must name its cache mode, and be as Save writes it:\n%s", saved)
			}
			document := f.Project(before + `"cache": "` + cache + `"` + after)
			for i, want := range runs {
				f.SQL(database, want.before)
				report := f.Succeed(document, engine.Options{})
				got := rerun{before: want.before, inserted: enginetest.Count(report, destination, "inserted"), affected: enginetest.Count(report, command, "rows affected")}
				for _, path := range report.Paths {
					if path.To == command {
						got.matched = path.Rows
					}
				}
				if got != want || len(report.Problems) > 0 {
					t.Errorf("run %d gave %+v and the problems %v, want %+v", i+1, got, report.Problems, want)
				}
				if got, want := f.SQL(database, target), f.SQL(database, source); got != want {
					t.Errorf("run %d left\n%s\nwant\n%s", i+1, got, want)
				}
			}
		})
	}
}

func TestBookHistory(t *testing.T) {
	checkReruns(t, "book-history", "library.db", "Update changed", "Insert new", "SELECT * FROM Books ORDER BY BookID", "SELECT * FROM BookHistory ORDER BY BookID", []rerun{
		{"", 6, 0, 0},
		{"", 0, 6, 0},
		{"INSERT INTO Books (Title, Author, Price) VALUES ('Middlemarch', 'George Eliot', 425)", 1, 6, 0},
		{"UPDATE Books SET Price = 510 WHERE Title = 'War and Peace'", 0, 7, 1},
	})
}

func TestRanksUpsert(t *testing.T) {
	checkReruns(t, "ranks-upsert", "ranks.db", "Update rank", "Insert rank", "SELECT * FROM TempRanks ORDER BY UserId", "SELECT * FROM Ranks ORDER BY UserId", []rerun{
		{"", 5, 0, 0},
		{"", 0, 5, 5},
		{"UPDATE TempRanks SET Rank = Rank + 1, TotalPoint = TotalPoint + 10; INSERT INTO TempRanks VALUES (6, 106, 990, 1)", 1, 5, 5},
	})
}
