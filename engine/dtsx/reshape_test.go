package dtsx_test

import (
	"slices"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/spec"
)

func TestUnpivotLeavesOutNullsAndTypesItsKey(t *testing.T) {
	to := func(id, target, key string) string {
		return reads(id, "DestinationColumn=#{Turn["+target+"]}", "PivotKeyValue="+key)
	}
	i := importing(t, "p.dtsx", packageOf(managers(file("in.csv", "shop sold b unused"), file("out.csv", "shop year sold")), tasks(dataFlow("Load", "In.Out>Turn.In Turn.Out>Write.In",
		strings.Replace(fileSource("In", "in.csv", "shop wstr", "sold i4", "b i4", "unused wstr"), ">false<", ">true<", 1),
		component("Turn", "Microsoft.UnPivot", "", "", input(to("In[shop]", "store", ""), to("In[sold]", "sold", "02025"), to("In[b]", "sold", "2026")),
			output(made("year i4", "PivotKey=true"), made("store wstr"), made("sold i4"))),
		fileDestination("Write", "out.csv", "Turn[store]>shop", "Turn[year]>year", "Turn[sold]>sold")))),
		"in.csv", "shop,sold,b,unused\nA,1,2,x\nB,,3,x\n")
	i.run()
	i.wantFile("out.csv", "shop,year,sold A,2025,1 A,2026,2 B,2026,3")
}

func pivotPackage(lenient string) string {
	return packageOf(managers(file("in.csv", "shop year n"), file("out.csv", "shop a b")), tasks(dataFlow("Load", "In.Out>Turn.In Turn.Out>Write.In",
		fileSource("In", "in.csv", "shop wstr", "year i4", "n i4"),
		component("Turn", "Microsoft.Pivot", "", properties("PassThroughUnmatchedPivotKeys="+lenient),
			input(reads("In[shop]", "PivotUsage=1"), reads("In[year]", "PivotUsage=2"), reads("In[n]", "PivotUsage=3")),
			output(made("shop wstr", "SourceColumn=#{In[shop]}"), made("a i4", "SourceColumn=#{In[n]}", "PivotKeyValue=25"), made("b i4", "SourceColumn=#{In[n]}", "PivotKeyValue=26"))),
		fileDestination("Write", "out.csv", "Turn[shop]>shop", "Turn[a]>a", "Turn[b]>b"))))
}

func TestPivotSpreadsValuesAndFailsWhereSSISDoes(t *testing.T) {
	pivoting := func(lenient, rows string) imported {
		return importing(t, "p.dtsx", pivotPackage(lenient), "in.csv", "shop,year,n\nA,25,-1\nA,26,2\nB,26,3\n"+rows)
	}
	i := pivoting("true", "B,27,4\n")
	i.run()
	i.wantFile("out.csv", "shop,a,b A,-1,2 B,,3")
	for want, i := range map[string]imported{"Key twice or unknown": pivoting("false", "B,27,4\n"), "Key twice": pivoting("true", "B,26,4\n")} {
		if got := enginetest.Problems(i.Run(i.local(), engine.Options{}).Problems, spec.Error); !strings.Contains(got, want) {
			t.Errorf("the run gave %q, not %s", got, want)
		}
	}
}

func TestMergeInterleavesItsInputsAndSamplersKeepEveryRow(t *testing.T) {
	merged := func(id string) string { return reads(id, "OutputColumnLineageID=#{Merge[n]}") }
	picked := func(name, selected string) string {
		return port("output", name, nil, properties("Selected="+selected), strings.Replace(made("n i4", "InputColumnLineageID=#{Merge[n]}"), "THIS[", "THIS"+name+"[", 1))
	}
	i := importing(t, "p.dtsx", packageOf(managers(file("a.csv", "n"), file("b.csv", "m"), file("all.csv", "n"), file("two.csv", "n"), file("rest.csv", "n")), tasks(dataFlow("Load",
		"A.Out>Merge.In B.Out>Merge.Other Merge.Out>Share.In Share.Yes>All.In Merge.Out>Pick.In Pick.Yes>Two.In Pick.No>Rest.In",
		fileSource("A", "a.csv", "n i4"), fileSource("B", "b.csv", "m i4"),
		component("Merge", "Microsoft.Merge", "", "", input(merged("A[n]")), port("input", "Other", nil, merged("B[m]")), output(made("n i4 sortKeyPosition=-1"))),
		component("Share", "Microsoft.PctSampling", "", properties("SamplingValue=100", "SamplingSeed=0"), input(), passing("No", properties("Selected=false")), passing("Yes", properties("Selected=true"))),
		component("Pick", "Microsoft.RowSampling", "", properties("SamplingValue=2", "SamplingSeed=7"), input(), picked("Yes", "true"), picked("No", "false")),
		fileDestination("All", "all.csv", "Merge[n]>n"), fileDestination("Two", "two.csv", "PickYes[n]>n"), fileDestination("Rest", "rest.csv", "PickNo[n]>n")))),
		"a.csv", "n\n5\n3\n1\n", "b.csv", "m\n4\n2\n")
	i.run()
	i.wantFile("all.csv", "n 5 4 3 2 1")
	two := strings.Fields(i.Read("two.csv"))
	if both := slices.Sorted(strings.FieldsSeq(i.Read("two.csv") + i.Read("rest.csv"))); len(two) != 3 || strings.Join(both, "") != "12345nn" {
		t.Errorf("the sample is %v, of %v", two, both)
	}
}

