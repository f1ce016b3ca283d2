package dbtest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const superuser = "postgres"

// keeper makes and starts a cluster, closes its output to say so, and removes
// the cluster when its input ends. That happens however the test binary goes.
const keeper = `
bin=$1 port=$2
folder=$(mktemp -d "$3/sluice-postgres.XXXXXX") && cd "$folder" || exit
trap '"$bin/pg_ctl" -D data -m immediate stop >/dev/null 2>&1; cd /; rm -rf "$folder"' EXIT
trap exit HUP INT TERM PIPE
read -r password
echo "$password" >password
"$bin/initdb" -D data -U ` + superuser + ` -A scram-sha-256 --pwfile=password -E UTF8 --locale=C --no-sync >log 2>&1 &&
cat >>data/postgresql.conf <<END &&
listen_addresses = '127.0.0.1'
port = $port
unix_socket_directories = ''
fsync = off
full_page_writes = off
autovacuum = off
jit = off
# Not UTC, so that nothing passes by relying on that.
timezone = 'Asia/Kathmandu'
END
"$bin/pg_ctl" -D data -l log -w start >/dev/null </dev/null || { cat log; exit; }
echo started
exec >/dev/null 2>&1
read -r _
`

// startingTemp is read before any test can point TMPDIR at a folder that goes with the test.
var startingTemp = os.TempDir()

// cluster is a running PostgreSQL. It lasts until its lifeline, the keeper's input, is closed or collected.
type cluster struct {
	address  string
	lifeline io.WriteCloser
}

func startCluster(password string) (started cluster, err error) {
	programs, err := findPostgres()
	if err != nil {
		return cluster{}, err
	}
	// Another process may take the port between its choice and its use.
	const attempts = 3
	for range attempts {
		if started, err = startKeeper(programs, password); err == nil {
			break
		}
	}
	return started, err
}

func startKeeper(programs, password string) (cluster, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return cluster{}, err
	}
	port := listener.Addr().(*net.TCPAddr).Port
	if err := listener.Close(); err != nil {
		return cluster{}, err
	}
	command := exec.Command("sh", "-c", keeper, "sh", programs, strconv.Itoa(port))
	temp := detach(command)
	command.Args, command.Dir = append(command.Args, temp), temp
	lifeline, err := command.StdinPipe()
	if err != nil {
		return cluster{}, err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return cluster{}, err
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		return cluster{}, err
	}
	// If the keeper has gone already, its output says why.
	_, _ = fmt.Fprintln(lifeline, password)
	if said, _ := io.ReadAll(output); !strings.HasSuffix(string(said), "started\n") {
		return cluster{}, errors.Join(errors.New(string(said)), command.Wait())
	}
	return cluster{listener.Addr().String(), lifeline}, nil
}

// findPostgres returns the folder of the server's programs, which Debian keeps off the PATH.
func findPostgres() (string, error) {
	candidates, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	slices.Reverse(candidates)
	if path, err := exec.LookPath("initdb"); err == nil {
		candidates = append(candidates, filepath.Dir(path))
	}
	if output, err := exec.Command("pg_config", "--bindir").Output(); err == nil {
		candidates = append(candidates, strings.TrimSpace(string(output)))
	}
	for _, folder := range candidates {
		if _, err := exec.LookPath(filepath.Join(folder, "initdb")); err == nil {
			return folder, nil
		}
	}
	return "", errors.New("it is not installed; on Debian and Ubuntu `make test` installs it, and elsewhere initdb must be on the PATH")
}
