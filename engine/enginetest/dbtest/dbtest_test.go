package dbtest

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestEachTestFindsItsDatabaseEmpty(t *testing.T) {
	for kind, open := range map[string]func(testing.TB) *Database{KindPostgres: Postgres, KindSQLServer: SQLServer} {
		for range 2 {
			t.Run(kind, func(t *testing.T) {
				d := open(t)
				d.SQL("CREATE SCHEMA s")
				d.SQL("CREATE TABLE s.a (k int PRIMARY KEY); CREATE TABLE b (k int REFERENCES s.a (k), v varchar(5))")
				d.SQL("CREATE VIEW c AS SELECT v FROM b")
				if got := d.SQL("INSERT INTO b VALUES (NULL, ''); SELECT k, v, 1 FROM b"); got != "NULL||1\n" {
					t.Errorf("got %q", got)
				}
			})
		}
	}
}

func TestTheProxyCountsAndBreaks(t *testing.T) {
	d := Postgres(t)
	d.SQL("CREATE TABLE t (k int)")
	proxy := d.Proxy()
	through := &postgresServer{cluster: cluster{address: proxy.address().Host}, password: d.Password()}
	connect := func() Session {
		session, err := through.connect(postgresLogin, d.address().Path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(session.Close)
		return session
	}
	session, before := connect(), proxy.RoundTrips()
	proxy.SwallowCommit()
	if _, err := session.Run(t.Context(), "BEGIN; INSERT INTO t VALUES (1)"); err != nil || proxy.RoundTrips() != before+1 {
		t.Fatalf("%d round trips, and %v", proxy.RoundTrips()-before, err)
	}
	if _, err := session.Run(t.Context(), "COMMIT"); err == nil {
		t.Error("the commit was answered")
	}
	session = connect()
	proxy.CutAfter(10)
	if _, err := session.Run(t.Context(), "INSERT INTO t VALUES (2)"); err == nil || d.SQL("SELECT k FROM t") != "1\n" {
		t.Errorf("after %v the table has %q", err, d.SQL("SELECT k FROM t"))
	}
}

func TestPostgresGoesWhenTheTestBinaryIsKilled(t *testing.T) {
	const victimEnv = "DBTEST_VICTIM"
	if os.Getenv(victimEnv) != "" {
		Postgres(t)
		s, _ := postgres()
		folder, _ := s.admin.Run(t.Context(), "SHOW data_directory")
		fmt.Print(s.address, " ", folder)
		time.Sleep(time.Minute)
		return
	}
	victim := exec.Command(os.Args[0], "-test.run="+t.Name())
	victim.Env = append(os.Environ(), victimEnv+"=1")
	output, _ := victim.StdoutPipe()
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	said, _ := bufio.NewReader(output).ReadString('\n')
	address, folder, _ := strings.Cut(strings.TrimSpace(said), " ")
	_, err := os.Stat(folder)
	_, _ = victim.Process.Kill(), victim.Wait()
	if err != nil {
		t.Fatal(said, err)
	}
	for ; err == nil; _, err = os.Stat(folder) {
		time.Sleep(10 * time.Millisecond)
	}
	if conn, err := net.Dial("tcp", address); err == nil {
		t.Error("the server still listens", conn.Close())
	}
}
