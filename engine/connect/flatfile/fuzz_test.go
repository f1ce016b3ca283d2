package flatfile_test

import (
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Whatever can be read with the default settings is written so that it reads back the same.
func FuzzReadWriteRead(f *testing.F) {
	for _, content := range layouts {
		f.Add(content)
	}
	f.Add("a\n\n\"\"\nx;y\n")
	f.Fuzz(func(t *testing.T, content string) {
		folder := folderWith(t, content)
		report := folder.Run(folder.Flow(plainSource), engine.Options{})
		if problems := enginetest.Problems(report.Problems, spec.Error); report.Status != flow.Done {
			if !strings.Contains(problems, "in.csv") {
				t.Fatalf("the error does not name the file: %s", problems)
			}
			return
		}
		written := folder.Read("out.csv")
		if header, _, _ := strings.Cut(written, "\n"); strings.Contains(header, "\x00") || strings.HasPrefix(header, "PK\x03\x04") {
			t.Skip("such a first line is taken for a file that is not text")
		}
		folder.Write("in.csv", written)
		wantOutput(t, folder, `connection in.csv {"separator": ",", "skipLines": 0, "keepEmptyRows": true}
`+plainSource, written)
	})
}
