// Sluice-bench times sluice run against other programs that do the same work. It makes its data
// from a seed, runs each as a whole process in turn, and checks that their outputs agree.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// bench is what all workloads share.
type bench struct {
	ctx context.Context
	out io.Writer
	// folder holds the data, and is where every program runs.
	folder string
	// These are programs.
	self, sluice, duckdb, python, sqlite, psql string
	// These are URLs of databases whose tables named bench_… may be dropped.
	postgres, sqlserver string
	runs                int
	scale               float64
	seed                uint64
	growth              bool
	// made has the files that have been generated.
	made map[string]bool
}

// workload is one piece of work. plan makes its data, and returns Sluice's way of doing it followed by the others'.
type workload struct {
	name string
	plan func(*bench) contest
}

// passwordEnv has the password for either server, if they need one.
const passwordEnv = "PGPASSWORD"

func main() {
	if len(os.Args) > 2 && os.Args[1] == bareCommand {
		exit(runBare(os.Args[2], os.Args[3:]))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	exit(err)
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "sluice-bench:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func run(ctx context.Context, arguments []string, out io.Writer) (err error) {
	b := &bench{ctx: ctx, out: out, made: map[string]bool{}}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	all := slices.Concat(lookupWorkloads(), transformWorkloads(), databaseWorkloads(), workbookWorkloads(), []workload{{"xml-read", (*bench).xmlRead}, {"small", (*bench).small}}, featureWorkloads())
	var names []string
	for _, w := range all {
		names = append(names, w.name)
	}
	flags := pflag.NewFlagSet("sluice-bench", pflag.ExitOnError)
	flags.StringVar(&b.sluice, "sluice", filepath.Join(filepath.Dir(b.self), "sluice"), "the command line to time")
	flags.StringVar(&b.duckdb, "duckdb", "duckdb", "DuckDB's shell")
	flags.StringVar(&b.python, "python", "python3", "a Python that has Polars and lxml")
	flags.StringVar(&b.sqlite, "sqlite3", "sqlite3", "SQLite's shell")
	flags.StringVar(&b.psql, "psql", "psql", "PostgreSQL's shell")
	flags.StringVar(&b.postgres, "postgres", "", "the `URL` of a scratch database, with any password in "+passwordEnv)
	flags.StringVar(&b.sqlserver, "sqlserver", "", "the same for SQL Server, which must allow encrypt=disable")
	flags.StringVar(&b.folder, "folder", "", "keep the data here, and not in a temporary folder")
	flags.IntVar(&b.runs, "runs", 5, "how often to time each program")
	flags.Float64Var(&b.scale, "scale", 1, "multiply all row counts by this")
	flags.Uint64Var(&b.seed, "seed", 1, "what the data is made from")
	flags.BoolVar(&b.growth, "growth", false, "time Sluice alone, on a tenth of the rows and on all")
	flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: sluice-bench [OPTION]... [WORKLOAD]...\nA workload is any that starts so, of: %s\n%s", strings.Join(names, " "), flags.FlagUsages())
	}
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	chosen := slices.DeleteFunc(all, func(w workload) bool {
		return flags.NArg() > 0 && !slices.ContainsFunc(flags.Args(), func(start string) bool { return strings.HasPrefix(w.name, start) })
	})
	if len(chosen) == 0 || b.runs < 1 || b.scale <= 0 {
		flags.Usage()
		return errors.New("there is nothing to run")
	}
	if b.folder == "" {
		if b.folder, err = os.MkdirTemp("", "sluice-bench-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(b.folder) }()
	}
	if err := os.MkdirAll(b.folder, 0o777); err != nil {
		return err
	}
	return b.runAll(chosen)
}

func (b *bench) runAll(chosen []workload) (failure error) {
	b.printf("%d cores, %s/%s; median of %d runs; scale %g\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, b.runs, b.scale)
	for _, program := range []*string{&b.sluice, &b.duckdb, &b.python, &b.sqlite, &b.psql} {
		b.identify(program)
	}
	measure, heading := func(w workload) { b.hold(w.name, w.plan(b)) }, "Sluice | Peer | Peer's time | Sluice is"
	if b.growth {
		small := b.tenth()
		measure, heading = func(w workload) { b.grow(w, small) }, "A tenth of the rows | All | Times the time | Times the memory"
	}
	b.printf("\n| Workload | %s |\n|---|---|---|---|---|\n", heading)
	for _, w := range chosen {
		if err := attempt(func() { measure(w) }); err != nil && b.ctx.Err() == nil {
			b.printf("| %s | NOT MEASURED: %v | | | |\n", w.name, err)
			if !errors.Is(err, errMissing) {
				failure = errors.New("some workloads failed")
			}
		}
	}
	return cmp.Or(b.ctx.Err(), failure)
}

func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.out, format, args...) }

// identify prints a program's version and makes its path absolute, or clears it if it is missing.
func (b *bench) identify(program *string) {
	arguments := []string{"--version"}
	if program == &b.python {
		arguments = []string{"-c", "import polars; print('Polars', polars.__version__)"}
	}
	path, _ := exec.LookPath(*program)
	version, err := exec.CommandContext(b.ctx, path, arguments...).Output()
	if err != nil {
		b.printf("%s: MISSING\n", *program)
		*program = ""
		return
	}
	b.printf("%s: %.40s\n", filepath.Base(path), strings.TrimSpace(string(version)))
	*program, _ = filepath.Abs(path)
}
