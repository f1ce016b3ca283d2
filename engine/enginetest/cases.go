package enginetest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// RunCases runs each file that matches the pattern as a test, once per tuning.
// A file starts by saying what rule it pins, and goes on in sections:
//
//	-- flow --                 the project, as Folder.Flow reads it
//	-- project --              or else as JSON
//	-- each cache --           values, a line each, to run with as ${cache}
//	-- in.csv --               a file to start with
//	-- shop.db --              the script that makes a SQLite database
//	-- want out.csv --         a file afterwards
//	-- want shop.db SELECT … --  a query's rows afterwards, as Folder.SQL gives them
//	-- want paths --           as Paths gives them
//	-- want counts --          lines that Counts must contain
//	-- want log --             lines that the log must contain
//	-- want warning --         lines that the warnings must contain; without it there must be none
//	-- want error --           the same for errors, after which every file must be as it was
//
// A section whose name ends in "(escaped)" is read as a Go string, without its own line breaks.
func RunCases(t *testing.T, pattern string) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			c := readCase(t, path)
			for _, value := range c.values {
				for _, options := range Tunings {
					name := fmt.Sprintf("%s rows=%d workers=%d", value, options.BatchRows, options.Workers)
					if !t.Run(strings.TrimSpace(name), func(t *testing.T) { c.run(t, value, options) }) {
						return
					}
				}
			}
		})
	}
}

type testCase struct {
	flow, project string
	// parameter takes each of the values in turn.
	parameter string
	values    []string
	// files and wants have the text of sections, by name.
	files, wants map[string]string
}

var sectionHead = regexp.MustCompile(`(?m)^-- (.+) --\n`)

func readCase(t *testing.T, path string) testCase {
	text := Folder{t, filepath.Dir(path)}.Read(filepath.Base(path))
	c := testCase{values: []string{""}, files: map[string]string{}, wants: map[string]string{"error": "", "warning": ""}}
	bodies := sectionHead.Split(text, -1)[1:]
	for i, head := range sectionHead.FindAllStringSubmatch(text, -1) {
		name, escaped := strings.CutSuffix(head[1], " (escaped)")
		body := bodies[i]
		if escaped {
			var err error
			if body, err = strconv.Unquote(`"` + strings.NewReplacer("\n", "", `"`, `\"`).Replace(body) + `"`); err != nil {
				t.Fatalf("the section %s: %v", name, err)
			}
		}
		switch word, rest, _ := strings.Cut(name, " "); word {
		case "flow":
			c.flow = body
		case "project":
			c.project = body
		case "each":
			c.parameter, c.values = rest, strings.Split(strings.TrimSpace(body), "\n")
		case "want":
			c.wants[rest] = body
		default:
			c.files[name] = body
		}
	}
	return c
}

func (c testCase) run(t *testing.T, value string, options engine.Options) {
	f := New(t)
	for name, body := range c.files {
		if kindOfFile(name) == "sqlite" {
			f.SQL(name, body)
		} else {
			f.Write(name, body)
		}
	}
	before := f.Files()
	report := f.Run(c.document(f, value), options)
	if (report.Status == flow.Done) != (c.wants["error"] == "") {
		t.Fatalf("the run %s\n%s", report.Status, Problems(report.Problems, spec.Error))
	}
	after := f.Files()
	if report.Status != flow.Done && !maps.Equal(before, after) {
		t.Errorf("the failed run changed its folder, which now has %q", slices.Sorted(maps.Keys(after)))
	}
	for name := range after {
		if strings.HasPrefix(name, ".") || strings.HasSuffix(name, "-journal") {
			t.Errorf("the run left %s behind", name)
		}
	}
	for subject, want := range c.wants {
		got, whole := f.observe(report, subject)
		got = strings.ReplaceAll(got, f.Root+string(os.PathSeparator), "")
		if got != want && (whole || want == "" || !containsLines(got, want)) {
			t.Errorf("%s:\n%s\nwant:\n%s", subject, got, want)
		}
	}
}

func (c testCase) document(f Folder, value string) (document engine.Document) {
	if c.project != "" {
		document = f.Project(c.project)
	} else {
		document = f.Flow(c.flow)
	}
	if c.parameter != "" {
		document.Project.Parameters = append(document.Project.Parameters, project.Parameter{Name: c.parameter})
		document.Arguments = map[string]string{c.parameter: value}
	}
	return document
}

// observe returns what a want section is compared with, and whether it must match as a whole.
func (f Folder) observe(report *control.Report, subject string) (got string, whole bool) {
	switch subject {
	case "error", "warning":
		return Problems(report.Problems, spec.Severity(subject)), false
	case "log":
		for _, line := range report.Log {
			got += line.String() + "\n"
		}
		return got, false
	case "counts":
		return Counts(report), false
	case "paths":
		return Paths(report), true
	}
	if database, query, ok := strings.Cut(subject, " "); ok {
		return f.SQL(database, query), true
	}
	return f.Read(subject), true
}

func containsLines(text, lines string) bool {
	for line := range strings.Lines(lines) {
		if !strings.Contains(text, strings.TrimSpace(line)) {
			return false
		}
	}
	return true
}
