package main

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/project"
	"sluice/samples"
)

// call runs a command, and returns its exit status and all it printed, with runs of spaces as one.
func call(ctx context.Context, args ...string) (int, string) {
	var printed strings.Builder
	status := console{out: &printed, err: &printed}.main(ctx, args)
	return status, strings.Join(strings.Fields(printed.String()), " ")
}

func expect(t *testing.T, status int, text string, args ...string) {
	t.Helper()
	if got, printed := call(t.Context(), args...); got != status || !strings.Contains(printed, text) {
		t.Errorf("%q gave status %d and %q; want %d and %q", args, got, printed, status, text)
	}
}

func setUp(t *testing.T, sample string) (f enginetest.Folder, path string) {
	f = enginetest.New(t)
	path = f.Path(sample + project.Extension)
	expect(t, exitSucceeded, sample+project.Extension, "sample", sample, f.Root)
	return f, path
}

func TestCustomerCountry(t *testing.T) {
	f, path := setUp(t, "customer-country")
	expect(t, exitSucceeded, "Customers output Find country 6 Find country match Customer 5 Find country no-match Unmatched 1", "run", path)
	if got := f.SQL("warehouse.db", "SELECT group_concat(CustomerID || ':' || CustomerCountryID), sum(CustomerAmount) FROM Customer"); got != "1:5,2:2,3:3,4:4,5:1|6227.85\n" {
		t.Errorf("Customer has %s", got)
	}
	if _, got, _ := strings.Cut(f.Read("unmatched.csv"), "\n"); got != "6,Fir Textiles,199.99,5 Market Square,India ,true\n" {
		t.Errorf("unmatched.csv has %q", got)
	}
}

func TestEmployeeDepartment(t *testing.T) {
	_, path := setUp(t, "employee-department")
	expect(t, exitSucceeded, "Employees output Find department 8 Find department match Matched 6 Find department no-match Unmatched 2", "run", path)
}

func TestEverySampleIsListedTidyAndFreeOfProblems(t *testing.T) {
	for _, sample := range samples.List() {
		expect(t, exitSucceeded, sample.Name+" "+sample.Description, "sample")
		f, path := setUp(t, sample.Name)
		before := f.Files()
		expect(t, exitSucceeded, "No problems.", "check", path)
		expect(t, exitInvalid, "already exists", "sample", sample.Name, f.Root)
		loaded, err := project.Load(path)
		if err != nil || loaded.Save(path) != nil || !maps.Equal(before, f.Files()) {
			t.Errorf("checking and saving %s changed its folder (%v)", sample.Name, err)
		}
	}
}

// report has the keys that schedulers rely on.
type report struct {
	Status   string
	Seconds  *float64
	Paths    []map[string]any
	Problems []struct{ Severity, Task, Component, Message string }
}

func readReport(t *testing.T, f enginetest.Folder) (r report) {
	if err := json.Unmarshal([]byte(f.Read("report.json")), &r); err != nil || r.Seconds == nil || r.Paths == nil || r.Problems == nil {
		t.Fatalf("%v in %s", err, f.Read("report.json"))
	}
	return r
}

func TestReport(t *testing.T) {
	f, path := setUp(t, "customer-country")
	run := []string{"run", path, "--report", f.Path("report.json"), "--memory", "1MB", "--package", "Load"}
	expect(t, exitSucceeded, "Succeeded", run...)
	got := readReport(t, f)
	for _, want := range []map[string]any{
		{"task": "Load customers", "from": "Find country", "output": "match", "to": "Customer", "rows": 5.0},
		{"task": "Load customers", "from": "Find country", "output": "error", "to": "", "rows": 0.0},
	} {
		if got.Status != "succeeded" || !slices.ContainsFunc(got.Paths, func(path map[string]any) bool { return maps.Equal(path, want) }) {
			t.Errorf("%+v lacks %v", got, want)
		}
	}

	f.Write("bad.csv", strings.Replace(f.Read("customers.csv"), "87.25", "lots", 1))
	expect(t, exitFailed, "failed, and changed nothing", append(run, "--param", "input=bad.csv")...)
	if got = readReport(t, f); got.Status != "failed" || got.Problems[0].Component != "Customers" || !strings.HasPrefix(got.Problems[0].Message, "bad.csv line 4, column CustomerAmount") {
		t.Errorf("got %+v", got)
	}

	expect(t, exitInvalid, "no parameter", append(run, "--param", "inptu=x")...)
	if got = readReport(t, f); got.Status != "failed" || !strings.Contains(got.Problems[0].Message, `did you mean "input"?`) {
		t.Errorf("got %+v", got)
	}
}

