package flatfile_test

import (
	"strings"
	"testing"
)

func TestPastALimitComesARefusalThatNamesTheLine(t *testing.T) {
	long := strings.Repeat("x", 64<<20)
	for want, content := range map[string]string{
		"in.csv line 3 is longer than the limit of 64 MiB":                     "a,b\n1,2\n3," + long,
		"in.csv line 3: the quote that opens here is not closed within 64 MiB": "a,b\n1,2\n3,\"\n" + long,
		"in.csv has more than the limit of 16,384 columns":                     strings.Repeat("a,", 16384) + "a\n",
		"in.csv line 3: it has more than 16,384 fields, not 2":                 "a,b\n1,2\n" + strings.Repeat(",", 100_000) + "x,\n",
	} {
		wantError(t, folderWith(t, content), plainSource, want)
	}
}

func TestShortRowsOfAWideFileKeepTheirOrder(t *testing.T) {
	rows := strings.Repeat("x", 300_000) + "\n" + strings.Repeat("1\n2\n3\n", 500)
	f := folderWith(t, strings.Repeat("a,", 16383)+"a\n"+rows)
	wantOutput(t, f, `connection in.csv {"padShortRows": true, "separator": ",", "skipLines": 0}
`+strings.Replace(plainSource, `"in.csv"`, `"in.csv", "columns": [{"name": "a"}]`, 1), "a\n"+rows)
}

func TestASkippedLineMayBeLongerThanTheHead(t *testing.T) {
	f := folderWith(t, strings.Repeat("x", 600_000)+"\na,b\n1,2\n")
	wantOutput(t, f, `connection in.csv {"skipLines": 1}
`+plainSource, "a,b\n1,2\n")
}
