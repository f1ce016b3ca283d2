package main

import (
	"cmp"
	"io"
	"time"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// jsonLog writes an object a line.
type jsonLog struct {
	to    io.Writer
	quiet bool
}

// event is what every line has.
type event struct {
	Time    time.Time     `json:"time"`
	Level   spec.Severity `json:"level"`
	Event   string        `json:"event"`
	Message string        `json:"message"`
}

const info spec.Severity = "info"

func (e event) level() spec.Severity { return e.Level }

func (l jsonLog) emit(line interface{ level() spec.Severity }) {
	if !l.quiet || line.level() != info {
		_, _ = l.to.Write(inert(append(project.Compact(line), '\n')))
	}
}

type endEvent struct {
	event
	Status      flow.State `json:"status"`
	ExitStatus  int        `json:"exitStatus"`
	Package     string     `json:"package,omitempty"`
	Environment string     `json:"environment,omitempty"`
	Seconds     float64    `json:"seconds"`
	RowsRead    int64      `json:"rowsRead"`
}

func (l jsonLog) refusal(err error) {
	l.emit(endEvent{event: event{time.Now(), spec.Error, "end", err.Error()}, Status: flow.Failed, ExitStatus: exitInvalid})
}

func (l jsonLog) complain(err error) { l.emit(event{time.Now(), spec.Warning, "log", err.Error()}) }

func (l jsonLog) start(document engine.Document, options engine.Options) {
	if pkg, err := document.Package(options.Package); err == nil {
		l.emit(struct {
			event
			Project     string `json:"project"`
			Package     string `json:"package"`
			Environment string `json:"environment,omitempty"`
			DryRun      bool   `json:"dryRun,omitempty"`
		}{event{time.Now(), info, "start", "Starting " + pkg.Name}, document.Path, pkg.Name, document.Environment, options.DryRun})
	}
}

func (l jsonLog) line(_ *control.Report, line control.Line) {
	l.emit(struct {
		event
		Package    string `json:"package,omitempty"`
		Task       string `json:"task,omitempty"`
		Component  string `json:"component,omitempty"`
		Connection string `json:"connection,omitempty"`
		SQL        string `json:"sql,omitempty"`
		Row        string `json:"row,omitempty"`
	}{event{line.Time, cmp.Or(line.Severity, info), "log", line.Message}, line.Package, line.Task, line.Component, line.Connection, line.SQL, line.Row})
}

func (l jsonLog) end(report *control.Report, exitStatus int) {
	for _, task := range report.Tasks {
		if report.Refused {
			break
		}
		l.emit(struct {
			event
			Task string `json:"task"`
			control.TaskReport
			Paths []control.PathReport `json:"paths,omitempty"`
		}{event{time.Now(), info, "task", task.Outcome()}, task.Name, task, task.Paths})
	}
	level := info
	if report.Status != flow.Done {
		level = spec.Error
	}
	l.emit(endEvent{event{time.Now(), level, "end", report.Summary()}, report.Status, exitStatus, report.Package, report.Environment, report.Seconds, report.RowsRead()})
}

func (jsonLog) showsProgress() bool { return false }
