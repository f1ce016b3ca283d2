package sqldb_test

import (
	"testing"

	"sluice/engine/enginetest"
)

func TestAKeyThatFailsTheFlowIsRejectedAndNotMerged(t *testing.T) {
	for _, options := range enginetest.Tunings {
		f := enginetest.New(t)
		f.SQL("a.db", "CREATE TABLE t (k INTEGER PRIMARY KEY)")
		f.Write("in.csv", "k\n1\n1\n2\n")
		// The rejects make the destination go on after its failure.
		report := f.Run(f.Flow(`In flat-file-source {"connection": "in.csv"}
Out database-destination {"connection": "a.db", "table": "t", "mode": "upsert", "onError": "redirect"}
Reject flat-file-destination {"connection": "rejects.csv", "keepRows": true}
In -> Out:error -> Reject`), options)
		if got, want := enginetest.Counts(report), "Out: 2 inserted, 0 updated, 0 unchanged, 1 rejected\nReject: 0 written\n"; got != want {
			t.Errorf("the counts are %q, want %q", got, want)
		}
	}
}
