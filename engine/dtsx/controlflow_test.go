package dtsx_test

import (
	"html"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/flow"
	"sluice/project"
)

func logs(name, value string) string {
	return sql(name, "INSERT INTO log VALUES (?)", binding("0", value))
}

func foreach(name, class, settings string, inside ...string) string {
	return task(name, "STOCK:FOREACHLOOP", nil, tag("DTS:ForEachEnumerator", with("DTS:CreationName=Microsoft."+class), settings), strings.Join(inside, ""))
}

func takes(index, name string) string {
	return group("DTS:ForEachVariableMappings", tag("DTS:ForEachVariableMapping", with("DTS:ValueIndex="+index, "DTS:VariableName="+name)))
}

func formula(text string) []string {
	return with("DTS:EvaluateAsExpression=True", "DTS:Expression="+text)
}

func withLog(i imported) imported {
	i.SQL("shop.db", "CREATE TABLE log (line)")
	return i
}

func TestALoopOverWindowsPathsRunsOnLocalOnes(t *testing.T) {
	i := withLog(importing(t, "p.dtsx", packageOf(
		managers(database, file("any.csv", "n", sets("ConnectionString", "@[User::Path]")), manager("Done", "FILE", connectsTo(`\\nas.invalid\share\Done`))),
		variables(variable("Inbox", "8", `D:\ETL\Inbox\`), variable("Path", "8", `D:\ETL\Inbox\a.csv`), variable("Rows", "3", "0"),
			variable("Line", "8", "", formula(`TOKEN(@Path, "\\", TOKENCOUNT(@Path, "\\")) + ":" + (DT_WSTR,9)@[User::Rows]`)...)),
		tasks(foreach("Each", "ForEachFileEnumerator", sets("Directory", "@[User::Inbox]")+data("ForEachFileEnumeratorProperties", nil, tag("FEFEProperty", with("FileSpec=*.csv"))),
			takes("0", "User::Path"), arrows("Count>Log;DTS:EvalOp=3;DTS:Expression=@Rows > 0", "Count>Move"), tasks(
				dataFlow("Count", "In.Out>Rows.In", fileSource("In", "any.csv", "n i4"), component("Rows", "Microsoft.RowCount", "", properties("VariableName=User::Rows"), input(), passing("Out"))),
				logs("Log", "User::Line"),
				task("Move", "Microsoft.FileSystemTask", nil, data("FileSystemData",
					with("TaskOperationType=MoveFile", "TaskSourcePath=User::Path", "TaskIsSourceVariable=True", "TaskDestinationPath={Done}"))))))),
		"inbox/a.csv", "n\n1\n2\n", "inbox/B.CSV", "n\n3\n", "inbox/empty.csv", "n\n"))
	i.run()
	i.wantRows("SELECT * FROM log", "B.CSV:1 a.csv:2")
	if i.Read("Done/empty.csv") != "n\n" {
		t.Error("the file was not moved")
	}
}

func TestNamesThatRepeatInScopesStayApart(t *testing.T) {
	box := func(name, value string) string {
		return task(name, "STOCK:SEQUENCE", nil, variables(variable("V", "8", value)), tasks(logs("Log", "User::V")))
	}
	i := withLog(importing(t, "p.dtsx", packageOf(managers(database), variables(variable("V", "8", "outer"), variable("i", "3", "0")), arrows("A>B", "B>Count", "Count>Log"), tasks(
		box("A", "a"), box("B", "b"), logs("Log", "User::V"),
		task("Count", "STOCK:FORLOOP", with("DTS:InitExpression=@i = 1", "DTS:EvalExpression=@i < 3", "DTS:AssignExpression=@i = @i + 1"), tasks(logs("Log", "User::i")))))))
	i.run()
	i.wantRows("SELECT * FROM log", "a b 1 2 outer")
}

func TestSQLKeepsItsParametersResultsAndRowsets(t *testing.T) {
	result := func(name, variable string) string {
		return tag("ResultBinding", with("ResultName="+name, "DtsVariableName="+variable))
	}
	ado := manager("ADO", "ADO.NET:System.Data.SqlClient.SqlConnection, System.Data", connectsTo("Data Source=db.invalid;Initial Catalog=Shop;Integrated Security=True;"))
	i := withLog(importing(t, "p.dtsx", packageOf(managers(database, ado), variables(variable("A", "8", "a"), variable("B", "8", "b"), variable("Set", "13", "")),
		arrows("Ask>Order", "Order>Named", "Named>Fill", "Fill>Each"), tasks(
			sql("Ask", "SELECT 0, 'first' UNION ALL SELECT 0, 'second'", result("1", "User::B")),
			sql("Order", "INSERT INTO log VALUES (? || '?' || ?)", binding("1", "User::B"), binding("0", "User::A")),
			task("Named", "Microsoft.ExecuteSQLTask", nil, data("SqlTaskData", with("Connection={ADO}", "SqlStatementSource=INSERT INTO log VALUES (@x || '@x' || @x)"), binding("@x", "User::A"))),
			task("Fill", "Microsoft.ExecuteSQLTask", nil, data("SqlTaskData", with("Connection={DB}", "SqlStatementSource=SELECT 1 UNION ALL SELECT 2", "ResultType=ResultSetType_Rowset"), result("0", "User::Set"))),
			foreach("Each", "ForEachADOEnumerator", data("FEEADO", with("VarName=User::Set")), takes("0", "User::A"), tasks(logs("Log", "User::A")))))))
	i.run()
	i.wantRows("SELECT * FROM log", "a?first a@xa 1 2")
}

func handler(event string, inside ...string) string {
	return group("DTS:EventHandlers", tag("DTS:EventHandler", with("DTS:EventName="+event), inside...))
}

func TestFailuresAreHandledAndPutUpWith(t *testing.T) {
	failing := func(attributes []string, inside ...string) string {
		return task("Bad", "Microsoft.ExecuteSQLTask", attributes, append(inside, data("SqlTaskData", with("Connection={DB}", "SqlStatementSource=SELECT * FROM absent")))...)
	}
	note, after := tasks(logs("Note", "System::SourceName")), logs("After", "System::TaskName")
	for _, c := range []struct {
		own, inside []string
		status      flow.State
		rows        string
	}{
		{nil, with(tasks(failing(nil, handler("OnError", note)), after)), flow.Failed, "Bad"},
		{nil, with(tasks(failing(nil), after), handler("OnError", note)), flow.Failed, "Bad"},
		{nil, with(tasks(failing(with("DTS:MaxErrorCount=0")), after)), flow.Failed, "After"},
		{with("DTS:MaxErrorCount=0"), with(tasks(failing(nil), after)), flow.Done, ""},
		{with("DTS:MaxErrorCount=0"), with(tasks(failing(with("DTS:FailPackageOnFailure=True")), after)), flow.Failed, ""},
		{nil, with(tasks(failing(with("DTS:Disabled=True")), after)), flow.Done, "After"},
		{nil, with(tasks(failing(nil, sets("Disable", "1 == 1")), after)), flow.Done, "After"},
		{nil, with(tasks(failing(nil, handler("OnPreExecute", tasks(logs("Before", "System::TaskName")))), after)), flow.Failed, "Before"},
	} {
		i := withLog(importing(t, "p.dtsx", packageWith(c.own, append(c.inside, managers(database), arrows("Bad>After"))...)))
		i.reports(true)
		if report := i.Run(i.local(), engine.Options{}); report.Status != c.status {
			t.Errorf("%s ended as %s", i.Result.Project.Encode(), report.Status)
		}
		i.wantRows("SELECT * FROM log", c.rows)
	}
}

const projectParameters = `<SSIS:Parameters xmlns:SSIS="www.microsoft.com/SqlServer/SSIS"><SSIS:Parameter SSIS:Name="Year"><SSIS:Properties>
<SSIS:Property SSIS:Name="Value">2026</SSIS:Property><SSIS:Property SSIS:Name="DataType">9</SSIS:Property></SSIS:Properties></SSIS:Parameter></SSIS:Parameters>`

func parameter(name, value string, more ...string) string {
	return group("DTS:PackageParameters", tag("DTS:PackageParameter", append(more, "DTS:DataType=8", "DTS:ObjectName="+name), tag("DTS:Property", with("DTS:Name=ParameterValue"), value)))
}

// family is the files of a project in which a parent passes its parameter to a child.
func family() []string {
	call := task("Call", "Microsoft.ExecutePackageTask", nil, data("ExecutePackageTask", nil, group("PackageName", "the child.dtsx"),
		group("ParameterAssignment", group("ParameterName", "Given"), group("BindedVariableOrParameterName", "$Project::Year"))))
	return with("Parent.dtsx", packageOf(tasks(call)), "The Child.dtsx", packageOf(parameter("Given", "default"), tasks(logs("Log", "$Package::Given"))),
		"DB.conmgr", database, "Project.params", projectParameters)
}

func TestAPackageBringsItsChildrenAndItsProjectsFiles(t *testing.T) {
	i := withLog(importing(t, family()...))
	i.run()
	i.wantRows("SELECT * FROM log", "2026")
}

func TestAConfigurationFileGivesParameters(t *testing.T) {
	configured := packageWith(with("DTS:EnableConfig=True"), managers(database), variables(variable("V", "8", "saved")), tasks(logs("Log", "User::V")),
		group("DTS:Configurations", tag("DTS:Configuration", with(`DTS:ConfigurationString=C:\Config\Prod.dtsConfig`, "DTS:ConfigurationType=1"))))
	importing(t, "p.dtsx", configured).reports(false, "put Prod.dtsConfig beside the package")
	i := withLog(importing(t, "p.dtsx", configured, "prod.dtsconfig", group("DTSConfiguration",
		tag("Configuration", with(`Path=\Package.Variables[User::V].Properties[Value]`), group("ConfiguredValue", "configured")))))
	i.run()
	i.wantRows("SELECT * FROM log", "configured")
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	for inside, want := range map[string]string{
		tasks(task("Get", "Microsoft.FtpTask", nil)):                                                       "Get: it stays a placeholder (Ftp Task)",
		tasks(task("Old", "Microsoft.ScriptTask", with("DTS:Disabled=True"))):                              "Old: it stays a placeholder (Script Task)",
		managers(manager("Ora", "OLEDB", connectsTo("Data Source=x;Provider=OraOLEDB.Oracle.1;"))):         "no driver for OraOLEDB",
		handler("OnWarning", tasks(task("Box", "STOCK:SEQUENCE", nil))):                                    `disabled Sequence "OnWarning tasks"`,
		tasks(foreach("Each", "ForEachNodeListEnumerator", "", tasks(task("Box", "STOCK:SEQUENCE", nil)))): "Each loop: it stays a placeholder",
		tasks(task("Box", "STOCK:SEQUENCE", nil, sets("IsolationLevel", "1"))):                             "an expression sets its property IsolationLevel",
		variables(variable("V", "3", "0", formula(`@[User::Absent] + 1`)...)):                              "User::Absent, which the package does not declare",
	} {
		importing(t, "p.dtsx", packageOf(inside)).reports(false, want)
	}
	importing(t, "p.dtsx", packageWith(with("DTS:SaveCheckpoints=True"))).reports(false, "checkpoints were dropped")
}

func TestCardsKeepTheirOrderWithoutOverlapAndAnnotationsBecomeNotes(t *testing.T) {
	node := func(id, at string) string { return tag("NodeLayout", with("Id="+id, "TopLeft="+at, "Size=100,42")) }
	layout := group("Objects", node("A", "10,100"), node("B", "115,104"), node("C", "10,150"),
		tag("AnnotationLayout", with("Text=Run at night", "ParentId=Package", "TopLeft=10,NaN", "Size=200,30")))
	box := func(name string) string { return task(name, "STOCK:SEQUENCE", nil) }
	pkg := importing(t, "p.dtsx", packageOf(tasks(box("C"), box("B"), box("A")), group("DTS:DesignTimeProperties", html.EscapeString(layout)))).Result.Project.Packages[0]
	a, b, c := pkg.Layout["A"], pkg.Layout["B"], pkg.Layout["C"]
	if a.Y != b.Y || b.X < a.X+216 || c.X != a.X || c.Y < a.Y+100 {
		t.Errorf("the layout is %v", pkg.Layout)
	}
	if note := append(pkg.Notes, project.Note{})[0]; note.Text != "Run at night" || note.Y+note.Height > a.Y {
		t.Errorf("the notes are %v", pkg.Notes)
	}
}

func TestATaskThatRequiresATransactionHasOne(t *testing.T) {
	call := task("Call", "Microsoft.ExecutePackageTask", with("DTS:TransactionOption=2"), data("ExecutePackageTask", nil, group("PackageName", "c.dtsx")))
	i := withLog(importing(t, "p.dtsx", packageOf(tasks(call)),
		"c.dtsx", packageOf(managers(database), arrows("Log>Bad"), tasks(logs("Log", "System::TaskName"), sql("Bad", "SELECT * FROM absent")))))
	i.reports(true)
	if report := i.Run(i.local(), engine.Options{}); report.Status != flow.Failed {
		t.Errorf("it ended as %s", report.Status)
	}
	i.wantRows("SELECT * FROM log", "")
}

func TestADisabledPackageRunsNothing(t *testing.T) {
	i := withLog(importing(t, "p.dtsx", packageWith(with("DTS:Disabled=True"), managers(database), tasks(logs("Log", "System::TaskName")))))
	i.run()
	i.wantRows("SELECT * FROM log", "")
}

func TestAConfigurationSetsTheVariableInTheScopeThatItNames(t *testing.T) {
	i := withLog(importing(t, "p.dtsx", packageWith(with("DTS:EnableConfig=True"), managers(database), variables(variable("V", "8", "outer")), arrows("Box>Log"),
		group("DTS:Configurations", tag("DTS:Configuration", with("DTS:ConfigurationType=1", `DTS:ConfigurationString=C:\p.dtsConfig`))),
		tasks(task("Box", "STOCK:SEQUENCE", nil, variables(variable("V", "8", "inner")), tasks(logs("Log", "User::V"))), logs("Log", "User::V"))),
		"p.dtsConfig", group("DTSConfiguration", tag("Configuration", with(`Path=\Package\Box.Variables[User::V].Properties[Value]`), group("ConfiguredValue", "given")))))
	i.run()
	i.wantRows("SELECT * FROM log", "given outer")
}
