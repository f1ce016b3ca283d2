package dtsx_test

import (
	"strings"
	"testing"
)

func TestFieldsKeepTheirSpacesAndEmptyText(t *testing.T) {
	const rows = "a,b\r\n x , y \r\n z ,\r\n"
	i := importing(t, "p.dtsx", packageOf(managers(file("in.csv", "a b"), file("out.csv", "a b")), tasks(dataFlow("Load", "In.Out>Write.In",
		fileSource("In", "in.csv", "a str length=9", "b text"), fileDestination("Write", "out.csv", "In[a]>a", "In[b]>b")))),
		"in.csv", strings.Replace(rows, "a,b", " a , b ", 1))
	if i.run(); i.Read("out.csv") != rows {
		t.Errorf("out.csv has %q", i.Read("out.csv"))
	}
}

// The file's own locale counts only for the columns that its source converts.
func TestTextIsReadByTheLocaleOfWhatConvertsIt(t *testing.T) {
	const american, german = "1033", "1031"
	for _, c := range []struct{ file, pkg, onError, row, want string }{
		{german, german, "FailComponent", "1.234|04.05.2026", "1234|2026-05-04|1234"},
		{german, german, "RedirectRow", "1.234|04.05.2026", "1234|2026-05-04|1234"},
		{german, german, "IgnoreFailure", "1,5|04.05.2026", "1.5|2026-05-04|1.5"},
		{german, american, "FailComponent", "1.234|04/05/2026", "1.234|2026-04-05|1.234"},
		{american, american, "RedirectRow", "1,234|04/05/2026", "1234|2026-04-05|1234"},
	} {
		t.Run(c.file+" "+c.pkg+" "+c.onError, func(t *testing.T) {
			in := strings.NewReplacer("_x002C_", "|", "DTS:Format", `DTS:LocaleID="`+c.file+`" DTS:Format`).Replace(file("in.csv", "n day"))
			text := packageOf(managers(database, in, file("bad.csv", "n day")), tasks(dataFlow("Load", "In.Out>Convert.In Convert.Out>Store.In Store.Error>Bad.In",
				fileSource("In", "in.csv", "n str length=9", "day text"),
				component("Convert", "Microsoft.DataConvert", "", "", input(), passing("Out", made("m r8", "SourceInputColumnLineageID=#{In[n]}"))),
				component("Store", "Microsoft.OLEDBDestination", "DB", properties("OpenRowset=sale"),
					port("input", "In", with("errorRowDisposition="+c.onError), into("In[n]", "n r8"), into("In[day]", "day dbDate"), into("Convert[m]", "m r8")), errorOutput()),
				fileDestination("Bad", "bad.csv", "In[n]>n", "In[day]>day"))))
			bad := ""
			if c.onError != "FailComponent" {
				bad = "1|never\n"
			}
			i := importing(t, "p.dtsx", strings.Replace(text, `LocaleID="1033"`, `LocaleID="`+c.pkg+`"`, 1), "in.csv", "n|day\n"+c.row+"\n"+bad)
			i.SQL("shop.db", "CREATE TABLE sale (n REAL, day DATE, m REAL)")
			i.run()
			i.wantRows("SELECT n, day || '', m FROM sale", c.want)
			if c.onError == "RedirectRow" {
				i.wantFile("bad.csv", "n,day 1,never")
			}
		})
	}
}

func TestAPathMayHaveAPartThatIsEmptyOrSetLater(t *testing.T) {
	for _, path := range with(`@Root + @Empty + "\\in.csv"`, `@Root + "\\" + @Empty + "in.csv"`, `@Later + "\\in.csv"`) {
		t.Run(path, func(t *testing.T) {
			i := importing(t, "p.dtsx", packageOf(managers(file("in.csv", "a", sets("ConnectionString", path)), file("out.csv", "a")),
				variables(variable("Root", "8", `D:\Inbox`), variable("Empty", "8", ""), variable("Later", "8", "")), arrows("Set>Load"), tasks(
					task("Set", "Microsoft.ExpressionTask", nil, data("ExpressionTask", with("Expression=@Later = @Root"))),
					dataFlow("Load", "In.Out>Write.In", fileSource("In", "in.csv", "a i4"), fileDestination("Write", "out.csv", "In[a]>a")))), "inbox/in.csv", "a\n1\n")
			i.run()
			i.wantFile("out.csv", "a 1")
		})
	}
}
