package dtsx_test

import (
	"strings"
	"testing"

	"sluice/project"
)

func runs(program, arguments string, more ...string) string {
	return tasks(task("Run", "Microsoft.ExecuteProcess", nil, append(more, data("ExecuteProcessData", with("Executable="+program, "Arguments="+arguments)))...))
}

// Each password must be gone, and the report must say so, as the package no longer works without it.
func TestAPasswordIsFollowedToWhereItIsWritten(t *testing.T) {
	word := variable("Word", "8", "hunter2")
	loggingIn := func(property, expression string) string {
		return managers(manager("DB", "OLEDB", connectsTo("Provider=SQLNCLI11;Data Source=db.invalid;User ID=x;"), sets(property, expression)))
	}
	uses := func(name string) string { return managers(database) + tasks(logs("Log", name)) }
	for name, inside := range map[string]string{
		"ahead of the last pair":  variables(variable("Login", "8", "pwd=hunter2;dsn=ora")) + uses("User::Login"),
		"in a URL":                variables(variable("Page", "8", "ftp://me:hunter2@ftp.invalid")) + uses("User::Page"),
		"chosen by a condition":   variables(variable("Live", "11", "0"), variable("Password", "8", "", formula(`@Live ? "hunter2" : "other"`)...)) + uses("User::Password"),
		"behind two variables":    variables(word, variable("Given", "8", "", formula("@Word")...)) + loggingIn("Password", "@[User::Given]"),
		"behind a named one":      variables(word, variable("Password", "8", "", formula("TRIM(@Word)")...)) + uses("User::Password"),
		"joined in quotes":        variables(word) + loggingIn("ConnectionString", `"Provider=SQLNCLI11;Data Source=db.invalid;User ID=x;Password='" + @[User::Word] + "'"`),
		"joined in double quotes": variables(word) + loggingIn("ConnectionString", `"Provider=SQLNCLI11;Data Source=db.invalid;User ID=x;Password=\"" + @[User::Word] + "\""`),
		"with odd quotes":         variables(variable("Login", "8", `dsn=a;pwd='x"hunter2';`), variable("Other", "8", `dsn=a;pwd={x" hunter2};`), variable("Third", "8", `dsn=a;pwd='hunter2`)) + uses("User::Login"),
		"joined through a cast":   variables(word) + loggingIn("ConnectionString", `"Provider=SQLNCLI11;Data Source=db.invalid;User ID=x;Password=" + (DT_WSTR, 50) @[User::Word]`),
		"set by a task": variables(variable("Password", "8", "")) +
			tasks(task("Set", "Microsoft.ExpressionTask", nil, data("ExpressionTask", with(`Expression=@[User::Password] = "hunter2"`)))),
		"in a loop's items": variables(variable("Password", "8", "")) + tasks(foreach("Logins", "ForEachItemEnumerator",
			data("FEIEItems", nil, tag("FEIEItem", nil, tag("FEIEItemValue", with("Value=hunter2")))), takes("0", "User::Password"))),
		"joined to a flag":        variables(word) + runs("sqlcmd.exe", "", sets("Arguments", `"-U me -P " + @[User::Word]`)),
		"in a variable's flags":   variables(variable("Line", "8", "-S db -U me -P hunter2")) + runs("sqlcmd.exe", "", sets("Arguments", "@[User::Line]")),
		"in a shell's command":    runs("cmd.exe", `/c "sqlcmd -U me -P hunter2 -i a.sql"`),
		"in a cmdlet":             runs("powershell.exe", `-Command "Invoke-Sqlcmd -Username me -Password hunter2"`),
		"in a URL of a program":   runs("curl.exe", "-O ftp://me:hunter2@ftp.invalid/a.csv"),
		"in a command in SQL":     managers(database) + tasks(sql("Dump", "EXEC xp_cmdshell 'bcp sale out a.txt -c -Ume -Phunter2'")),
		"in a mail":               managers(manager("Mail", "SMTP", connectsTo("SmtpServer=mail.invalid;"))) + tasks(task("Tell", "Microsoft.SendMailTask", nil, data("SendMailTaskData", with("SMTPServer={Mail}", "From=a@example.com", "To=b@example.com", "MessageSource=See ftp://me:hunter2@ftp.invalid")))),
		"in a program that stays": runs("7z.exe", "", sets("Arguments", `"a -phunter2 out.7z"`), sets("RequireFullFileName", "TRUE")),
	} {
		i := importing(t, "p.dtsx", packageOf(inside))
		if text := string(i.Result.Project.Encode()) + string(project.Compact(i.Report)); strings.Contains(text, "hunter2") {
			t.Errorf("a password %s was carried over:\n%s", name, text)
		} else if !strings.Contains(i.problems(), "password") && i.Report.Packages[0].Converted {
			t.Errorf("a password %s was dropped in silence:\n%s", name, i.problems())
		}
	}
}

func TestAPasswordInAnArgumentComesFromAParameter(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(runs("curl.exe", "-O ftp://me:hunter2@ftp.invalid/a.csv")))
	if got := string(i.Result.Project.Packages[0].Tasks[0].Settings); !strings.Contains(got, `["-O","ftp://me:${Run_password}@ftp.invalid/a.csv"]`) {
		t.Errorf("the task has %s", got)
	}
}

func TestWhatAParentGivesAsAPasswordIsOne(t *testing.T) {
	call := task("Call", "Microsoft.ExecutePackageTask", nil, data("ExecutePackageTask", nil, group("PackageName", "c.dtsx"),
		group("ParameterAssignment", group("ParameterName", "Key"), group("BindedVariableOrParameterName", "User::Word"))))
	i := importing(t, "p.dtsx", packageOf(variables(variable("Word", "8", "hunter2")), tasks(call)), "c.dtsx", packageOf(parameter("Key", "", "DTS:Sensitive=True")))
	if i.reports(true, "the parameter Word has no value"); strings.Contains(string(i.Result.Project.Encode()), "hunter2") {
		t.Errorf("the project is %s", i.Result.Project.Encode())
	}
}

func TestWhatOnlyChoosesOrSurroundsAPasswordStays(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(variables(variable("Stage", "8", "live"), variable("Who", "8", "Ann"), variable("Word", "8", "hunter2"),
		variable("Password", "8", "", formula(`@Stage == "test" ? "" : @Word`)...), variable("PasswordNotice", "8", "", formula(`"Dear " + @Who`)...)),
		runs("powershell.exe", "-User me -Path here")))
	text := string(i.Result.Project.Encode())
	for _, want := range with(`"live"`, `"Ann"`, "test", "Dear ", `"-Path"`, `"here"`) {
		if !strings.Contains(text, want) || strings.Contains(text, "hunter2") {
			t.Fatalf("want %s and no password in %s", want, text)
		}
	}
}
