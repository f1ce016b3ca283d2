//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"sluice/project"
)

// listOf returns the items that a format gives for the numbers below count, with commas between them.
func listOf(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(strings.ReplaceAll(format, "#", fmt.Sprint(i)), "+1", fmt.Sprint(i+1))
	}
	return strings.Join(items, ",")
}

func ofPackages(packages string) string {
	return `{"format": 1, "name": "P", "entry": "P0", "packages": [` + packages + `]}`
}

func ofTasks(tasks string) string { return ofPackages(`{"name": "P0", "tasks": [` + tasks + `]}`) }

func boxed(depth int) string {
	opened := strings.ReplaceAll(listOf(depth, `{"name": "Box#", "kind": "sequence", "tasks": [`), "[,", "[")
	return ofTasks(opened + `{"name": "Inmost", "kind": "sequence"}` + strings.Repeat("]}", depth))
}

// calling returns packages of which each runs the next so many times.
func calling(depth, times int) string {
	calls := strings.ReplaceAll(listOf(times, `{"name": "Run#", "kind": "execute-package", "settings": {"package": "NEXT"}}`), "NEXT", "P+1")
	return ofPackages(listOf(depth, `{"name": "P#", "tasks": [`+calls+`]}`) + fmt.Sprintf(`, {"name": "P%d"}`, depth))
}

func computing(expression string) string {
	return ofPackages(fmt.Sprintf(`{"name": "P0", "variables": [{"name": "v", "expression": %q}]}`, expression))
}

var smallMemory = confinement{MemoryBytes: 512 << 20}

func TestAProjectPastALimitIsRefusedInLittleMemory(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"containers":      {boxed(101), `the task "Inmost" of package "P0" is inside more than 100 containers`},
		"brackets":        {ofTasks(strings.Repeat("[", 1<<20)), "exceeded max depth"},
		"expression":      {computing(strings.Repeat("(", 1<<17)), "nests more than 1000 deep"},
		"chain":           {computing("1" + strings.Repeat("+1", 1<<17)), "nests more than 1000 deep"},
		"items":           {ofTasks(strings.Repeat("{},", 2<<20) + "{}"), "more than 500000 items"},
		"tasks":           {ofTasks(listOf(10_001, `{"name": "T#"}`)), "has 10001 tasks, and may have up to 10000"},
		"components":      {ofTasks(`{"name": "T", "components": [` + listOf(5001, `{"name": "C#"}`) + `]}`), "may have up to 5000"},
		"endless file":    {ofPackages(`{"file": "/dev/zero"}`), "may have up to 64 MiB"},
		"circle":          {ofTasks(`{"name": "Again", "kind": "execute-package", "settings": {"package": "P0"}}`), "in a circle: P0 → P0"},
		"depth of calls":  {calling(101, 1), "more than 100 deep"},
		"number of calls": {calling(60, 2), "more than 20000 tasks"},
	} {
		t.Run(name, func(t *testing.T) {
			if raceDetector {
				t.Skip("the race detector needs more memory than the cap")
			}
			t.Parallel()
			s := newSite(t)
			s.Write("load"+project.Extension, c.text)
			s.expect(smallMemory, exitInvalid, c.want, "check", s.project())
			s.expect(smallMemory, exitInvalid, c.want, "run", s.project())
		})
	}
}

func TestVariablesThatDoubleEachOtherDoNotTakeAllMemory(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector needs more memory than the cap")
	}
	s := newSite(t)
	s.Write("load"+project.Extension, ofPackages(`{"name": "P0", "variables": [{"name": "v0", "default": "x"}, `+
		listOf(22, `{"name": "v+1", "expression": "@v# + @v#"}`)+", "+listOf(300, `{"name": "w#", "expression": "@v22 + \"y\""}`)+`],
		"tasks": [{"name": "Use", "kind": "for-loop", "settings": {"while": "LEN(@w299) == 0"}}]}`))
	s.expect(confinement{MemoryBytes: 1 << 30}, exitFailed, "more than 128 MiB in all", "run", s.project())
}

func TestAProjectAtALimitRuns(t *testing.T) {
	for _, text := range []string{boxed(100), calling(100, 1), computing("1" + strings.Repeat("+1", 999))} {
		s := newSite(t)
		s.Write("load"+project.Extension, text)
		s.expect(smallMemory, exitSucceeded, "Succeeded", "run", s.project())
	}
}

func TestAnUnclosedQuoteInAHugeFileIsFoundInLittleMemory(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector needs more memory than the cap")
	}
	t.Parallel()
	s := loading(t, nil, "out/new.csv")
	before := s.stored("out/new.csv")
	s.Write("in.csv", "k,v\n1,a\n2,\""+strings.Repeat("text\n", 1<<18))
	must(t, os.Truncate(s.Path("in.csv"), 1<<30))
	s.expect(smallMemory, exitFailed, "in.csv line 3: the quote that opens here is not closed", "run", s.project())
	if got := s.stored("out/new.csv"); got != before {
		t.Errorf("the target has %.60q", got)
	}
}