func TestAWorkbookIsWrittenAndReadThroughItsQuery(t *testing.T) {
	book := manager("Book", "EXCEL", connectsTo(`Provider=Microsoft.ACE.OLEDB.12.0;Data Source=C:\Data\book.xlsx;Extended Properties="EXCEL 12.0 XML;HDR=YES";`))
	i := importing(t, "p.dtsx", packageOf(managers(book, file("in.csv", "año n"), file("out.csv", "year n")), arrows("Write>Read"), tasks(
		dataFlow("Write", "In.Out>Sheet.In", strings.Replace(fileSource("In", "in.csv", "año wstr", "n r8"), ">false<", ">true<", 1),
			component("Sheet", "Microsoft.ExcelDestination", "Book", properties("AccessMode=0", "OpenRowset='My sales$'"), input(into("In[año]", "año wstr"), into("In[n]", "n r8")))),
		dataFlow("Read", "Sheet.Out>Write.In",
			component("Sheet", "Microsoft.ExcelSource", "Book", properties("AccessMode=2", "SqlCommand=SELECT DISTINCT año, [n] AS `sum`\nFROM ['My sales$']\nWHERE (año IS NOT NULL) AND ([n] is not null)"),
				output(stored("año wstr length=255"), stored("sum r8"))),
			fileDestination("Write", "out.csv", "Sheet[año]>year", "Sheet[sum]>n")))),
		"in.csv", "a,n\n007,1.5\n,2\nx,\ny,4\nY,4\n")
	i.run()
	i.wantFile("out.csv", "year,n 007,1.5 y,4")
}

func TestFilesAreCopiedThroughAColumn(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(managers(file("in.csv", "from to")), tasks(dataFlow("Load", "In.Out>Read.In Read.Out>Write.In",
		fileSource("In", "in.csv", "from wstr", "to wstr"),
		component("Read", "Microsoft.Inserter", "", "", input(reads("In[from]", "FileDataColumnID=#{Read[content]}")), passing("Out", made("content image"))),
		component("Write", "Microsoft.Extractor", "", "", input(reads("In[to]", "FileDataColumnID=#{Write.in.Read[content]}"), reads("Read[content]", "FileDataColumnID=0")), passing("Out"))))),
		"in.csv", "from,to\na.bin,b.bin\n", "a.bin", "\x00\xff\r\n")
	if err := i.Point(map[string]string{"Read_folder": ".", "Write_folder": "."}); err != nil {
		t.Fatal(err)
	}
	if i.run(); i.Read("b.bin") != "\x00\xff\r\n" {
		t.Errorf("the copy has %q", i.Read("b.bin"))
	}
}

func TestALookupReadsWhatItsEditedQueryDid(t *testing.T) {
	edited := func(query string) imported {
		return importing(t, "p.dtsx", strings.Replace(lookupPackage("1"), `<property name="CacheType">`, tag("property", with("name=SqlCommandParam"), query)+`<property name="CacheType">`, 1),
			"in.csv", "a,b,c\n1,Norway,1\n")
	}
	i := edited("select * from (select * from country where id = 20) [refTable]\nwhere [refTable].[name] = ?")
	i.SQL("shop.db", "CREATE TABLE country (name TEXT, id INTEGER); CREATE TABLE sale (id INTEGER, country INTEGER, amount REAL); INSERT INTO country VALUES ('Norway', 10), ('Norway', 20)")
	i.run()
	i.wantRows("SELECT country FROM sale", "20")
	edited("select * from (select * from [country]) [refTable] where [refTable].[id] = ?").reports(false, "has been edited")
}

func TestABareNullGoesIntoADateColumn(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(managers(database), tasks(dataFlow("Load", "In.Out>Store.In",
		component("In", "Microsoft.OLEDBSource", "DB", properties("AccessMode=2", "SqlCommand=SELECT NULL AS day"), output(stored("day i4"))),
		component("Store", "Microsoft.OLEDBDestination", "DB", properties("AccessMode=0", "OpenRowset=sale"), input(into("In[day]", "day dbTimeStamp")))))))
	i.SQL("shop.db", "CREATE TABLE sale (day DATETIME)")
	i.run()
	i.wantRows("SELECT day IS NULL FROM sale", "1")
}
