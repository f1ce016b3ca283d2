package dtsx_test

import (
	"os/exec"
	"strings"
	"testing"

	"sluice/engine/control"
	"sluice/engine/enginetest/loopback"
)

func TestMailGoesOutWithItsVariablesAndAttachment(t *testing.T) {
	mock := new(loopback.SMTP)
	i := importing(t, "p.dtsx", packageOf(managers(manager("Mail", "SMTP", tag("SmtpConnectionManager", with("ConnectionString=SmtpServer=mail.invalid;UseWindowsAuthentication=False;EnableSsl=False;")))),
		variables(variable("Body", "8", "All loaded")),
		tasks(task("Tell", "Microsoft.SendMailTask", nil, sets("Subject", `"From " + @[System::TaskName]`), data("SendMailTaskData",
			with("SMTPServer={Mail}", "From=etl@example.com", "To=ann@example.com;bob@example.com", "Priority=High", "MessageSourceType=Variable", "MessageSource=User::Body"),
			tag("Attachment", with(`FileName=C:\Data\rejects.csv`)))))), "rejects.csv", "n\n")
	if err := i.Point(map[string]string{"mail_server": mock.Listen(t)}); err != nil {
		t.Fatal(err)
	}
	i.run()
	commands, messages := mock.Heard()
	for _, want := range with("RCPT TO:<ann@example.com>", "RCPT TO:<bob@example.com>", "Subject: From Tell", "All loaded", "rejects.csv") {
		if heard := strings.Join(append(commands, messages...), "\n"); !strings.Contains(heard, want) {
			t.Errorf("the server did not hear %q in\n%s", want, heard)
		}
	}
}

func TestAProgramGetsItsArgumentsAndGivesItsOutput(t *testing.T) {
	program, err := exec.LookPath("printf")
	if err != nil {
		t.Skip("this system has no printf")
	}
	i := withLog(importing(t, "p.dtsx", packageOf(managers(database), variables(variable("N", "3", "7"), variable("Out", "8", "")), arrows("Print>Log"), tasks(logs("Log", "User::Out"),
		task("Print", "Microsoft.ExecuteProcess", nil, sets("Arguments", `"[%s] \"two words\" n=" + (DT_WSTR,9)@N`),
			data("ExecuteProcessData", with(`Executable=C:\Tools\printf.exe`, "StandardOutputVariable=User::Out")))))))
	if err := i.Point(map[string]string{"printf_program": program}); err != nil {
		t.Fatal(err)
	}
	i.run()
	i.wantRows("SELECT * FROM log", "[two words][n=7]")
}

func TestBulkInsertBecomesAStatementThatSkipsNoRow(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(managers(database, manager("File", "FILE", connectsTo(`C:\Data\Ann's.csv`))), tasks(task("Load", "Microsoft.BulkInsertTask", nil,
		data("BulkInsertTaskData", with("DestinationConnectionName={DB}", "DestinationTableName=[dbo].[sale]", "SourceConnectionName={File}", "FieldTerminator=Comma {,}", "RowTerminator={LF}", "FirstRow=2"))))))
	i.reports(true)
	context, _ := i.Folder.Project(string(i.Result.Project.Encode())).Context(nil)
	settings, _ := control.ExecuteSQL.Decode(i.Result.Project.Packages[0].Tasks[0].Settings)
	const want = `BULK INSERT [dbo].[sale] FROM 'C:\Data\Ann''s.csv' WITH (FIELDTERMINATOR = ',', ROWTERMINATOR = '0x0a', CODEPAGE = 'RAW', MAXERRORS = 0, FIRSTROW = 2, CHECK_CONSTRAINTS)`
	if got, err := context.Values.Evaluate(string(settings.(*control.ExecuteSQLSettings).SQLExpression)); err != nil || got.String(0) != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnOptionOfAConnectionMayComeFromAParameter(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(parameter("Trust", "True"), tasks(sql("Ask", "SELECT 1")),
		managers(manager("DB", "OLEDB", connectsTo(""), sets("ConnectionString", `"Provider=MSOLEDBSQL;Data Source=db.invalid;TrustServerCertificate=" + @[$Package::Trust]`)))))
	if i.reports(true); !strings.Contains(string(i.Result.Project.Connections[0].Settings), "trustservercertificate=${Trust}") {
		t.Errorf("the connection has %s", i.Result.Project.Connections[0].Settings)
	}
}

func TestParametersThatAnExpressionHasNoMarkerForAreLeftOut(t *testing.T) {
	i := withLog(importing(t, "p.dtsx", packageOf(managers(database), variables(variable("A", "8", "a"), variable("Values", "8", "", formula(`"VALUES (?)"`)...), variable("Rows", "13", "")), arrows("Log>Ask"), tasks(
		task("Log", "Microsoft.ExecuteSQLTask", nil, sets("SqlStatementSource", `"INSERT INTO log " + @[User::Values]`),
			data("SqlTaskData", with("Connection={DB}"), binding("0", "User::A"), binding("1", "System::TaskName"))),
		task("Ask", "Microsoft.ExecuteSQLTask", nil, data("SqlTaskData", with("Connection={DB}", "SqlStatementSource=INSERT INTO log VALUES ('b'), ('c') RETURNING line", "ResultType=ResultSetType_Rowset"),
			tag("ResultBinding", with("ResultName=0", "DtsVariableName=User::Rows"))))))))
	i.run()
	i.wantRows("SELECT * FROM log", "a b c")
}

func TestAConnectionThatMayBeRetainedKeepsItsTemporaryTables(t *testing.T) {
	retained := manager("DB", "OLEDB", connectsTo("Data Source=db.invalid;Provider=SQLNCLI11.1;"), sets("RetainSameConnection", "1 == 1"))
	importing(t, "p.dtsx", packageOf(managers(retained), tasks(sql("Make", "CREATE TABLE #t (n int)")))).reports(true, "it is now one transaction")
}
