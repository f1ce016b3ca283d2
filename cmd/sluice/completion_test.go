package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCompletion(t *testing.T) {
	f, _ := setUp(t, "customer-country")
	t.Chdir(f.Root)
	f.Write("a.sluice.json", `{"format": 1, "parameters": [{"name": "year"}], "environments": [{"name": "test"}], "packages": [
		{"name": "Load all", "tasks": [{"name": "Box", "kind": "sequence", "tasks": [{"name": "Inner", "kind": "data-flow"}]}]},
		{"name": "Tidy", "tasks": [{"name": "Sweep", "kind": "data-flow"}]}, {"name": "Bell\u0007"}]}`)
	before := f.State()
	// The last line is Cobra's directive: 2 no space, 4 no files, 8 files with these extensions, 16 folders.
	for typed, want := range map[string]string{
		"ru":                            "run|runs|:4",
		"run ":                          "sluice.json|:8",
		"run a.sluice.json ":            ":4",
		"run a.sluice.json --dr":        "--dry-run|:4",
		"run a.sluice.json --package ":  "Load all|Tidy|:4",
		"run a.sluice.json --package=T": "Tidy|:4",
		"run a.sluice.json --task ":     "Box|Inner|Sweep|:4",
		"run a.sluice.json --package Tidy --task ": "Sweep|:4",
		"run a.sluice.json --report ":              ":0",
		"run a.sluice.json --memory ":              ":4",
		"check a.sluice.json --env ":               "test|none|:4",
		"check a.sluice.json --param ":             "year=|:6",
		"check absent.sluice.json --env ":          ":4",
		"runs sh":                                  "show|:4",
		"runs show a.sluice.json --package T":      "Tidy|:4",
		"sample customer-":                         "customer-country|customer-history|:4",
		"sample customer-country ":                 ":16",
		"import ":                                  "dtsx|dtproj|ispac|:8",
		"schema p":                                 "project|package|:4",
	} {
		var printed strings.Builder
		console{out: &printed, err: &printed}.main(t.Context(), strings.Split("__completeNoDesc "+typed, " "))
		if got := strings.ReplaceAll(strings.TrimSpace(printed.String()), "\n", "|"); got != want {
			t.Errorf("%q completes to %q, want %q", typed, got, want)
		}
	}
	f.Unchanged(before)
}

func TestEveryShellHasAScript(t *testing.T) {
	for _, shell := range shells {
		expect(t, exitSucceeded, "__complete", "completion", shell)
	}
	expect(t, exitInvalid, `no script for the shell "bsah"`, "completion", "bsah")
	expect(t, exitInvalid, "one of bash, zsh", "completion")
}

func TestSchemaIsPrinted(t *testing.T) {
	if _, printed := call(t.Context(), "schema"); !json.Valid([]byte(printed)) || !strings.Contains(printed, "Sluice project file") {
		t.Errorf("printed %.200s", printed)
	}
	expect(t, exitSucceeded, "Sluice environment file", "schema", "environment")
	expect(t, exitInvalid, `no schema "env"`, "schema", "env")
}
