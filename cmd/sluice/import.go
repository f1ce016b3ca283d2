package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sluice/engine/dtsx"
	"sluice/engine/spec"
)

func (c console) importSSIS(ctx context.Context, args []string) int {
	flags := c.flags("import")
	out := flags.String("out", "", "write the project to `FILE`")
	reportPath := flags.String("report", "", "write the import report to `FILE`, as JSON")
	force := flags.Bool("force", false, "replace the project file if there is one")
	params := flags.StringArray("param", nil, "give a parameter a new default, as `NAME=VALUE`")
	if err := flags.Parse(args); err != nil {
		return c.refuse(err)
	}
	defaults, err := parseParams(*params)
	if err != nil || flags.NArg() != 1 || *out == "" {
		return c.refuse(cmp.Or(err, errors.New("import takes one .dtsx, .dtproj or .ispac file or a folder, and --out; see sluice --help")))
	}
	if err := checkImportTargets(flags.Arg(0), *out, *reportPath, *force); err != nil {
		return c.refuse(err)
	}
	result, err := dtsx.Import(ctx, flags.Arg(0))
	if ctx.Err() != nil {
		return exitStopped
	} else if err != nil {
		return c.refuse(err)
	} else if err := result.Point(defaults); err != nil {
		return c.refuse(err)
	}
	if *reportPath != "" {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(*reportPath), 0o777), result.Report.Save(*reportPath)); err != nil {
			return c.refuse(err)
		}
	}
	if len(result.Project.Packages) == 0 {
		c.printImport(result, defaults)
		refused := result.Report.Packages[0]
		return c.refuse(fmt.Errorf("nothing was imported; %s: %s", refused.File, refused.Problems[0].Message))
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(*out), 0o777), result.Project.Save(*out)); err != nil {
		return c.refuse(err)
	}
	c.printImport(result, defaults)
	write(c.out, "\n%s Wrote %s.\n", result.Report.Summary(), *out)
	return exitSucceeded
}

// checkImportTargets refuses to write over the input, or over a project that may have been worked on.
func checkImportTargets(input, out, report string, force bool) error {
	if sameFile(out, input) || report != "" && (sameFile(report, input) || sameFile(report, out)) {
		return errors.New("the input, --out and --report must be different files")
	} else if err := checkReportPath(report); err != nil {
		return err
	}
	if info, err := os.Stat(out); err == nil && info.Size() > 0 && !force {
		return fmt.Errorf("%s exists; name another file, or add --force to replace it", out)
	}
	return nil
}

func (c console) printImport(result *dtsx.Result, given map[string]string) {
	list := func(problems []spec.Problem) {
		for _, problem := range problems {
			problem.Package = ""
			write(c.out, "  %s: %s\n", problem.Severity, problem)
		}
	}
	for _, pkg := range result.Report.Packages {
		write(c.out, "%s: %s\n", pkg.File, pkg.Outcome())
		list(pkg.Problems)
	}
	if len(result.Report.Problems) > 0 {
		write(c.out, "The project:\n")
		list(result.Report.Problems)
	}
	var rows [][]string
	for _, place := range result.Report.Places {
		if _, pointed := given[place.Parameter]; !pointed {
			rows = append(rows, []string{"  " + place.Parameter, string(place.Kind), place.Describe()})
		}
	}
	if rows != nil {
		write(c.out, "\nPoint these parameters at your own files and servers, with --param NAME=VALUE here or for a run:\n")
		writeTable(c.out, rows, -1)
	}
}
