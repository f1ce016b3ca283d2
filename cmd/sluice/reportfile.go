package main

import (
	"fmt"
	"os"
	"strings"

	"sluice/engine/control"
	"sluice/project"
	"sluice/project/atomicfile"
)

// checkReportPath keeps a report from replacing part of a project, as it would where a script's --report $FILE has lost its value.
func checkReportPath(path string) error {
	ofProject := false
	for _, extension := range []string{project.Extension, project.PackageExtension, project.EnvironmentExtension} {
		ofProject = ofProject || strings.HasSuffix(strings.ToLower(path), extension)
	}
	// A project may have any name. Reading a pipe to find that out could wait for ever.
	if info, err := os.Stat(path); !ofProject && err == nil && info.Mode().IsRegular() {
		_, err = project.Load(path)
		ofProject = err == nil
	}
	if ofProject {
		return fmt.Errorf("--report %s names a project's file; give the report a file of its own", path)
	}
	return nil
}

func createReport(path string) (*atomicfile.File, error) {
	if err := checkReportPath(path); err != nil {
		return nil, err
	}
	return atomicfile.Create(path)
}

func saveReport(file *atomicfile.File, report *control.Report) error {
	if _, err := file.Write(project.Indented(report)); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Commit()
}
