package control

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// LogEvents are those that a Write Log task can choose among.
var LogEvents = []string{"OnPreExecute", "OnPostExecute", "OnTaskFailed", "OnError", "OnWarning", "OnInformation"}

// logColumns are those of SSIS's sysssislog that need a value, so that a table which SSIS has made takes the rows.
var logColumns = column.Schema{
	{Name: "event", Type: column.Type{Length: 128}}, {Name: "computer", Type: column.Type{Length: 128}}, {Name: "operator", Type: column.Type{Length: 128}},
	{Name: "source", Type: column.Type{Length: 1024}}, {Name: "sourceid", Type: column.Of(column.UUID)}, {Name: "executionid", Type: column.Of(column.UUID)},
	{Name: "starttime", Type: column.Of(column.DateTime)}, {Name: "endtime", Type: column.Of(column.DateTime)},
	{Name: "datacode", Type: column.Of(column.Int)}, {Name: "message", Type: column.Type{Length: 2048}},
}

// logRow has a value for each of those.
type logRow []*column.Vector

// logEvent is what one row tells of.
type logEvent struct {
	name string
	Line
	failed bool
}

// logMark is how far a Write Log task has written, which may run again in a loop.
type logMark struct {
	lines int
	time  time.Time
}

// logRows returns what has happened since the task last wrote, and what to call once that is written.
func (w *work) logRows(wanted []string, values spec.Values) (rows []logRow, written func()) {
	writer := taskID{w.pkg.Name, w.record.name()}
	var since logMark
	w.run.update(func() { since = w.run.logMarks[writer] })
	events, mark := w.eventsSince(since)
	own := spec.Problem{Package: w.pkg.Name}
	start, end := logEvent{name: "PackageStart", Line: Line{mark.time, own}}, logEvent{name: "PackageEnd", Line: Line{mark.time, own}}
	if len(events) > 0 {
		start.Time = events[0].Time
	}
	end.failed = slices.ContainsFunc(events, func(e logEvent) bool { return e.Severity == spec.Error })
	events = slices.DeleteFunc(events, func(e logEvent) bool { return len(wanted) > 0 && !slices.Contains(wanted, e.name) })
	for _, e := range slices.Concat([]logEvent{start}, events, []logEvent{end}) {
		rows = append(rows, e.row(values))
	}
	return rows, func() { w.run.update(func() { w.run.logMarks[writer] = mark }) }
}

// eventsSince returns the events in the order of time. The package that was started also has those of the packages that it ran.
func (w *work) eventsSince(since logMark) (events []logEvent, now logMark) {
	concerns := func(pkg string) bool { return len(w.callers) == 1 || pkg == w.pkg.Name }
	report := &Report{}
	w.run.update(func() {
		report.Log, now = slices.Clone(w.run.log[since.lines:]), logMark{len(w.run.log), time.Now()}
		w.run.root.walk(0, func(task, _ *record, _ int) {
			if !concerns(task.pkg.Name) || !task.started.After(since.time) || task.task.Kind == w.record.task.Kind {
				return
			}
			place, failed := spec.Problem{Package: task.pkg.Name, Task: task.name()}, task.state == flow.Failed
			ended := Line{task.ended, place}
			if events = append(events, logEvent{"OnPreExecute", Line{task.started, place}, false}); failed {
				events = append(events, logEvent{"OnTaskFailed", ended, true})
			}
			if task.state != flow.Running {
				events = append(events, logEvent{"OnPostExecute", ended, failed})
			}
		})
	})
	if cleanse := w.run.options.Cleanse; cleanse != nil {
		cleanse(report)
	}
	for _, line := range report.Log {
		if concerns(line.Package) {
			name := cmp.Or(map[spec.Severity]string{spec.Error: "OnError", spec.Warning: "OnWarning"}[line.Severity], "OnInformation")
			events = append(events, logEvent{name, line, line.Severity == spec.Error})
		}
	}
	slices.SortStableFunc(events, func(a, b logEvent) int { return a.Time.Compare(b.Time) })
	return events, now
}

func (e logEvent) row(values spec.Values) (row logRow) {
	moment, code := timeValue(e.Time), 0
	if e.failed {
		code = 1
	}
	parsed := func(text string, kind column.Kind) *column.Vector {
		value, _ := column.ParseValue(text, column.Of(kind))
		return value
	}
	for i, value := range []*column.Vector{
		textValue(e.name), values[machineName], values[userName], textValue(cmp.Or(e.Task, e.Package)),
		parsed(uuid.NewSHA1(uuid.Nil, []byte(e.Package+"\x00"+e.Task)).String(), column.UUID), parsed(values[executionID].String(0), column.UUID),
		moment, moment, parsed(strconv.Itoa(code), column.Int), textValue(spec.Problem{Component: e.Component, Message: e.Message}.String()),
	} {
		if t := logColumns[i].Type; t.Length > 0 {
			var cut column.Vector
			cut.Cut(value, t)
			value = &cut
		}
		row = append(row, value)
	}
	return row
}
