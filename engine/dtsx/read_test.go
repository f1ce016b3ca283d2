package dtsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sluice/engine/dtsx"
	"sluice/project"
)

func archive(t testing.TB, files ...string) string {
	var zipped bytes.Buffer
	writer := zip.NewWriter(&zipped)
	for pair := range slices.Chunk(files, 2) {
		entry, err := writer.Create(pair[0])
		if err == nil {
			_, err = io.WriteString(entry, pair[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return zipped.String()
}

func outcomes(result *dtsx.Result) string {
	var list []string
	for _, pkg := range result.Report.Packages {
		list = append(list, fmt.Sprint(pkg.File, " ", pkg.Converted))
	}
	return strings.Join(list, ", ")
}

func TestEveryFormOfAProjectGivesItsPackages(t *testing.T) {
	const both = "Parent.dtsx true, The Child.dtsx true"
	listed := `<Project><SSIS:Package SSIS:Name="Parent.dtsx"/><SSIS:Package SSIS:Name="..\..\Gone.dtsx"/></Project>`
	if got := outcomes(importing(t, append(with("p.dtproj", listed), family()...)...).Result); got != "Parent.dtsx true, Gone.dtsx false, The Child.dtsx true" {
		t.Errorf("the .dtproj gave %s", got)
	}
	zipped := family()
	zipped[0], zipped[2] = "../../Parent.dtsx", "The%20Child.dtsx"
	i := importing(t, "p.ispac", archive(t, zipped...))
	if got := outcomes(i.Result); got != both || len(i.Files()) != 1 || i.Result.Project.Entry != "Parent" {
		t.Errorf("the .ispac gave %s", got)
	}
	result, err := dtsx.Import(t.Context(), importing(t, append(family(), "obj/Development/Parent.dtsx", "a copy")...).Root)
	if err != nil || outcomes(result) != both {
		t.Errorf("the folder gave %s, %v", outcomes(result), err)
	}
}

func TestWhatCannotBeReadIsRefusedWithTheReason(t *testing.T) {
	for content, want := range map[string]string{
		"":                 "it holds no XML",
		packageOf()[:90]:   "it is not sound XML",
		"<html/>":          "it is not an SSIS package",
		"<EncryptedData/>": "set ProtectionLevel to DontSaveSensitive",
		strings.Replace(packageOf(), ">8<", ">3<", 1):             "Package Upgrade Wizard",
		strings.Repeat("<a>", 5000):                               "nests them more than 200 deep",
		`<!DOCTYPE a [<!ENTITY e "aaaaaaaaaa">]><a>&e;&e;&e;</a>`: "it is not sound XML",
	} {
		importing(t, "p.dtsx", content).reports(false, want)
	}
	bomb := archive(t, "p.dtsx", "<a>"+strings.Repeat(" ", 65<<20))
	importing(t, "p.ispac", bomb).reports(false, "it is larger than 64 MiB")
}

func TestNoPasswordIsCarriedOver(t *testing.T) {
	login := "Data Source=db.invalid;User ID=loader;Password=hunter2;Provider=SQLOLEDB.1;"
	i := importing(t, "p.dtsx", packageOf(
		parameter("Key", "hunter2", "DTS:Sensitive=True"),
		managers(manager("DB", "OLEDB", tag("DTS:ConnectionManager", with("DTS:ConnectionString="+login), tag("DTS:Password", with("Sensitive=1"), "hunter2")), sets("Password", "@[User::Word]")),
			manager("Built", "OLEDB", connectsTo(""), sets("ConnectionString", `"Provider=SQLNCLI11;Data Source=" + @Host + ";User ID=x;Password=" + @Tail`)),
			manager("Ora", "ODBC", connectsTo(`Dsn=ora;uid=x;pwd={hunter2;hunter2};`)),
			manager("Site", "FTP", tag("DTS:FtpConnection", with("DTS:ServerPassword=hunter2", "DTS:ConnectionString=ftp://me:hunter2@ftp.invalid")))),
		variables(variable("Word", "8", "hunter2"), variable("Tail", "8", "hunter2"), variable("Host", "8", "db.invalid"), variable("DbPwd", "8", "hunter2"), variable("Whole", "8", login),
			variable("Page", "8", "https://site.invalid/get?login=me&password=hunter2&access_token=hunter2")),
		tasks(sql("Login", "CREATE LOGIN x WITH PASSWORD = N'hunter2'"), sql("Plain", "UPDATE users SET password = hashed"),
			task("Zip", "Microsoft.ExecuteProcess", nil, data("ExecuteProcessData", with(`Executable=C:\7z.exe`, `Arguments=a -phunter2 "C:\My Data\out.7z" -P hunter2`))))))
	text := string(i.Result.Project.Encode()) + string(project.Compact(i.Report))
	if strings.Contains(text, "hunter2") || !strings.Contains(text, "SET password = hashed") || !strings.Contains(text, `"default": "C:\\My Data\\out.7z"`) {
		t.Errorf("the result is %s", text)
	}
}

func TestPointingAServerAtALocalLogin(t *testing.T) {
	i := importing(t, "p.dtsx", packageOf(managers(database)))
	if err := i.Point(map[string]string{"server": "localhost,1444", "user": "me"}); err != nil {
		t.Fatal(err)
	}
	context, _ := i.Folder.Project(string(i.Result.Project.Encode())).Context(nil)
	connection, problems := context.Resolve(i.Result.Project.Connections[0])
	if problems != nil || !strings.Contains(connection.Summary(), "localhost") || !strings.Contains(connection.Summary(), "Shop") {
		t.Errorf("got %v, %v", connection, problems)
	}
	if err := i.Point(map[string]string{"sever": "x"}); err == nil || !strings.Contains(err.Error(), `"server"`) {
		t.Errorf("got %v", err)
	}
}

// Whatever is imported must give a project that can be saved and read again.
func FuzzImport(f *testing.F) {
	for _, seed := range append(with(lookupPackage("0"), lookupPackage("1"), scriptedPackage(), handledPackage(), pivotPackage("true")), family()...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := filepath.Join(t.TempDir(), "p.dtsx")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		result, err := dtsx.Import(t.Context(), path)
		if err == nil {
			_, err = project.Parse(result.Project.Encode())
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
