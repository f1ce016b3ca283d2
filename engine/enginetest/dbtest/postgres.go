package dbtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	postgresPasswordEnv = "SLUICE_TEST_POSTGRES_PASSWORD"
	// Neither login is a superuser, as a user's would not be.
	postgresLogin = "sluice"
	// OtherPostgresLogin has the same password and rights as the usual login.
	OtherPostgresLogin = "sluice_other"
)

type postgresServer struct {
	pool
	cluster
	password, version string
	admin             Session
	databases         int
}

var (
	postgresPassword = rand.Text()
	postgres         = sync.OnceValues(startPostgres)
)

func startPostgres() (s *postgresServer, err error) {
	s = &postgresServer{password: postgresPassword}
	s.create = s.createDatabase
	if s.cluster, err = startCluster(s.password); err != nil {
		return nil, err
	}
	if s.admin, err = s.connect(superuser, "postgres"); err != nil {
		return nil, err
	}
	s.version, err = s.admin.Run(context.Background(), fmt.Sprintf(
		"CREATE ROLE %[1]s LOGIN PASSWORD '%[3]s'; CREATE ROLE %[2]s LOGIN PASSWORD '%[3]s' IN ROLE %[1]s; SELECT version()",
		postgresLogin, OtherPostgresLogin, s.password))
	return s, errors.Join(err, os.Setenv(postgresPasswordEnv, s.password))
}

// Postgres returns an empty database. The first call starts a server, which goes when the process does.
func Postgres(t testing.TB) *Database {
	t.Helper()
	s, err := postgres()
	if err != nil {
		t.Fatalf("cannot start PostgreSQL: %v", err)
	}
	return s.database(t, s.take(t))
}

func (s *postgresServer) database(t testing.TB, in *slot) *Database {
	return &Database{t, KindPostgres, in.url, postgresPasswordEnv, strings.TrimSpace(s.version), in}
}

// FragilePostgres returns an empty database on a server of the test's own. crash kills the process of one of its
// sessions, at which the server kills all the others, and returns once that has recovered from its log.
func FragilePostgres(t testing.TB) (database *Database, crash func(pid int)) {
	t.Helper()
	s, err := startPostgres()
	if err != nil {
		t.Fatalf("cannot start PostgreSQL: %v", err)
	}
	t.Cleanup(func() { _ = s.lifeline.Close() })
	own, err := s.create()
	if err != nil {
		t.Fatal(err)
	}
	return s.database(t, own), func(pid int) {
		t.Helper()
		process, err := os.FindProcess(pid)
		if err == nil {
			err = process.Kill()
		}
		if err != nil {
			t.Fatal(err)
		}
		_, _ = own.session.Run(t.Context(), "SELECT pg_sleep(60)")
		const attempts = 6000
		for range attempts {
			if own.session, err = own.connect(); err == nil {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
		t.Fatalf("the server has not recovered: %v", err)
	}
}

func (s *postgresServer) url(user *url.Userinfo, database string) string {
	return (&url.URL{Scheme: "postgres", User: user, Host: s.address, Path: database}).String()
}

func (s *postgresServer) createDatabase() (*slot, error) {
	s.databases++
	name := fmt.Sprintf("test%d", s.databases)
	if _, err := s.admin.Run(context.Background(), "CREATE DATABASE "+name+" OWNER "+postgresLogin); err != nil {
		return nil, err
	}
	connect := func() (Session, error) { return s.connect(postgresLogin, name) }
	session, err := connect()
	return &slot{s.url(url.User(postgresLogin), name), session, connect, emptyPostgres}, err
}

func emptyPostgres(session Session) error {
	_, err := session.Run(context.Background(), `
SET LOCAL lock_timeout = '30s';
DO $$ DECLARE s name; BEGIN
  FOR s IN SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_|^information_schema$' LOOP
    EXECUTE format('DROP SCHEMA %I CASCADE', s);
  END LOOP;
END $$;
CREATE SCHEMA public`)
	return err
}

func (s *postgresServer) connect(user, database string) (Session, error) {
	conn, err := pgconn.Connect(context.Background(), s.url(url.UserPassword(user, s.password), database)+"?sslmode=disable&timezone=UTC")
	return postgresSession{conn}, err
}

type postgresSession struct{ conn *pgconn.PgConn }

func (p postgresSession) Close() { _ = p.conn.Close(context.Background()) }

// Run gives values as the server itself prints them.
func (p postgresSession) Run(ctx context.Context, script string) (string, error) {
	results, err := p.conn.Exec(ctx, script).ReadAll()
	if err != nil || len(results) == 0 {
		return "", err
	}
	var lines strings.Builder
	for _, row := range results[len(results)-1].Rows {
		lines.WriteString(line(row))
	}
	return lines.String(), nil
}
