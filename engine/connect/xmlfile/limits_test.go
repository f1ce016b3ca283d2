package xmlfile_test

import (
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
)

func TestWhatCannotBeReadIsRefusedWithItsPlace(t *testing.T) {
	for want, content := range map[string]string{
		"in.xml line 2 has a tag, text or row longer than the limit of 64 MiB": "<a>\n<b>" + strings.Repeat("x", 65<<20),
		"in.xml line 3 is not UTF-8 text":                                      "<a>\r<b>\r\xe9\r\r</b></a>",
		`in.xml line 2: its XML has a malformed attribute "c b"`:               "<all>\n<a c b='1'/></all>",
		`in.xml line 1: its XML is malformed at "< 2"`:                         "<a><b>1 < 2</b></a>",
		"in.xml nests its elements more than 1000 deep":                        strings.Repeat("<a>", 1001),
		"in.xml is empty or is not XML":                                        "a,b\n",
		`in.xml line 1: "klingon" is not an encoding`:                          `<?xml version="1.0" encoding="klingon"?><a/>`,
		"in.xml line 2 is not Shift_JIS text":                                  `<?xml version="1.0" encoding="Shift_JIS"?>` + "\n<a><b>\xff</b></a>",
	} {
		f := enginetest.New(t)
		f.Write("in.xml", content)
		report := f.Run(f.Flow(`In xml-source {"path": "in.xml", "element": "a", "columns": [{"name": "b"}]}
Out flat-file-destination {"connection": "out.csv"}
In -> Out`), engine.Options{})
		if got := enginetest.Problems(report.Problems, spec.Error); !strings.Contains(got, want) {
			t.Errorf("the errors are %.300q, want %q", got, want)
		}
	}
}
