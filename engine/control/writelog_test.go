package control_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
)

func TestALogFileTakesWholeRowsAfterALastLineWithoutItsEnd(t *testing.T) {
	f := enginetest.New(t)
	document := f.Flow(`task Log write-log {"file": "log.csv"}`)
	f.Succeed(document, engine.Options{})
	// As an editor may save it.
	f.Write("log.csv", "\ufeff"+strings.ReplaceAll(strings.TrimSuffix(f.Read("log.csv"), "\n"), "\n", "\r\n"))
	f.Succeed(document, engine.Options{})
	if rows, err := csv.NewReader(strings.NewReader(f.Read("log.csv"))).ReadAll(); err != nil || len(rows) != 5 {
		t.Errorf("reading gave %v; the log is\n%s", err, f.Read("log.csv"))
	}
}
