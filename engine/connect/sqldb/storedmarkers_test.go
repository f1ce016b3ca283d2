package sqldb

import (
	"fmt"
	"testing"
)

func TestMarkersThatAreStoredAsTheyAre(t *testing.T) {
	for sql, want := range map[string]string{
		"UPDATE s.[t 1] SET a = ?, b = b + ?, c = CASE WHEN d = ? THEN 1 ELSE 2 END, t.e = ? WHERE f = ?": "[{0 s.[t 1] a 0} {3 s.[t 1] e 3}]",
		"INSERT INTO t AS x (a, b, c) VALUES (?, round(?, 2), ?) ON CONFLICT (a) DO UPDATE SET b = ?2":    "[{0 t a 0} {2 t c 2} {1 t b 0}]",
		"INSERT t VALUES (1, ?), (?, 2)": "[{0 t  1} {1 t  0}]",
		"IF EXISTS (SELECT 1 FROM t WHERE a = ?1) UPDATE t SET b = ?2 ELSE INSERT u (a) SELECT ?1":           "[{1 t b 0} {0 u a 0}]",
		"MERGE t USING (VALUES (?)) s (a) ON 1 = 1 WHEN MATCHED THEN UPDATE SET b = ? WHEN NOT MATCHED THEN": "[{1 t b 0}]",
		"DELETE FROM t WHERE a = ?": "[]",
		"INSERT INTO":               "[]",
		"UPDATE t SET = ?, , a =":   "[]",
		"INSERT t (a) VALUES":       "[]",
	} {
		statement := Lexer{Quotes: `''""[]`}.Split(sql, func([]Token) bool { return false })[0]
		if got := fmt.Sprint(statement.Stores()); got != want {
			t.Errorf("%s stores %s, want %s", sql, got, want)
		}
	}
}