func TestCalls(t *testing.T) {
	f, path := setUp(t, "customer-country")
	before := f.Files()
	expect(t, exitSucceeded, "sluice "+engine.Version, "--version")
	expect(t, exitSucceeded, "--memory SIZE", "run", "--help")
	expect(t, exitInvalid, "Usage:")
	expect(t, exitInvalid, `did you mean "check"?`, "chek")
	expect(t, exitInvalid, "takes one project file", "run")
	expect(t, exitInvalid, "cannot read", "run", f.Path("none.sluice.json"))
	expect(t, exitInvalid, "unknown flag", "run", path, "--fast")
	expect(t, exitInvalid, "must be a size", "run", path, "--memory", "lots")
	expect(t, exitInvalid, "must be NAME=VALUE", "run", path, "--param", "input")
	expect(t, exitInvalid, `no package "Lode"`, "run", path, "--package", "Lode")
	expect(t, exitInvalid, "its folder does not exist", "run", path, "--report", f.Path("no/report.json"))
	expect(t, exitInvalid, "none.csv does not exist", "run", path, "--param", "input=none.csv")
	expect(t, exitInvalid, "1 error, 0 warnings", "check", path, "--param", "input=none.csv")
	expect(t, exitInvalid, "there is no sample", "sample", "customer", f.Root)

	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, command := range []string{"run", "check"} {
		if status, printed := call(stopped, command, path); status != exitStopped {
			t.Errorf("a stopped %s gave status %d and %q", command, status, printed)
		}
	}
	if !maps.Equal(before, f.Files()) {
		t.Error("a call that ran nothing changed the folder")
	}
}

func TestAReportReplacesOnlyAReport(t *testing.T) {
	f, path := setUp(t, "customer-country")
	f.Write("night.json", f.Read("customer-country.sluice.json"))
	f.Write("broken.sluice.json", "{")
	f.Write("notes.txt", "mine")
	before := f.State()
	const refusal = "give the report a file of its own"
	for _, name := range []string{"customer-country.sluice.json", "night.json", "broken.sluice.json", "notes.txt", "warehouse.db"} {
		expect(t, exitInvalid, refusal, "run", "--report", f.Path(name))
		expect(t, exitInvalid, refusal, "run", path, "--dry-run", "--report", f.Path(name))
		expect(t, exitInvalid, refusal, "import", f.Path("old.dtsx"), "--out", f.Path("new.sluice.json"), "--report", f.Path(name))
	}
	expect(t, exitInvalid, "the file of the connection", "run", path, "--report", f.Path("unmatched.csv"))
	f.Unchanged(before)

	f.Write("log.sluice.json", string(f.Flow(`task Log write-log {"file": "log.csv"}`).Project.Encode()))
	expect(t, exitSucceeded, refusal, "run", f.Path("log.sluice.json"), "--report", f.Path("log.csv"))
	if got := f.Read("log.csv"); !strings.HasPrefix(got, "event,") {
		t.Errorf("the log is %q", got)
	}

	f.Write("report.json", "")
	expect(t, exitInvalid, "missing.sluice.json", "run", f.Path("missing.sluice.json"), "--report", f.Path("report.json"))
	for range 2 {
		expect(t, exitSucceeded, "", "run", path, "--dry-run", "--report", f.Path("report.json"))
	}
	if got := f.Read("report.json"); !strings.Contains(got, `"status": "succeeded"`) {
		t.Errorf("the report is %s", got)
	}
}
