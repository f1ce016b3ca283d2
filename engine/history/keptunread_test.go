package history_test

import (
	"strings"
	"testing"

	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/engine/spec"
)

// On PostgreSQL a query that is refused would otherwise end the transaction, and fail every resume.
func TestARunResumesThoughItMayNotReadItsRejects(t *testing.T) {
	b := &bench{Folder: enginetest.NewOn(t, enginetest.Postgres), t: t, data: t.TempDir()}
	t.Setenv(history.FolderVariable, b.data)
	b.SQL("a.db", `CREATE TABLE sale(id INTEGER, amount INTEGER); CREATE TABLE reject(id TEXT, amount TEXT, origin TEXT, seen DATETIME);
		REVOKE SELECT ON reject FROM CURRENT_USER`)
	b.draw(intoTable)
	b.Write("in.csv", "id,amount\n1,x\n2,x\n3,x\n")
	b.run(nil, flow.Failed)
	b.Write("in.csv", "id,amount\n1,1\n2,2\n3,x\n")
	if warnings := enginetest.Problems(b.run(plain, flow.Done).Problems, spec.Warning); !strings.Contains(warnings, "may be written again") {
		t.Errorf("the warnings are %q", warnings)
	}
	b.SQL("a.db", "GRANT SELECT ON reject TO CURRENT_USER")
	b.expectRows("SELECT id FROM sale ORDER BY id", "1 2")
	b.expectRows(rejectedIDs, "1 2 3 3")
}
