package conformance

import (
	"fmt"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
)

// A batch of keys in three parts is far more values than SQL Server takes as parameters.
func TestEveryCacheModeFindsManyKeysOfSeveralParts(t *testing.T) {
	enginetest.OnEach(t, func(t *testing.T, f enginetest.Folder) {
		fillThousand(f)
		f.SQL(db, `CREATE TABLE r (a INTEGER, b VARCHAR(10), c BIGINT, v INTEGER, PRIMARY KEY (a, b, c));
			INSERT INTO r SELECT n.k, concat('b', d.k), d.k, n.k * 10 + d.k FROM n, digit d WHERE d.k < 3`)
		var in, want strings.Builder
		for a := range 1000 {
			for c := range 5 {
				found := ""
				if c < 3 {
					found = fmt.Sprint(a*10 + c)
				}
				fmt.Fprintf(&in, "%d,b%d,%d\n", a, c, c)
				fmt.Fprintf(&want, "%d,b%d,%d,%s\n", a, c, c, found)
			}
		}
		f.Write("in.csv", "a,b,c\n"+in.String())
		for _, cache := range cacheModes {
			report := f.Succeed(f.Flow(`
In flat-file-source {"connection": "in.csv", "columns": [{"name": "a", "type": "int"}, {"name": "b"}, {"name": "c", "type": "int"}]}
Find lookup {"connection": "a.db", "table": "r", "cache": "`+cache+`", "noMatch": "ignore", "returns": [{"reference": "v"}],
  "keys": [{"input": "a", "reference": "a"}, {"input": "b", "reference": "b"}, {"input": "c", "reference": "c"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Find -> Out`), engine.Options{})
			expect(t, cache, f.Read("out.csv"), "a,b,c,v\n"+want.String())
			for _, line := range report.Log {
				if line.Component == "Find" && strings.Contains(line.Message, "once") {
					t.Errorf("the %s cache did not search: %s", cache, line.Message)
				}
			}
		}
	})
}

func TestAFewBadRowsAreFoundAmongMany(t *testing.T) {
	for name, writer := range writers {
		t.Run(name, func(t *testing.T) {
			enginetest.OnEach(t, func(t *testing.T, f enginetest.Folder) {
				f.SQL(db, "CREATE TABLE t (k INTEGER PRIMARY KEY CHECK (k NOT IN (1, 700, 701, 4500)), v TEXT)")
				f.Write("in.csv", numbered(4500))
				f.Succeed(f.Flow(typedInput+strings.NewReplacer("Server", db, "ignore", "redirect").Replace(writer)+`
Bad flat-file-destination {"connection": "bad.csv", "columns": [{"input": "k"}]}
In -> Out:error -> Bad`), engine.Options{})
				expect(t, "the rows refused", f.Read("bad.csv"), "k\n1\n700\n701\n4500\n")
				expect(t, "the rows stored", f.SQL(db, "SELECT count(*) FROM t WHERE v = concat('value ', k)"), "4496\n")
			})
		})
	}
}

// Keys that lie close together may be sought by their range, which holds rows that the input does not name.
func TestAnUpsertOfNeighbouringKeysTouchesOnlyItsOwnRows(t *testing.T) {
	enginetest.OnEach(t, func(t *testing.T, f enginetest.Folder) {
		fillThousand(f)
		f.SQL(db, "CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR(10)); INSERT INTO t SELECT k - 500, 'old' FROM n")
		in := "k,v\n-9223372036854775808,new\n9223372036854775807,new\n"
		for k := -500; k < 700; k += 2 {
			value := "old"
			if k%10 == 0 {
				value = "changed"
			}
			in += fmt.Sprintf("%d,%s\n", k, value)
		}
		f.Write("in.csv", in)
		f.Succeed(f.Flow(typedInput+`Out database-destination {"connection": "a.db", "table": "t", "mode": "upsert"}
In -> Out`), engine.Options{})
		expect(t, "the rows stored", f.SQL(db, "SELECT v, count(*) FROM t GROUP BY v ORDER BY v"), "changed|120\nnew|2\nold|980\n")
	})
}
