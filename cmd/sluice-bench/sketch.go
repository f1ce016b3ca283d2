package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

const sluiceName = "Sluice"

// sketch is a project of one data flow, which is built from its source on.
type sketch struct {
	*project.Project
	// last is the component that the next is wired to.
	last string
}

func newSketch() *sketch { return &sketch{Project: project.New("Bench")} }

func (s *sketch) task() *project.Task { return &s.Packages[0].Tasks[0] }

// connect returns the name of a connection to a file or URL.
func (s *sketch) connect(kind, where string) spec.ConnectionName {
	settings := fmt.Sprintf(`{"path": %q}`, where)
	if kind == "postgres" || kind == "sqlserver" {
		settings = fmt.Sprintf(`{"url": %q%s}`, where, passwordSetting())
	}
	// A connection's name is a setting too, and must not hold a ${…}.
	name := kind + " " + strings.ReplaceAll(where, "$", "")
	if s.Connection(name) == nil {
		s.Connections = append(s.Connections, project.Connection{Name: name, Kind: kind, Settings: json.RawMessage(settings)})
	}
	return spec.ConnectionName(name)
}

// then adds a component after the last one's first output. Its settings are a struct, or JSON in a string.
func (s *sketch) then(kind string, settings any) *sketch { return s.after(s.last, "", kind, settings) }

func (s *sketch) after(from, output, kind string, settings any) *sketch {
	task := s.task()
	s.last = fmt.Sprint(kind, " ", len(task.Components)+1)
	encoded, isJSON := settings.(string)
	if !isJSON {
		encoded = string(spec.Encode(settings))
	}
	if task.Components = append(task.Components, project.Component{Name: s.last, Kind: kind, Settings: json.RawMessage(encoded)}); from != "" {
		task.Paths = append(task.Paths, project.Path{From: from, Output: output, To: s.last})
	}
	return s
}

type sourceSettings struct {
	Connection spec.ConnectionName `json:"connection"`
	Columns    []flow.SourceColumn `json:"columns,omitempty"`
}

// reading starts a project with a source of a table's columns, from a flat file or a workbook.
func reading(t table, kind string) *sketch {
	return newSketch().read(t, kind)
}

func (s *sketch) read(t table, kind string) *sketch {
	source := &sourceSettings{Connection: s.connect(kind, t.name)}
	for _, f := range t.columns {
		source.Columns = append(source.Columns, flow.SourceColumn{Name: f.name, Type: spec.TypeName(f.kind)})
	}
	return s.after("", "", kind+"-source", source)
}

// combine adds a component that takes the last one's rows, and then those of another file.
func (s *sketch) combine(other table, kind string, settings any) *sketch {
	combined := s.then(kind, settings).last
	s.read(other, "flat-file")
	s.task().Paths, s.last = append(s.task().Paths, project.Path{From: s.last, To: combined}), combined
	return s
}

// toFile adds a destination after an output.
func (s *sketch) toFile(from, output, kind, name string) *sketch {
	return s.after(from, output, kind+"-destination", &sourceSettings{Connection: s.connect(kind, name)})
}

func (b *bench) entryFor(s *sketch, options ...string) entry {
	return entry{name: sluiceName, command: append([]string{b.sluice, "run", b.write("bench"+project.Extension, string(s.Encode()))}, options...)}
}

func passwordSetting() string {
	if os.Getenv(passwordEnv) == "" {
		return ""
	}
	return fmt.Sprintf(`, "passwordEnv": %q`, passwordEnv)
}
