package dtsx_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/flow"
	"sluice/engine/history"
)

func identified(name string, inside ...string) string {
	return task(name, "STOCK:SEQUENCE", with("DTS:DTSID={"+name+"}"), inside...)
}

func handledPackage() string {
	tells := func(event string) string {
		return handler(event, tasks(sql("Note", "INSERT INTO log VALUES ('"+event[2:5]+":' || ? || ?)", binding("0", "System::SourceName"), binding("1", "System::SourceID"))))
	}
	return packageWith(with("DTS:ObjectName=P", "DTS:DTSID={P}"), managers(database), tells("OnPreExecute"), tells("OnPostExecute"), tells("OnError"),
		arrows("Box>Never"), tasks(identified("Never"), identified("Box", tasks(
			task("Bad", "Microsoft.ExecuteSQLTask", with("DTS:DTSID={1}"), data("SqlTaskData", with("Connection={DB}", "SqlStatementSource=SELECT * FROM absent"))),
			task("Off", "STOCK:SEQUENCE", with("DTS:Disabled=True"))))))
}

func TestAContainersHandlersRunAroundEveryTaskInside(t *testing.T) {
	i := withLog(importing(t, "p.dtsx", handledPackage()))
	i.reports(true)
	if report := i.Run(i.local(), engine.Options{}); report.Status != flow.Failed {
		t.Errorf("it ended as %s", report.Status)
	}
	i.wantRows("SELECT * FROM log", "Pre:P{P} Pre:Box{Box} Pre:Bad{1} Pos:Bad{1} Pos:Box{Box} Pos:P{P} Err:Bad{1}")
}

func loggedTo(class, target, filter string) string {
	return group("DTS:LogProviders", tag("DTS:LogProvider", with("DTS:ConfigString="+target, "DTS:CreationName=Microsoft.LogProvider"+class, "DTS:DTSID={L}", "DTS:ObjectName=Log"))) +
		tag("DTS:LoggingOptions", with("DTS:FilterKind=0", "DTS:LoggingMode=1"), tag("DTS:Property", with("DTS:Name=EventFilter"), filter),
			group("DTS:SelectedLogProviders", tag("DTS:SelectedLogProvider", with("DTS:InstanceID={L}"))))
}

func TestTheLogReachesItsTableAfterARollback(t *testing.T) {
	i := withLog(importing(t, "p.dtsx", packageWith(with("DTS:TransactionOption=2"), managers(database), loggedTo("SQLServer", "DB", "2,7,OnError,10,OnProgress"),
		arrows("Good>Bad", "Bad>Never"), tasks(logs("Good", "System::TaskName"), sql("Bad", "SELECT * FROM absent"), identified("Never")))))
	i.reports(true, "no OnProgress events")
	i.Run(i.local(), engine.Options{})
	i.wantRows("SELECT * FROM log", "")
	i.wantRows("SELECT event, source, datacode FROM sysssislog", "PackageStart|p|0 OnError|Bad|1 PackageEnd|p|1")
	importing(t, "p.dtsx", packageOf(loggedTo("EventLog", "", ""))).reports(false, `the log provider "Log" was dropped`)
}

func TestTheLogFileGrowsAndHoldsNoSecret(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(managers(manager("File", "FILE", connectsTo(`C:\Logs\p.log`))), loggedTo("TextFile", "File", "1,13,OnInformation"),
		parameter("Password", ""), variables(variable("V", "8", "")), arrows("Set>Never;DTS:Value=1"),
		tasks(task("Set", "Microsoft.ExpressionTask", nil, data("ExpressionTask", with("Expression=@V = @[$Package::Password]"))), identified("Never"))))
	document := i.local()
	document.Arguments = map[string]string{"Password": "hunter2"}
	t.Setenv("SLUICE_HISTORY", t.TempDir())
	for range 2 {
		run, err := history.Default().Start(t.Context(), document, engine.Options{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		run.Finish()
	}
	records, err := csv.NewReader(strings.NewReader(i.Read("p.log"))).ReadAll()
	var got string
	for _, record := range records {
		got += record[0] + ":" + record[9] + "|"
	}
	if want := "event:message|" + strings.Repeat("PackageStart:|OnInformation:set V to (secret)|PackageEnd:|", 2); err != nil || got != want {
		t.Errorf("the log has %s, %v", got, err)
	}
}

func TestAChildSeesItsParentsVariables(t *testing.T) {
	call := task("Call", "Microsoft.ExecutePackageTask", nil, data("ExecutePackageTask", nil, group("PackageName", "Child.dtsx")))
	parent := packageOf(variables(variable("Batch", "3", "0", formula("40 + 2")...), variable("Region", "8", "north")), tasks(call))
	configured := group("DTS:Configurations", tag("DTS:Configuration", with("DTS:ConfigurationString=Region", `DTS:ConfigurationVariable=\Package.Variables[User::Own].Properties[Value]`)))
	i := withLog(importing(t, "Parent.dtsx", parent, "Child.dtsx", packageWith(with("DTS:EnableConfig=True"), managers(database), configured, variables(variable("Own", "8", "saved")),
		tasks(sql("Log", "INSERT INTO log VALUES (? || ?)", binding("0", "User::Own"), binding("1", "User::Batch"))))))
	i.run()
	i.wantRows("SELECT * FROM log", "north42")
	i = importing(t, "Parent.dtsx", parent, "Child.dtsx", packageOf(tasks(task("Set", "Microsoft.ExpressionTask", nil, data("ExpressionTask", with(`Expression=@[User::Region] = "x"`))))))
	if i.reports(true, "it sets its parent's variable User::Region"); i.Report.Packages[1].Converted {
		t.Error("the child counts as converted")
	}
}

func TestAnExpressionTaskNeedSetNothingAndADateMayBeATimeAlone(t *testing.T) {
	i := withLog(importing(t, "p.dtsx", packageOf(managers(database), variables(variable("Since", "7", "12:00:00 AM"), variable("Year", "3", "0", formula("YEAR(@Since)")...)), arrows("Anchor>Log"),
		tasks(task("Anchor", "Microsoft.ExpressionTask", nil, data("ExpressionTask", with("Expression=@Year == 1"))), logs("Log", "User::Year")))))
	i.run()
	i.wantRows("SELECT * FROM log", "1899")
}
