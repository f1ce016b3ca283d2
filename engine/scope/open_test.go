package scope_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

func TestASourceThatIsWrittenToWhileItIsReadChangesNothing(t *testing.T) {
	// The values do not compress, so that no reader can hold a file whole after its first batch.
	const rows = 3000
	var csv, xml strings.Builder
	random := rand.NewChaCha8([32]byte{})
	for k := range rows {
		value := make([]byte, 500)
		_, _ = random.Read(value)
		fmt.Fprintf(&csv, "%d,%x\n", k, value)
		fmt.Fprintf(&xml, "<row><k>%d</k><v>%x</v></row>", k, value)
	}
	originals := enginetest.New(t)
	originals.Write("in.csv", "k,v\n"+csv.String())
	originals.Write("in.xml", "<all>"+xml.String()+"</all>")
	originals.Succeed(originals.Flow(`In flat-file-source {"connection": "in.csv"}
Book excel-destination {"connection": "in.xlsx"}
In -> Book`), engine.Options{})

	for name, source := range map[string]string{
		"in.csv":  `In flat-file-source {"connection": "in.csv", "onError": "ignore"}`,
		"in.xlsx": `In excel-source {"connection": "in.xlsx"}`,
		"in.xml":  `In xml-source {"path": "in.xml", "element": "row", "columns": [{"name": "k"}, {"name": "v"}]}`,
	} {
		content := []byte(originals.Read(name))
		for how, change := range map[string]func(path string) error{
			"emptied": func(path string) error { return os.Truncate(path, 0) },
			"written again": func(path string) error {
				return cmp.Or(os.WriteFile(path, content, 0o666), os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)))
			},
			"replaced": func(path string) error {
				return cmp.Or(os.WriteFile(path+".new", nil, 0o666), os.Rename(path+".new", path))
			},
		} {
			t.Run(name+" "+how, func(t *testing.T) {
				if how == "replaced" && runtime.GOOS == "windows" {
					t.Skip("Windows refuses to replace a file that is open")
				}
				f := enginetest.New(t)
				f.Write(name, string(content))
				f.SQL("a.db", "CREATE TABLE t (k TEXT, v TEXT); INSERT INTO t VALUES ('old', '')")
				document := f.Flow(source + `
Out database-destination {"connection": "a.db", "table": "t", "mode": "replace"}
In -> Out`)
				pkg := document.Project.Packages[0]
				pkg.Tasks[0].Paths[0].Viewer = true
				pauses, path := new(flow.Pauses), flow.PathID{Package: pkg.Name, Task: pkg.Tasks[0].Name, From: "In", Output: flow.OutputPort.Name, To: "Out"}
				pauses.Set(path, true)
				run, err := document.Start(t.Context(), engine.Options{Pauses: pauses, Tuning: flow.Tuning{BatchRows: 100, Workers: 1}})
				must(t, err)
				select {
				case <-pauses.Arrivals():
				case <-run.Done():
					t.Fatalf("the run did not pause: %v", run.Report().Problems)
				}
				err = change(f.Path(name))
				pauses.Set(path, false)
				errs := enginetest.Problems(run.Wait().Problems, spec.Error)
				must(t, err)
				want := "1\n"
				if how == "replaced" {
					want = fmt.Sprintln(rows)
				} else if !strings.Contains(errs, name+": another program changed it while it was being read") || strings.Contains(errs, "damaged") {
					t.Errorf("the errors are %q", errs)
				}
				if got := f.SQL("a.db", "SELECT count(*) FROM t"); got != want {
					t.Errorf("the table has %q rows, want %q, after %q", got, want, errs)
				}
			})
		}
	}
}
