package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/project/atomicfile"
)

func takenBy(path, what string) error {
	return fmt.Errorf("--report %s names %s; give the report a file of its own", path, what)
}

// checkReportPath lets a report replace only an empty file or another report. Where a script's --report $FILE has lost its value, it names the project.
func checkReportPath(path string) error {
	for _, extension := range []string{project.Extension, project.PackageExtension, project.EnvironmentExtension} {
		if strings.HasSuffix(strings.ToLower(path), extension) {
			return takenBy(path, "a project's file")
		}
	}
	// Reading a pipe could wait for ever.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !isReport(path) {
		return takenBy(path, "a file that is not an earlier report")
	}
	return nil
}

// isReport knows the report of a run and that of an import.
func isReport(path string) bool {
	const mostBytes = 256 << 20
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var keys map[string]json.RawMessage
	return json.NewDecoder(io.LimitReader(file, mostBytes)).Decode(&keys) == nil && keys["problems"] != nil && (keys["paths"] != nil || keys["packages"] != nil)
}

// connectionAt returns the name of a connection to a file, which may be empty or yet to be written, or else "".
func connectionAt(document engine.Document, path string) string {
	if document.Project == nil {
		return ""
	}
	planning, _ := document.Context(nil)
	for _, declared := range planning.Declared {
		kind, err := planning.Kinds.Connection(declared.Kind)
		if err != nil {
			continue
		}
		settings, _ := kind.Resolve(declared.Settings, planning.Values, planning.Folder)
		for _, field := range spec.Fields(settings) {
			if file, ok := field.Value().(spec.FilePath); ok && sameFile(string(file), path) {
				return declared.Name
			}
		}
	}
	return ""
}

func sameFile(a, b string) bool {
	return atomicfile.SamePath(atomicfile.Resolve(a), atomicfile.Resolve(b))
}

func createReport(path string, document engine.Document) (*atomicfile.File, error) {
	if name := connectionAt(document, path); name != "" {
		return nil, takenBy(path, "the file of the connection "+name)
	} else if err := checkReportPath(path); err != nil {
		return nil, err
	}
	return atomicfile.Create(path)
}

func saveReport(file *atomicfile.File, report *control.Report) error {
	// The run may have written there, by a path that only it could tell.
	if err := checkReportPath(file.Target()); err != nil {
		return err
	}
	if _, err := file.Write(project.Indented(report)); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Commit()
}
