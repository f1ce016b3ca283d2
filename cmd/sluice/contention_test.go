//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mattn/go-sqlite3"

	"sluice/engine/enginetest"
	"sluice/project"
)

func TestALockedDatabaseFailsTheRunAndChangesNothing(t *testing.T) {
	// A writer keeps the load from starting, and a reader from committing.
	const writer, reader = "BEGIN IMMEDIATE", "BEGIN; SELECT count(*) FROM t"
	for name, c := range map[string]struct{ holder, database string }{
		"writer": {writer, "db/shop.db"}, "reader of the second": {reader, "db/more.db"}, "reader of the first": {reader, "db/shop.db"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := loading(t, nil, append(slices.Clone(localTargets), "db/more.db")...)
			before, after := s.contents(), s.supply(300, "second")
			other, err := new(sqlite3.SQLiteDriver).Open(s.Path(c.database))
			must(t, err)
			_, err = other.(*sqlite3.SQLiteConn).Exec(c.holder, nil)
			must(t, err)
			s.expect(confinement{}, exitFailed, "another program has been using "+s.Path(c.database)+" for 5 seconds", "run", s.project())
			must(t, other.Close())
			s.holds(before)
			s.succeed(after)
		})
	}
}

func TestPackagesThatAppendToOneFileAtOnceLoseNoRows(t *testing.T) {
	t.Parallel()
	const packages, passes = 3, 15
	s := newSite(t)
	s.targets = []string{"log.csv", "log.xlsx"}
	var sketch, want string
	for pkg := range packages {
		// Each has a database of its own, whose commit comes between the last look at the files and their renaming.
		s.SQL(fmt.Sprintf("%d.db", pkg), "CREATE TABLE t (k INTEGER, v TEXT)")
		sketch += fmt.Sprintf(`package P%[1]d
variable Pass int
task Loop for-loop {"start": "@Pass = 0", "while": "@Pass < %[2]d", "step": "@Pass = @Pass + 1"}
task Append
In database-source {"connection": "%[1]d.db", "query": "SELECT CAST(? AS INTEGER) AS k, 'p%[1]d' AS v", "parameters": ["${Pass}"]}
Copies multicast
File flat-file-destination {"connection": "log.csv", "mode": "append"}
Book excel-destination {"connection": "log.xlsx", "mode": "append"}
Table database-destination {"connection": "%[1]d.db", "table": "t"}
In -> Copies -> File
Copies -> Book
Copies -> Table
end
`, pkg, passes)
		for pass := range passes {
			want += fmt.Sprintf("%d,p%d\n", pass, pkg)
		}
	}
	p := s.Flow(sketch).Project
	for i := range p.Packages {
		p.Packages[i].Task("Append").Retry = &project.Retry{Times: 1000}
	}
	s.Write("load.sluice.json", string(p.Encode()))
	var runs sync.WaitGroup
	for pkg := range packages {
		runs.Go(func() {
			if printed, err := s.command(confinement{}, "run", s.project(), "--package", fmt.Sprint("P", pkg)).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, printed)
			}
		})
	}
	runs.Wait()
	stored := s.contents()
	for pkg := range packages {
		stored["the tables"] += strings.ReplaceAll(s.SQL(fmt.Sprintf("%d.db", pkg), "SELECT * FROM t"), "|", ",")
	}
	for target, got := range stored {
		if enginetest.Sorted(got) != enginetest.Sorted(want) {
			t.Errorf("%s has %d rows of %d:\n%s", target, strings.Count(got, "\n"), packages*passes, got)
		}
	}
	if left := s.leftovers(); left != nil {
		t.Errorf("%q are left", left)
	}
}

func TestASourceThatIsAlsoTheDestination(t *testing.T) {
	for target, kind := range map[string]string{"out/new.csv": "flat-file", "out/book.xlsx": "excel"} {
		for mode, copies := range map[string]int{"": 1, "append": 2} {
			t.Run(kind+" "+mode, func(t *testing.T) {
				t.Parallel()
				s := loading(t, nil, target)
				// That is several batches, so writing starts before reading ends.
				before := s.supply(10_000, "row")
				s.succeed(before)
				rewrite := func(filter string) {
					s.sketch(fmt.Sprintf(`In %[1]s-source {"connection": %[2]q, "columns": [{"name": "k", "type": "int"}, {"name": "v"}]}
Change derived-column {"columns": [{"name": "v", "expression": %[4]q}]}
Out %[1]s-destination {"connection": %[2]q, "mode": %[3]q}
In -> Change -> Out`, kind, target, mode, filter))
				}
				rewrite(`1 / (k - 9999) > 5 ? "" : v`)
				s.expect(confinement{}, exitFailed, "zero", "run", s.project())
				s.holds(before)
				rewrite("UPPER(v)")
				s.succeed(map[string]string{target: strings.Repeat(before[target], copies-1) + strings.ToUpper(before[target])})
			})
		}
	}
}
