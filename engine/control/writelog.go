package control

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// WriteLogSettings configures a Write Log task.
type WriteLogSettings struct {
	File       spec.FilePath       `json:"file,omitempty" label:"CSV file" help:"The rows are added at its end."`
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Database" needs:"database" help:"In place of a file."`
	Table      string              `json:"table,omitempty" label:"Table" default:"sysssislog" help:"It is made if it is not there."`
	Events     []string            `json:"events,omitempty" label:"Only these events" help:"Any of OnPreExecute, OnPostExecute, OnTaskFailed, OnError, OnWarning and OnInformation. PackageStart and PackageEnd are always written."`
}

const writeLog = "write-log"

// WriteLog is the task that keeps the run's log where others can query it.
var WriteLog = define(spec.Kind{
	Name: writeLog, Title: "Write Log", Icon: "write-log",
	Help:    "Adds the package's log so far to a file or table, in the columns of an SSIS log.",
	Aliases: []string{"log provider", "logging", "sysssislog", "audit"},
}, planWriteLog)

func planWriteLog(p *planner, s *WriteLogSettings) {
	for _, event := range s.Events {
		if !slices.Contains(LogEvents, event) {
			p.errorf("events", "there is no event %q%s", event, project.Suggest(event, LogEvents))
		}
	}
	var write func(context.Context, *work, []logRow) error
	switch {
	case p.faulty("file") || p.faulty("connection") || p.faulty("table"):
	case (s.File == "") == (s.Connection == ""):
		p.errorf("file", "choose either a file or a database for the log")
	case s.File != "":
		p.Summary, p.Irreversible = filepath.Base(string(s.File)), "it adds to a log file"
		p.change(string(s.File))
		write = func(_ context.Context, _ *work, rows []logRow) error { return appendLog(string(s.File), rows) }
	default:
		write = planLogTable(p, s)
	}
	p.run = func(ctx context.Context, w *work) error {
		rows, written := w.logRows(s.Events, p.Values)
		if err := write(ctx, w, rows); err != nil {
			return err
		}
		written()
		w.count("rows written", int64(len(rows)))
		return nil
	}
}

// logRowsTogether keeps a statement within every database's number of parameters.
const logRowsTogether = 50

func planLogTable(p *planner, s *WriteLogSettings) func(context.Context, *work, []logRow) error {
	connection, err := p.Connect(string(s.Connection), spec.Database)
	if err != nil {
		p.errorf("connection", "%v", err)
		return nil
	}
	database := connection.(*sqldb.Database)
	p.Summary = string(s.Connection) + " · " + s.Table
	p.change(database.Place())
	return func(ctx context.Context, w *work, rows []logRow) error {
		run := func(sql string, arguments []*column.Vector) error {
			script, err := database.Script(sql, arguments)
			if err == nil {
				_, err = script.Run(ctx, w.scope, 0)
			}
			return err
		}
		table, err := database.Dataset(flow.Request{Selection: flow.Selection{Table: s.Table}, Writing: true})
		if err != nil {
			return err
		}
		if _, absent := p.Catalog.Shape(table); absent != nil {
			if err := run(database.CreateTable(s.Table, logColumns), nil); err != nil {
				return fmt.Errorf("%w, and it cannot be made: %w", absent, err)
			}
		}
		insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES ", database.QuoteTable(s.Table), sqldb.QuoteAll(database.Quote, logColumns))
		markers := "(?" + strings.Repeat(", ?", len(logColumns)-1) + ")"
		for some := range slices.Chunk(rows, logRowsTogether) {
			if err := run(insert+markers+strings.Repeat(", "+markers, len(some)-1), slices.Concat(some...)); err != nil {
				return err
			}
		}
		return nil
	}
}
