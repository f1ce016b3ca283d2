package samples_test

import (
	"bytes"
	"context"
	"os"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/samples"
)

func TestExcelCacheLoadsOnlyTheAbsentCustomersWithOrWithoutItsFirstTask(t *testing.T) {
	const absent = "6|Fern Valley Dairy|Graz|2023-07-18\n7|Granite Tools|Aberdeen|2024-12-21\n8|Harbour Fish Market|Porto|2025-05-24\n"
	for _, mode := range []string{"full", "partial", "none"} {
		t.Run(mode, func(t *testing.T) {
			f := enginetest.New(t)
			path, err := samples.SetUp(context.Background(), "excel-cache", f.Root)
			if err != nil {
				t.Fatal(err)
			}
			document, err := engine.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			find := document.Project.Packages[0].Tasks[1].Component("Find customer")
			find.Settings = bytes.Replace(find.Settings, []byte("full"), []byte(mode), 1)
			f.Succeed(document, engine.Options{})
			if got := f.SQL("warehouse.db", "SELECT * FROM NewCustomer"); got != absent {
				t.Errorf("the package stored\n%s", got)
			}

			f.SQL("warehouse.db", "DELETE FROM NewCustomer")
			if err := os.Remove(f.Path("known-customers.xlsx")); err != nil {
				t.Fatal(err)
			}
			f.Succeed(document, engine.Options{Task: "Load new customers"})
			if got := f.SQL("warehouse.db", "SELECT * FROM NewCustomer"); got != absent {
				t.Errorf("the second task alone stored\n%s", got)
			}
		})
	}
}
